/** One folder for each kind of claim, and what the kinds share. */
@NullMarked
package dev.soundcheck.verify.internal.claim;

import org.jspecify.annotations.NullMarked;
