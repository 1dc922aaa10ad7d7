/** Finds and replays the witnesses against a pair that need a jump over many iterations. */
@NullMarked
package dev.soundcheck.verify.internal.claim.refinement.late;

import org.jspecify.annotations.NullMarked;
