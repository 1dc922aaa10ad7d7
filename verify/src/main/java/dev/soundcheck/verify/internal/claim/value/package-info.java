/** Claims about the values and loops of a function, and the witnesses that break them. */
@NullMarked
package dev.soundcheck.verify.internal.claim.value;

import org.jspecify.annotations.NullMarked;
