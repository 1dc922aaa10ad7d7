/**
 * Proves refinement for all iterations, by running both functions side by side under invariants.
 */
@NullMarked
package dev.soundcheck.verify.internal.lockstep;

import org.jspecify.annotations.NullMarked;
