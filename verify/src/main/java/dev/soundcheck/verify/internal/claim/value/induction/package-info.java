/**
 * Proves statements for all iterations.
 *
 * <p>The function is walked once, and each loop is replaced by one arbitrary iteration of it. What
 * is known of that iteration, and which goals are taken to hold so far, is left open in the walk as
 * placeholders, and a {@code View} fills them in. Every argument here fixes one whole execution
 * that is free of undefined behaviour, and takes the first moment in it at which a goal is false.
 */
@NullMarked
package dev.soundcheck.verify.internal.claim.value.induction;

import org.jspecify.annotations.NullMarked;
