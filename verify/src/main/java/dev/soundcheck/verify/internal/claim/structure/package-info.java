/** Claims about placement, traversal order, rewrite loops and branch weights. */
@NullMarked
package dev.soundcheck.verify.internal.claim.structure;

import org.jspecify.annotations.NullMarked;
