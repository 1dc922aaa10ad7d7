/** The text of an entry: its header, its witness, and the interface that each kind implements. */
@NullMarked
package dev.soundcheck.counterexamples.internal.format;

import org.jspecify.annotations.NullMarked;
