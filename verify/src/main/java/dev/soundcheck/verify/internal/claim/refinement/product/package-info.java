/**
 * Proves refinement for all iterations, by running both functions side by side under invariants.
 */
@NullMarked
package dev.soundcheck.verify.internal.claim.refinement.product;

import org.jspecify.annotations.NullMarked;
