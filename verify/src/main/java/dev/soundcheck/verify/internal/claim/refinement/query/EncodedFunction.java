package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.Encoder;
import dev.soundcheck.verify.internal.encode.FloatChoice;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.ObservedTerms;
import dev.soundcheck.verify.internal.encode.State;
import dev.soundcheck.verify.internal.encode.SymbolicValue;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;

/**
 * One function of a pair, encoded from its entry.
 *
 * @param unfinished when the execution outlasts the unrolling
 * @param rounds the iterations that were asked for, or fewer if the terms grew too many
 */
public record EncodedFunction(FunctionSummary summary, Term unfinished, int rounds) {
  /** The terms that one unrolling may make before it is cut short. */
  private static final int MOST_TERMS = 100_000;

  /** Unrolls each loop {@code rounds} times, or less if no execution needs that many iterations. */
  public static EncodedFunction encode(
      Terms terms, Encoder encoder, List<SymbolicValue> arguments, int rounds) {

    List<State> states = List.of(encoder.enter(arguments));
    int limit = terms.size() + MOST_TERMS;
    int round = 0;
    for (; round < rounds && !states.isEmpty() && (round == 0 || terms.size() < limit); round++) {
      states = encoder.advance(states);
    }
    Term unfinished = State.guardOf(terms, states);
    return new EncodedFunction(encoder.summary(), unfinished, states.isEmpty() ? rounds : round);
  }

  /** Returns whether a pure callee's arguments, or whether it is called, depend on a choice. */
  boolean choosesPureCalls() {
    return decides(Choice::free, true);
  }

  /** Returns whether a call with side effects, or whether it is made, depends on a freeze. */
  boolean freezesIntoEffects() {
    return decides(Choice::isFrozen, false);
  }

  /** Returns when a callee without side effects is given poison. */
  Term passesPoisonToPureCall(Terms terms) {
    Term passes = terms.bool(false);
    for (CallTerms call : summary.calls()) {
      for (ObservedTerms argument : call.isPure() ? call.arguments() : List.<ObservedTerms>of()) {
        passes = terms.or(passes, terms.and(call.guard(), argument.first().hasPoison(terms)));
      }
    }
    return passes;
  }

  /** Returns when a {@code minnum} or {@code maxnum} gives NaN for a number and a signaling NaN. */
  Term minnumSignals(Terms terms) {
    return terms.any(
        summary.choices().stream()
            .filter(
                choice ->
                    choice.floating() != null
                        && choice.floating().kind() == FloatChoice.Kind.IGNORE_SIGNAL)
            .map(choice -> terms.and(choice.guard(), terms.not(choice.variable())))
            .toList());
  }

  /**
   * Returns when a float operation that reads undef chooses anything but zero. Such an operation is
   * computed anew at each use, with new choices, which lets a result vary even where the undef has
   * no bearing on it.
   */
  Term floatChoiceVaries(Terms terms) {
    return terms.any(
        summary.choices().stream()
            .filter(choice -> choice.floating() != null && choice.free() && !choice.isFrozen())
            .map(choice -> terms.and(choice.guard(), terms.not(terms.is(choice.variable(), 0))))
            .toList());
  }

  /** Returns whether one of {@code terms} depends on a choice. */
  boolean choosesAmong(List<Term> terms) {
    List<Term> chosen =
        summary.choices().stream().filter(Choice::free).map(Choice::variable).toList();
    return !chosen.isEmpty() && !Collections.disjoint(new HashSet<>(Dag.variables(terms)), chosen);
  }

  private boolean decides(Predicate<Choice> kind, boolean pure) {
    List<Term> chosen = summary.choices().stream().filter(kind).map(Choice::variable).toList();
    if (chosen.isEmpty()) {
      return false;
    }
    List<Term> roots = new ArrayList<>();
    for (CallTerms call : summary.calls()) {
      if (call.isPure() == pure) {
        roots.add(call.guard());
        roots.addAll(call.epoch().cases().values());
        call.arguments()
            .forEach(argument -> argument.values().forEach(value -> roots.addAll(value.terms())));
      }
    }
    return !Collections.disjoint(new HashSet<>(Dag.variables(roots)), chosen);
  }
}
