/** Bit-vector terms, which every engine consumes, and their simplifier. */
@NullMarked
package dev.soundcheck.verify.internal.term;

import org.jspecify.annotations.NullMarked;
