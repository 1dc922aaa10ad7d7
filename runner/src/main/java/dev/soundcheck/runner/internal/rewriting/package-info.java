/** The runs of {@code optimize} and {@code cycles}. */
@NullMarked
package dev.soundcheck.runner.internal.rewriting;

import org.jspecify.annotations.NullMarked;
