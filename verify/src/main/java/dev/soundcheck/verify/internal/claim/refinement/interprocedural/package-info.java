/**
 * Undoes what a pass has changed in a function and its callers together, so that each can be judged
 * alone.
 */
@NullMarked
package dev.soundcheck.verify.internal.claim.refinement.interprocedural;

import org.jspecify.annotations.NullMarked;
