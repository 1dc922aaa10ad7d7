/**
 * Restates a pair of functions as a rule. Nothing here is trusted: the rule leaves out attributes
 * and calls, so it is a claim of its own, and must be proved as one.
 */
@NullMarked
package dev.soundcheck.verify.internal.claim.rule.lift;

import org.jspecify.annotations.NullMarked;
