/**
 * What the flags {@code reassoc}, {@code arcp}, {@code contract} and {@code afn} license. They
 * define no set of values, so the source is rewritten as they allow, and the result is then proved
 * against the target exactly.
 */
@NullMarked
package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import org.jspecify.annotations.NullMarked;
