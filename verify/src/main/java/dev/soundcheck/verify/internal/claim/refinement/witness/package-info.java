/** Runs both functions of a pair in the interpreter, to confirm and explain a witness. */
@NullMarked
package dev.soundcheck.verify.internal.claim.refinement.witness;

import org.jspecify.annotations.NullMarked;
