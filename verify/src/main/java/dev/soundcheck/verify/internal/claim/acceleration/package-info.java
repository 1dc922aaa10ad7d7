/**
 * Loop acceleration: takes the interpreter over many iterations of a loop at once.
 *
 * <p>The state after k iterations is guessed from the next two, as a polynomial in k. A solver then
 * proves that, for each k below some n, one iteration leads from that state to the state for k + 1,
 * with no undefined behaviour. By induction the execution comes to the state for n, and the
 * interpreter goes on from there. A witness names only the place and n, so replay proves the same.
 */
@NullMarked
package dev.soundcheck.verify.internal.claim.acceleration;

import org.jspecify.annotations.NullMarked;
