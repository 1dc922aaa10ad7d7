/** Decides whether one function refines another, and confirms witnesses that it does not. */
@NullMarked
package dev.soundcheck.verify.internal.refine;

import org.jspecify.annotations.NullMarked;
