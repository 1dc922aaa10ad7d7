/** What can be said of the values and loops of one function, as data and as text. */
@NullMarked
package dev.soundcheck.verify.internal.claim.value.statement;

import org.jspecify.annotations.NullMarked;
