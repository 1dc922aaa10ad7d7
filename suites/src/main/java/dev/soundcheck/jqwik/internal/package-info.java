/** What jqwik loads as services. Not supported API. */
@NullMarked
package dev.soundcheck.jqwik.internal;

import org.jspecify.annotations.NullMarked;
