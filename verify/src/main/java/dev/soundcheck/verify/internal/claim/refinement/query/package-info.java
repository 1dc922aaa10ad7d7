/**
 * The refinement query for a bounded number of iterations, with the source's choices quantified.
 */
@NullMarked
package dev.soundcheck.verify.internal.claim.refinement.query;

import org.jspecify.annotations.NullMarked;
