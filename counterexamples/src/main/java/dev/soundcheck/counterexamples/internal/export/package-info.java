/** Writes rules, pairs and counterexamples for other tools. */
@NullMarked
package dev.soundcheck.counterexamples.internal.export;

import org.jspecify.annotations.NullMarked;
