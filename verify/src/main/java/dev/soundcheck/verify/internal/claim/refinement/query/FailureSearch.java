package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.memory.MemoryTheory;
import dev.soundcheck.verify.internal.encode.memory.PlainLayouts;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides whether one of a pair's {@link Obligations} can fail. With memory it takes several steps,
 * each cheaper than the next: writes in lockstep, plain layouts, any layout, and the promises.
 */
final class FailureSearch {
  /**
   * @param doubt the reason to give if the model is no witness: a promise of the target's that may
   *     fail, or that there was no time to complete it
   */
  record Finding(Answer answer, String doubt) {}

  private final Terms terms;
  private final EncodedPair pair;
  private final boolean wantsWitness;
  private final List<Term> failures;
  private final Optional<List<Term>> lockstep;
  private final Map<String, Term> doubts;
  private final boolean once;

  /**
   * @param wantsWitness whether a model will be run, so that all of its memory must be consistent
   */
  FailureSearch(EncodedPair pair, boolean wantsWitness) {
    FunctionSummary ours = pair.source().summary();
    FunctionSummary theirs = pair.target().summary();
    this.terms = pair.terms();
    this.pair = pair;
    this.wantsWitness = wantsWitness;
    List<Term> contents = MemoryObligations.contents(terms, ours, theirs);
    this.failures = Obligations.with(terms, ours, theirs, contents);
    this.lockstep =
        contents.isEmpty()
            ? Optional.empty()
            : LockstepWrites.failures(terms, ours, theirs)
                .map(writes -> Obligations.with(terms, ours, theirs, writes));
    this.doubts = MemoryPromises.doubts(terms, ours, theirs);
    this.once = pair.isSingleInstance();
  }

  /** Returns whether a model is a mere candidate, as the source's choices were only guessed. */
  boolean isGuess() {
    return once;
  }

  /**
   * Returns whether the target is right on every input that is {@code given}, whatever else fails.
   */
  Answer settle(Solver plain, Term given, Term defined) {
    List<Term> rest = new ArrayList<>(List.of(pair.cut()));
    rest.addAll(doubts.values());
    Solver solver = pair.modulo(plain, MemoryTheory.Demand.RELEVANT);
    Answer answer = new Answer.Unknown("");
    for (List<Term> obligations : Stream.concat(lockstep.stream(), Stream.of(failures)).toList()) {
      if (!(answer instanceof Answer.Unsat)) {
        answer =
            pair.cegqi(given, defined, once)
                .solve(solver, Stream.concat(rest.stream(), obligations.stream()).toList());
      }
    }
    return answer;
  }

  Finding find(Solver plain, Term given, Term defined) {
    if (pair.environment().memory().isEmpty()) {
      return new Finding(pair.cegqi(given, defined, once).solve(plain, failures), "");
    }
    Solver solver = pair.modulo(plain, MemoryTheory.Demand.RELEVANT);
    Answer answer =
        pair.cegqi(given, defined, once)
            .solve(share(solver, wantsWitness ? 0.1 : 0.5), lockstep.orElse(failures));
    if (!(answer instanceof Answer.Unsat)) {
      Optional<Answer> plainly = inPlainLayouts(plain, given, defined, failures);
      if (plainly.isPresent()) {
        return new Finding(plainly.get(), "");
      }
      if (wantsWitness && lockstep.isPresent() && answer instanceof Answer.Unknown) {
        answer = pair.cegqi(given, defined, once).solve(share(solver, 0.5), lockstep.get());
      }
      if (lockstep.isPresent()
          ? !(answer instanceof Answer.Unsat)
          : answer instanceof Answer.Unknown) {
        answer = pair.cegqi(given, defined, once).solve(solver, failures);
      }
    }
    if (!(answer instanceof Answer.Unsat)) {
      return whole(plain, given, defined, failures, new Finding(answer, ""));
    }
    for (Map.Entry<String, Term> doubt : doubts.entrySet()) {
      List<Term> broken = List.of(doubt.getValue());
      Answer kept = pair.cegqi(given, defined, true).solve(solver, broken);
      if (!(kept instanceof Answer.Unsat)) {
        return whole(plain, given, defined, broken, new Finding(kept, doubt.getKey()));
      }
    }
    return new Finding(answer, "");
  }

  private Optional<Answer> inPlainLayouts(
      Solver plain, Term given, Term defined, List<Term> asked) {
    Solver solver = pair.modulo(plain, MemoryTheory.Demand.PLAIN);
    for (Term layout :
        wantsWitness
            ? PlainLayouts.of(pair.environment().memory().orElseThrow())
            : List.<Term>of()) {
      Answer answer =
          pair.cegqi(terms.and(layout, given), defined, once).solve(share(solver, 0.25), asked);
      if (answer instanceof Answer.Sat) {
        return Optional.of(answer);
      }
    }
    return Optional.empty();
  }

  /**
   * Finds a failure again, with a memory that is consistent throughout and as plain as it can be.
   * That is quickest with the values that were found.
   */
  private Finding whole(Solver plain, Term given, Term defined, List<Term> asked, Finding found) {
    if (!wantsWitness || !(found.answer() instanceof Answer.Sat sat)) {
      return found;
    }
    boolean chooses = pair.source().summary().choices().stream().anyMatch(Choice::free);
    List<Term> shown = chooses ? asked : asked.stream().filter(sat.model()::holds).toList();
    Term same =
        terms.all(
            Stream.concat(
                    pair.arguments().stream()
                        .filter(argument -> !argument.base().type().mayHoldPointer())
                        .flatMap(argument -> argument.base().terms().stream()),
                    pair.target().summary().choices().stream()
                        .filter(Choice::free)
                        .map(Choice::variable))
                .map(
                    value ->
                        terms.eq(value, terms.constant(value.width(), sat.model().value(value))))
                .toList());
    boolean ranOut = false;
    for (MemoryTheory.Demand demand : MemoryTheory.Demand.FOR_WITNESS) {
      Solver solver = pair.modulo(plain, demand);
      for (Term values : new LinkedHashSet<>(List.of(same, terms.bool(true)))) {
        Answer answer =
            pair.cegqi(terms.and(given, values), defined, once).solve(share(solver, 0.5), shown);
        ranOut |= TimeLimit.ranOut(answer);
        if (answer instanceof Answer.Sat) {
          return new Finding(answer, found.doubt());
        }
      }
    }
    return ranOut && found.doubt().isEmpty() ? new Finding(sat, TimeLimit.RAN_OUT) : found;
  }

  private static Solver share(Solver solver, double share) {
    return solver.until(solver.deadline().share(share));
  }
}
