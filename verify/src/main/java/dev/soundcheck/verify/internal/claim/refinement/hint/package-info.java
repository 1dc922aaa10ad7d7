/** Small edits with which a pair that is not proved would be. */
@NullMarked
package dev.soundcheck.verify.internal.claim.refinement.hint;

import org.jspecify.annotations.NullMarked;
