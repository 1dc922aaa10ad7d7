/**
 * Proves refinement of real functions, with memory, calls and loops, by executing the two side by
 * side. Start at {@code SimulationProver}.
 */
@NullMarked
package dev.soundcheck.verify.internal.claim.refinement.simulation;

import org.jspecify.annotations.NullMarked;
