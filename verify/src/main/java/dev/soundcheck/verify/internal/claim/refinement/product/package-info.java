/**
 * Proves refinement for all iterations, by inductive invariants on a product program of the two
 * functions.
 */
@NullMarked
package dev.soundcheck.verify.internal.claim.refinement.product;

import org.jspecify.annotations.NullMarked;
