/** Measurements: whole runs against a peer, and JMH benchmarks of the inner loops. */
@NullMarked
package dev.soundcheck.benchmarks;

import org.jspecify.annotations.NullMarked;
