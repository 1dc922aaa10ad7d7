/** Shrinks a fixed pair of functions, so that it still shows the same bug. */
@NullMarked
package dev.soundcheck.counterexamples.internal.pair;

import org.jspecify.annotations.NullMarked;
