/** Whole runs: finding inputs, checking them in parallel, and passing results on in order. */
@NullMarked
package dev.soundcheck.runner.internal;

import org.jspecify.annotations.NullMarked;
