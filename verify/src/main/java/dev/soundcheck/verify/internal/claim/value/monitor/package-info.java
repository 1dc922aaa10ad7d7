/**
 * Watches the reference interpreter for executions that break statements. Nothing here uses terms,
 * so it is an independent check on the prover. Only a jump over many iterations rests on a solver.
 */
@NullMarked
package dev.soundcheck.verify.internal.claim.value.monitor;

import org.jspecify.annotations.NullMarked;
