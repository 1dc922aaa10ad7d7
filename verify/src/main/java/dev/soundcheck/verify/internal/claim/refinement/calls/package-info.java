/** Gives calls a meaning by rewriting the IR: the C library, and the module's own functions. */
@NullMarked
package dev.soundcheck.verify.internal.claim.refinement.calls;

import org.jspecify.annotations.NullMarked;
