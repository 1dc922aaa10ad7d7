/**
 * Proves statements for all iterations, by k-induction.
 *
 * <p>The function is executed symbolically once, with each loop replaced by one havocked iteration.
 * The induction hypotheses are left as placeholders, which a {@code View} fills in for each set of
 * assumed goals. Every argument here fixes one whole execution without undefined behaviour, and
 * considers the first point in it at which a goal is false.
 */
@NullMarked
package dev.soundcheck.verify.internal.claim.value.induction;

import org.jspecify.annotations.NullMarked;
