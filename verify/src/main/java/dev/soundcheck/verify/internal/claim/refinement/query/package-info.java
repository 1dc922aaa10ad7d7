/** Decides whether one function refines another, and confirms witnesses that it does not. */
@NullMarked
package dev.soundcheck.verify.internal.claim.refinement.query;

import org.jspecify.annotations.NullMarked;
