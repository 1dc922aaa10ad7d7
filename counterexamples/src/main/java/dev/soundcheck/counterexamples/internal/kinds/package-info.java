/** The kinds of entry, and the table that lists them. */
@NullMarked
package dev.soundcheck.counterexamples.internal.kinds;

import org.jspecify.annotations.NullMarked;
