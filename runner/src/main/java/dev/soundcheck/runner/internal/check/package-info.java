/**
 * Turns rules, pairs and claims into tasks, and a verdict into a result with its counterexample.
 */
@NullMarked
package dev.soundcheck.runner.internal.check;

import org.jspecify.annotations.NullMarked;
