package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.UndefSource;
import dev.soundcheck.verify.internal.engine.Engines;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.IndependentGroups;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Substitution;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Looks for inputs and target choices that make an obligation fail whatever the source chooses.
 *
 * <p>Putting terms for the source's choices can only help the target, so if no failure remains
 * there is none. A failure that remains is a witness only if no choice at all repairs it. One that
 * does is put in as well, and the search goes on.
 */
final class Cegqi {
  private static final int ROUNDS_BEFORE_QUANTIFYING = 24;
  private static final int MOST_SPLITS = 4;

  private final Terms terms;
  private final Term premise;
  private final Term defined;
  private final SkolemCandidates guess;
  private final boolean firstGuessOnly;
  private final Map<Term, Choice> choices = new LinkedHashMap<>();
  private final Set<Term> targetReadings = new HashSet<>();
  private final Engines engines = new Engines();

  /**
   * @param premise what is assumed; it has none of the source's choices
   * @param defined when the source has no undefined behaviour
   * @param firstGuessOnly whether the terms are right for just one set of the source's choices
   */
  Cegqi(Terms terms, Term premise, Term defined, SkolemCandidates guess, boolean firstGuessOnly) {
    this.terms = terms;
    this.premise = premise;
    this.defined = defined;
    this.guess = guess;
    this.firstGuessOnly = firstGuessOnly;
    guess.choices().forEach(choice -> choices.put(choice.variable(), choice));
    for (Choice choice : guess.targetChoices()) {
      if (choice.site().purpose() == Choice.Purpose.RESULT
          || choice.site().purpose() == Choice.Purpose.ARGUMENT) {
        targetReadings.add(choice.variable());
      }
    }
  }

  /**
   * Returns a witness, or that there is none. With only a first guess, a witness is a mere
   * candidate.
   */
  Answer play(Solver solver, List<Term> failures) {
    List<Term> open = groups(failures);
    if (failures.size() > 1 && choices.isEmpty() && solver.isUnrestricted()) {
      Optional<Model> quick =
          solver.sample(terms.and(terms.and(premise, defined), terms.any(open)), 1);
      if (quick.isPresent()) {
        return new Answer.Sat(quick.get(), "sampling");
      }
    }
    Answer stuck = null;
    // One hard part must not hide a witness in a later one, so each first gets a short turn.
    for (boolean brief = open.size() > 1; !open.isEmpty(); brief = false) {
      List<Term> left = new ArrayList<>();
      for (Term failure : open) {
        if (solver.deadline().hasPassed()) {
          return new Answer.Unknown("time ran out");
        }
        Answer answer =
            play(brief ? solver.until(solver.deadline().share(0.125)) : solver, failure);
        if (answer instanceof Answer.Sat) {
          return answer;
        } else if (answer instanceof Answer.Unsat unsat) {
          engines.add(unsat.engine());
        } else if (brief) {
          left.add(failure);
        } else {
          stuck = answer;
        }
      }
      open = left;
    }
    return stuck != null ? stuck : new Answer.Unsat(engines.heaviest());
  }

  /**
   * Joins the failures that share a choice. The source can answer the groups one by one, as their
   * choices are independent; and a choice that makes it undefined answers them all.
   */
  private List<Term> groups(List<Term> failures) {
    if (choices.isEmpty() || failures.isEmpty()) {
      return failures;
    }
    if (firstGuessOnly) {
      return List.of(terms.any(failures));
    }
    return IndependentGroups.of(failures, choices::containsKey).stream().map(terms::any).toList();
  }

  private Answer play(Solver solver, Term failure) {
    if (choices.isEmpty() || boundIn(terms.and(defined, failure)).isEmpty()) {
      return solver.solve(terms, terms.and(premise, terms.and(defined, failure)));
    }
    Set<Term> seen = new HashSet<>(Dag.variables(failure));
    Map<Term, Term> first =
        guess.of(new HashSet<>(boundIn(terms.and(defined, failure))), guess.readBy(failure));
    CegqiCase whole = new CegqiCase(premise, defined, failure, first, seen, Map.of());
    Term narrowed = firstGuessOnly ? premise : terms.and(premise, atFloatGuesses(whole, first));
    CegqiCase position = new CegqiCase(narrowed, defined, failure, first, seen, Map.of());
    Answer answer =
        underGuess(
            position,
            condition ->
                firstGuessOnly
                    ? solver.solve(terms, condition)
                    : solver.solveQuickly(terms, condition));
    if (firstGuessOnly || answer instanceof Answer.Unsat) {
      return answer;
    }
    List<Term> frozen = Dag.variables(failure).stream().filter(this::isFrozen).toList();
    if (frozen.isEmpty() || Collections.disjoint(seen, targetReadings)) {
      return split(solver, position, MOST_SPLITS);
    }
    // The source must freeze before it knows how the target's undef will be read, and a search for
    // repairs lets it wait. So only a witness from that search counts, and for a proof the frozen
    // choices are fixed to guesses that depend on no reading.
    Map<Term, Term> fixed = new HashMap<>(first);
    fixed.keySet().retainAll(frozen);
    answer =
        split(
            solver.until(solver.deadline().share(0.7)),
            position.after(terms, fixed, false),
            MOST_SPLITS);
    if (answer instanceof Answer.Unsat) {
      return answer;
    }
    answer = split(solver, position, MOST_SPLITS);
    return answer instanceof Answer.Unsat
        ? new Answer.Unknown(
            "no one choice for the source's freeze was found that serves every reading of undef")
        : answer;
  }

  /** Once the source's choices are fixed, the failures of a group can be asked about one by one. */
  private Answer underGuess(CegqiCase position, Function<Term, Answer> solve) {
    Substitution guessed = new Substitution(terms, position.first());
    Term given = terms.and(position.premise(), guessed.apply(position.defined()));
    Engines used = new Engines();
    for (Term part : Dag.disjuncts(terms, guessed.apply(position.failure()))) {
      Answer answer = solve.apply(terms.and(given, part));
      if (!(answer instanceof Answer.Unsat unsat)) {
        return answer;
      }
      used.add(unsat.engine());
    }
    return new Answer.Unsat(used.heaviest());
  }

  /**
   * Takes apart the cases in which a lane is undef and in which it is not. Often an undef lane lets
   * the source be undefined or poison at once, and what remains has been proved already.
   */
  private Answer split(Solver solver, CegqiCase position, int splits) {
    Term body = position.body(terms);
    if (body.isZero() || solver.deadline().hasPassed()) {
      return body.isZero() ? new Answer.Unsat("simplifier") : new Answer.Unknown("time ran out");
    }
    // The lanes that the failure reads come first; the others matter only to the source's escape.
    Optional<Term> flag =
        Stream.concat(boundIn(position.failure()).stream(), boundIn(position.defined()).stream())
            .map(variable -> choice(variable).origin())
            .filter(Objects::nonNull)
            .map(UndefSource::isUndef)
            .filter(term -> !term.isConstant() && !position.assumed().containsKey(term))
            .findFirst();
    if (flag.isEmpty() || splits == 0) {
      Answer answer = refine(solver, position);
      return answer instanceof Answer.Sat sat
          ? new Answer.Sat(position.complete(sat.model()), sat.engine())
          : answer;
    }
    CegqiCase undef = position.after(terms, Map.of(flag.get(), terms.bool(true)), true);
    CegqiCase plain = position.after(terms, Map.of(flag.get(), terms.bool(false)), true);
    boolean closed = isClosedByAnExtreme(undef);
    Answer one = closed ? new Answer.Unsat("simplifier") : split(solver, undef, splits - 1);
    if (one instanceof Answer.Sat) {
      return one;
    }
    Answer other = split(solver, plain, closed ? splits : splits - 1);
    if (one instanceof Answer.Unsat a && other instanceof Answer.Unsat b) {
      return new Answer.Unsat(Engines.heavier(a.engine(), b.engine()));
    }
    return other instanceof Answer.Unsat ? one : other;
  }

  /** Returns whether the source escapes just by reading each undef lane as one extreme value. */
  private boolean isClosedByAnExtreme(CegqiCase position) {
    Term body = position.body(terms);
    List<Term> bound = boundIn(body);
    Term left = terms.bool(true);
    for (int extreme = 0; extreme < 4; extreme++) {
      Map<Term, Term> values = new HashMap<>();
      for (Term variable : bound) {
        BigInteger sign = extreme < 2 ? BigInteger.ZERO : Bits.signBit(variable.width());
        values.put(
            variable,
            terms.constant(variable.width(), sign.subtract(BigInteger.valueOf(1 - extreme % 2))));
      }
      left = terms.and(left, terms.substitute(body, values));
      if (left.isZero()) {
        return true;
      }
    }
    Set<Term> parts = new HashSet<>(Dag.conjuncts(terms, left));
    return parts.stream().anyMatch(part -> parts.contains(terms.not(part)));
  }

  /** Puts in each choice that repairs a candidate, until none is left or one cannot be repaired. */
  private Answer refine(Solver solver, CegqiCase position) {
    Term body = position.body(terms);
    List<Term> bound = boundIn(body);
    Term whole = terms.and(position.premise(), body);
    Answer answer = underGuess(position, condition -> solver.solveQuickly(terms, condition));
    if (bound.isEmpty()) {
      return answer instanceof Answer.Unsat ? answer : solver.solve(terms, whole);
    }
    if (answer instanceof Answer.Unsat) {
      return answer;
    }
    UnconstrainedTerms free =
        new UnconstrainedTerms(
            terms, whole, bound, guess.targetChoices().stream().map(Choice::variable).toList());
    if (solver.solveForAll(terms, free.condition(), free.bound(), false)
        instanceof Answer.Unsat unsat) {
      return unsat;
    }
    Term open = terms.substitute(whole, position.first());
    boolean quantified = false;
    for (int round = 0; !(answer instanceof Answer.Unsat); round++) {
      if (answer instanceof Answer.Sat candidate) {
        Instantiation repair = new Instantiation(terms, solver, body, bound, candidate.model());
        Answer possible = repair.anyhow();
        if (!(possible instanceof Answer.Sat values)) {
          return possible instanceof Answer.Unsat ? candidate : possible;
        }
        Map<Term, Term> better =
            repair.generalise(
                values.model(),
                position.first(),
                variable -> guess.alternatives(choice(variable), position.seen()));
        open =
            terms.and(
                open, terms.and(terms.substitute(body, better), atFloatGuesses(position, better)));
      }
      if (solver.deadline().hasPassed()) {
        return new Answer.Unknown("time ran out");
      }
      boolean stalled =
          !quantified
              && round > 0
              && (round == ROUNDS_BEFORE_QUANTIFYING || answer instanceof Answer.Unknown);
      if (quantified && answer instanceof Answer.Unknown) {
        return answer;
      }
      quantified |= stalled;
      answer =
          round == 1 || stalled
              ? solver.solveForAll(terms, whole, bound, stalled)
              : new Answer.Unknown("");
      if (answer instanceof Answer.Unknown) {
        answer = solver.until(solver.deadline().share(quantified ? 1 : 0.8)).solve(terms, open);
      }
    }
    return answer;
  }

  /**
   * Returns that the target fails under each of the {@link FloatSkolems}. A witness fails whatever
   * the source chooses, so this may be added to the search for one.
   *
   * @param others terms for the source's other choices
   */
  private Term atFloatGuesses(CegqiCase position, Map<Term, Term> others) {
    Term all = terms.bool(true);
    for (Map<Term, Term> instance : guess.floats().aimedAt(position.failure(), others)) {
      all =
          terms.and(
              all,
              terms.substitute(
                  terms.substitute(position.body(terms), instance), position.assumed()));
    }
    return all;
  }

  private List<Term> boundIn(Term body) {
    return Dag.variables(body).stream().filter(choices::containsKey).toList();
  }

  private Choice choice(Term variable) {
    return Objects.requireNonNull(choices.get(variable));
  }

  private boolean isFrozen(Term variable) {
    return choices.containsKey(variable)
        && choice(variable).isFrozen()
        && choice(variable).floating() == null;
  }
}
