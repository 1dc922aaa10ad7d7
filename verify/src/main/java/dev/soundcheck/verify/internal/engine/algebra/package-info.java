/** Proves terms equal by normal forms: polynomials over the integers, and over single bits. */
@NullMarked
package dev.soundcheck.verify.internal.engine.algebra;

import org.jspecify.annotations.NullMarked;
