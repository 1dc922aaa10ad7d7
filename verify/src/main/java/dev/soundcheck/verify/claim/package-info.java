/** Claims about rules and about values. */
@NullMarked
package dev.soundcheck.verify.claim;

import org.jspecify.annotations.NullMarked;
