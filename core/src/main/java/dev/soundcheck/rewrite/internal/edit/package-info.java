/** A function under rewriting, and the edits that a rewrite may ask for. */
@NullMarked
package dev.soundcheck.rewrite.internal.edit;

import org.jspecify.annotations.NullMarked;
