/** Claims about the values and loops of a function, and the witnesses that break them. */
@NullMarked
package dev.soundcheck.verify.claim;

import org.jspecify.annotations.NullMarked;
