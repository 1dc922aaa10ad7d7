/** Reads statements and expressions from a line of text. */
@NullMarked
package dev.soundcheck.verify.internal.claim.value.syntax;

import org.jspecify.annotations.NullMarked;
