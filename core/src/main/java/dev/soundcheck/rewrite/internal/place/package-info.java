/** Finds the insertion points of new instructions, by global code motion. */
@NullMarked
package dev.soundcheck.rewrite.internal.place;

import org.jspecify.annotations.NullMarked;
