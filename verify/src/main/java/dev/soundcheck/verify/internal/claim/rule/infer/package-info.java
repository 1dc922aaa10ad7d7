/**
 * Finds the flags and preconditions that make a rule right. The search here only guesses: what it
 * finds is put to the prover before anyone sees it.
 */
@NullMarked
package dev.soundcheck.verify.internal.claim.rule.infer;

import org.jspecify.annotations.NullMarked;
