/** The service behind {@code fuzz --spark}. Not supported API. */
@NullMarked
package dev.soundcheck.spark;

import org.jspecify.annotations.NullMarked;
