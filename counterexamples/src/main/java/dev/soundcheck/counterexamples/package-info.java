/**
 * Counterexamples that shrink, persist and replay. {@link dev.soundcheck.counterexamples.Shrinker}
 * makes a refutation small, an {@link dev.soundcheck.counterexamples.Entry} is its text, and a
 * {@link dev.soundcheck.counterexamples.Store} keeps entries in a folder.
 */
@NullMarked
package dev.soundcheck.counterexamples;

import org.jspecify.annotations.NullMarked;
