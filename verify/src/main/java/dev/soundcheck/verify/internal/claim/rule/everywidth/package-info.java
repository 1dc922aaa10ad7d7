/**
 * Proves a rule at every width, by reading its values from the low bit up in a finite automaton.
 *
 * <p>The whole argument is that <em>each counterexample, at any typing, is a model of the goal</em>
 * given to {@link dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton}. If the goal has no
 * model, the rule has no counterexample. A model proves nothing, and refutes nothing.
 *
 * <p>A counterexample becomes a model as follows. A type of width w is the stream that is 1 at
 * position w - 1 alone ({@code Width}). A value of that type is a stream whose low w bits are the
 * value; no result may depend on the bits above them. What a finite automaton cannot compute, such
 * as a quotient, is an input of the automaton, and takes its true value in the model. So each
 * method here must do one of two things: compute its result exactly, or return an input whose key
 * determines the true value, and assume of that input only what is true of the value.
 *
 * <p>{@code StreamRing} has sums and products, {@code Words} the operations that depend on a width,
 * {@code WordInstructions} poison and undefined behaviour, and {@code WordConstants} constant
 * expressions and preconditions. {@code EveryWidth} states refinement, with undef.
 */
@NullMarked
package dev.soundcheck.verify.internal.claim.rule.everywidth;

import org.jspecify.annotations.NullMarked;
