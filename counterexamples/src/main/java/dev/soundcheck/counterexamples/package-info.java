/** Counterexamples that shrink, persist and replay. */
@NullMarked
package dev.soundcheck.counterexamples;

import org.jspecify.annotations.NullMarked;
