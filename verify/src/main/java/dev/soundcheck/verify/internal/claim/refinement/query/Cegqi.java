package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.UndefSource;
import dev.soundcheck.verify.internal.engine.Engines;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.eval.InstanceSearch;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Decides "some inputs and target choices fail for all of the source's choices", by
 * counterexample-guided quantifier instantiation.
 *
 * <p>Instantiating the source's choices with terms gives a weaker formula, so if that is
 * unsatisfiable the pair is proved. A model of the weaker formula is only a candidate. It is a
 * witness if no choice of the source repairs it. Otherwise the repairing choice is added as a
 * further instance.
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
  private Set<Term> probes = Set.of();

  /**
   * @param premise what is assumed; it mentions none of the source's choices
   * @param defined when the source has no undefined behaviour
   * @param firstGuessOnly whether the formula is valid for just one instance of the source's
   *     choices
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
   * Names the variables that pick which byte of memory is compared. The source chooses before they
   * are picked, so a proof of a failure that has one may use only one instance of its choices.
   */
  Cegqi probing(Set<Term> variables) {
    probes = variables;
    return this;
  }

  /**
   * Returns a witness, or that there is none. With only one instance, a model is a mere candidate.
   */
  Answer solve(Solver solver, List<Term> failures) {
    List<Term> open = groups(failures);
    if (failures.size() > 1 && choices.isEmpty() && solver.isUnrestricted()) {
      Optional<Model> quick =
          solver.sample(terms.and(terms.and(premise, defined), terms.any(open)), 1);
      if (quick.isPresent()) {
        return new Answer.Sat(quick.get(), "sampling");
      }
    }
    Answer stuck = null;
    // A hard group must not hide a witness in a later group, so each first gets a short time.
    for (boolean brief = open.size() > 1; !open.isEmpty(); brief = false) {
      List<Term> left = new ArrayList<>();
      for (Term failure : open) {
        if (solver.deadline().hasPassed()) {
          return new Answer.Unknown("time ran out");
        }
        Answer answer =
            solve(brief ? solver.until(solver.deadline().share(0.125)) : solver, failure);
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
   * Joins the failures that share a choice of the source. The quantifier distributes over the
   * groups, as their choices are disjoint; a choice that makes the source undefined excuses every
   * group.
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

  private Answer solve(Solver solver, Term failure) {
    if (choices.isEmpty() || boundIn(terms.and(defined, failure)).isEmpty()) {
      return solver.solve(terms, terms.and(premise, terms.and(defined, failure)));
    }
    Set<Term> seen = new HashSet<>(Dag.variables(failure));
    Map<Term, Term> first =
        guess.of(new HashSet<>(boundIn(terms.and(defined, failure))), guess.readBy(failure));
    CegqiCase whole = new CegqiCase(premise, defined, failure, first, seen, Map.of());
    Term narrowed = firstGuessOnly ? premise : terms.and(premise, atFloatGuesses(whole, first));
    CegqiCase problem = new CegqiCase(narrowed, defined, failure, first, seen, Map.of());
    Answer answer =
        underGuess(
            problem,
            condition ->
                firstGuessOnly
                    ? solver.solve(terms, condition)
                    : solver.solveQuickly(terms, condition));
    if (firstGuessOnly || answer instanceof Answer.Unsat) {
      return answer;
    }
    Optional<Answer> small = withSmallInputs(solver, problem);
    if (small.isPresent()) {
      return small.get();
    }
    boolean probed = !Collections.disjoint(seen, probes);
    List<Term> frozen =
        Dag.variables(failure).stream()
            .filter(probed ? choices::containsKey : this::isFrozen)
            .toList();
    if (frozen.isEmpty() || (!probed && Collections.disjoint(seen, targetReadings))) {
      return split(solver, problem, MOST_SPLITS);
    }
    // The source must freeze before the target's uses of undef are chosen, while the instantiation
    // lets it choose afterwards. So that search yields only witnesses. For a proof, the frozen
    // choices are fixed to Skolem functions that depend on no such use.
    Map<Term, Term> fixed = new HashMap<>(first);
    fixed.keySet().retainAll(frozen);
    answer =
        split(
            solver.until(solver.deadline().share(0.7)),
            problem.after(terms, fixed, false),
            MOST_SPLITS);
    if (answer instanceof Answer.Unsat) {
      return answer;
    }
    answer = split(solver, problem, MOST_SPLITS);
    return answer instanceof Answer.Unsat
        ? new Answer.Unknown(
            probed
                ? "no one choice of the source was found that serves every byte of memory"
                : "no one choice for the source's freeze was found that serves every reading of undef")
        : answer;
  }

  private Optional<Answer> withSmallInputs(Solver solver, CegqiCase problem) {
    Term body = problem.body(terms);
    return SmallInputs.search(
        terms,
        solver,
        terms.and(problem.premise(), body),
        boundIn(body).stream().map(this::choice).toList(),
        guess.targetChoices());
  }

  /** Once the source's choices are fixed, the failures of a group can be asked about one by one. */
  private Answer underGuess(CegqiCase problem, Function<Term, Answer> decide) {
    Substitution guessed = new Substitution(terms, problem.first());
    Term given = terms.and(problem.premise(), guessed.apply(problem.defined()));
    if (firstGuessOnly && !probes.isEmpty()) {
      // The lemmas about memory still name the choices, which must therefore be what was guessed.
      for (Term choice : choices.keySet()) {
        given = terms.and(given, terms.eq(choice, guessed.apply(choice)));
      }
    }
    Engines used = new Engines();
    for (Term part : Dag.disjuncts(terms, guessed.apply(problem.failure()))) {
      Answer answer = decide.apply(terms.and(given, part));
      if (!(answer instanceof Answer.Unsat unsat)) {
        return answer;
      }
      used.add(unsat.engine());
    }
    return new Answer.Unsat(used.heaviest());
  }

  /**
   * Splits on whether a lane is undef. Often an undef lane lets the source be undefined or poison
   * at once, and the other case has been proved already.
   */
  private Answer split(Solver solver, CegqiCase problem, int splits) {
    Term body = problem.body(terms);
    if (body.isZero() || solver.deadline().hasPassed()) {
      return body.isZero() ? new Answer.Unsat("simplifier") : new Answer.Unknown("time ran out");
    }
    // The lanes that the failure uses come first; the others bear only on the source's undefined
    // behaviour.
    Optional<Term> flag =
        Stream.concat(boundIn(problem.failure()).stream(), boundIn(problem.defined()).stream())
            .map(variable -> choice(variable).origin())
            .filter(Objects::nonNull)
            .map(UndefSource::isUndef)
            .filter(term -> !term.isConstant() && !problem.assumed().containsKey(term))
            .findFirst();
    if (flag.isEmpty() || splits == 0) {
      Answer answer = refine(solver, problem);
      return answer instanceof Answer.Sat sat
          ? new Answer.Sat(problem.complete(sat.model()), sat.engine())
          : answer;
    }
    CegqiCase undef = problem.after(terms, Map.of(flag.get(), terms.bool(true)), true);
    CegqiCase plain = problem.after(terms, Map.of(flag.get(), terms.bool(false)), true);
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

  /**
   * Returns whether the source avoids the failure just by taking each undef lane as one extreme
   * value.
   */
  private boolean isClosedByAnExtreme(CegqiCase problem) {
    Term body = problem.body(terms);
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

  /**
   * The instantiation loop: adds an instance for each candidate, until none is left or a candidate
   * is a witness.
   */
  private Answer refine(Solver solver, CegqiCase problem) {
    Term body = problem.body(terms);
    List<Term> bound = boundIn(body);
    Term whole = terms.and(problem.premise(), body);
    Answer answer = underGuess(problem, condition -> solver.solveQuickly(terms, condition));
    if (bound.isEmpty()) {
      return answer instanceof Answer.Unsat ? answer : solver.solve(terms, whole);
    }
    if (answer instanceof Answer.Unsat) {
      return answer;
    }
    if (underOtherGuesses(solver, problem, bound, answer) instanceof Answer.Unsat unsat) {
      return unsat;
    }
    List<Term> theirs = guess.targetChoices().stream().map(Choice::variable).toList();
    UnconstrainedTerms free = new UnconstrainedTerms(terms, whole, bound, theirs);
    if (solver.solveForAll(terms, free.condition(), free.bound(), false)
        instanceof Answer.Unsat unsat) {
      return unsat;
    }
    Term open = terms.substitute(whole, problem.first());
    boolean quantified = false;
    for (int round = 0; !(answer instanceof Answer.Unsat); round++) {
      if (answer instanceof Answer.Sat candidate) {
        Instantiation repair = new Instantiation(terms, solver, body, bound, candidate.model());
        Answer possible = repair.anyRepair();
        if (!(possible instanceof Answer.Sat values)) {
          return possible instanceof Answer.Unsat ? candidate : possible;
        }
        Map<Term, Term> better =
            repair.generalise(
                values.model(),
                problem.first(),
                variable -> guess.alternatives(choice(variable), problem.seen()));
        open =
            terms.and(
                open, terms.and(terms.substitute(body, better), atFloatGuesses(problem, better)));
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
   * Looks for one instance that proves the case, when the first has a model. That is mostly a
   * matter of pairing the two sides' uses of undef in another way.
   */
  private Answer underOtherGuesses(
      Solver solver, CegqiCase problem, List<Term> bound, Answer underFirst) {
    Map<Term, List<Term>> options = new HashMap<>();
    for (Term variable : bound) {
      Set<Term> likely = new LinkedHashSet<>();
      likely.add(Objects.requireNonNull(problem.first().get(variable)));
      if (choice(variable).floating() == null) {
        likely.addAll(guess.alternatives(choice(variable), problem.seen()));
      }
      options.put(variable, List.copyOf(likely));
    }
    InstanceSearch search =
        new InstanceSearch(
            terms.and(problem.premise(), problem.body(terms)), options, solver.seed());
    Answer answer = underFirst;
    while (answer instanceof Answer.Sat sat && solver.isUnrestricted()) {
      Optional<Map<Term, Term>> instance = search.without(sat.model());
      if (instance.isEmpty()) {
        break;
      }
      answer =
          underGuess(
              problem.after(terms, instance.get(), false),
              condition -> solver.until(solver.deadline().share(0.3)).solve(terms, condition));
    }
    return answer;
  }

  /**
   * Returns that the target fails under each of the {@link FloatSkolems}. A witness fails whatever
   * the source chooses, so this may be added to the search for one.
   *
   * @param others terms for the source's other choices
   */
  private Term atFloatGuesses(CegqiCase problem, Map<Term, Term> others) {
    Term all = terms.bool(true);
    for (Map<Term, Term> instance : guess.floats().aimedAt(problem.failure(), others)) {
      all =
          terms.and(
              all,
              terms.substitute(terms.substitute(problem.body(terms), instance), problem.assumed()));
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
