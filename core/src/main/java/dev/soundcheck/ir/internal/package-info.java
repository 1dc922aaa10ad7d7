/**
 * Views of a function that several modules share: its loops, its effects, and the lanes that it
 * reads.
 */
@NullMarked
package dev.soundcheck.ir.internal;

import org.jspecify.annotations.NullMarked;
