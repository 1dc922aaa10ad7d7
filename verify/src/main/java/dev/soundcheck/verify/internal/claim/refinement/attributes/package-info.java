/** Confirms by dataflow analysis the attributes that a pass has inferred for a function. */
@NullMarked
package dev.soundcheck.verify.internal.claim.refinement.attributes;

import org.jspecify.annotations.NullMarked;
