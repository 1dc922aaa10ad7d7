package dev.soundcheck.verify.internal.refine;

import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.engine.Answer;
import dev.soundcheck.verify.internal.engine.Engines;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.term.Components;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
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

/**
 * Looks for inputs and target choices that make an obligation fail whatever the source chooses.
 *
 * <p>Putting terms for the source's choices can only help the target, so if no failure remains
 * there is none. A failure that remains is a witness only if no choice at all repairs it. One that
 * does is put in as well, and the search goes on.
 */
final class Game {
  private static final int ROUNDS_BEFORE_QUANTIFYING = 24;

  private final Terms terms;
  private final Term premise;
  private final Term defined;
  private final Guess guess;
  private final boolean firstGuessOnly;
  private final Map<Term, Choice> choices = new LinkedHashMap<>();
  private final Set<Term> targetReadings = new HashSet<>();
  private final Engines engines = new Engines();

  /**
   * @param premise what is assumed; it has none of the source's choices
   * @param defined when the source has no undefined behaviour
   * @param firstGuessOnly whether the terms are right for just one set of the source's choices
   */
  Game(Terms terms, Term premise, Term defined, Guess guess, boolean firstGuessOnly) {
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
    return Components.of(failures, choices::containsKey).stream().map(terms::any).toList();
  }

  private Answer play(Solver solver, Term failure) {
    Term body = terms.and(defined, failure);
    List<Term> bound = choices.isEmpty() ? List.of() : boundIn(body);
    if (bound.isEmpty()) {
      return solver.solve(terms, terms.and(premise, body));
    }
    Set<Term> seen = new HashSet<>(Dag.variables(failure));
    Map<Term, Term> first = guess.of(new HashSet<>(bound), seen);
    Term guessed = terms.and(premise, terms.substitute(body, first));
    Answer answer =
        solveEach(
            solver.until(solver.deadline().share(firstGuessOnly ? 1 : 0.7)),
            terms.substitute(defined, first),
            terms.substitute(failure, first));
    if (firstGuessOnly || answer instanceof Answer.Unsat) {
      return answer;
    }
    answer = refine(solver, body, guessed, answer, first, seen);
    List<Term> frozen = seen.stream().filter(this::isFrozen).toList();
    if (answer instanceof Answer.Unsat
        && !frozen.isEmpty()
        && !Collections.disjoint(seen, targetReadings)) {
      // The source must freeze before it knows how the target's undef will be read, and that proof
      // let it wait. So the frozen choices are fixed to guesses that do not depend on a reading.
      Map<Term, Term> fixed = new HashMap<>(first);
      fixed.keySet().retainAll(frozen);
      Term rest = terms.substitute(body, fixed);
      answer = refine(solver, rest, guessed, new Answer.Unknown(""), first, seen);
      return answer instanceof Answer.Sat
          ? new Answer.Unknown(
              "no one choice for the source's freeze was found that serves every reading of undef")
          : answer;
    }
    return answer;
  }

  /** Once the source's choices are fixed, the failures of a group can be asked about one by one. */
  private Answer solveEach(Solver solver, Term given, Term failure) {
    Engines used = new Engines();
    for (Term part : Dag.disjuncts(terms, failure)) {
      Answer answer = solver.solve(terms, terms.and(terms.and(premise, given), part));
      if (!(answer instanceof Answer.Unsat unsat)) {
        return answer;
      }
      used.add(unsat.engine());
    }
    return new Answer.Unsat(used.heaviest());
  }

  /**
   * Adds to {@code guessed} each choice that repairs a candidate, until none is left or repairable.
   */
  private Answer refine(
      Solver solver, Term body, Term guessed, Answer start, Map<Term, Term> first, Set<Term> seen) {
    List<Term> bound = boundIn(body);
    Term open = guessed;
    Answer answer = start;
    for (int round = 0; !(answer instanceof Answer.Unsat); round++) {
      if (answer instanceof Answer.Sat candidate) {
        Repair repair = new Repair(terms, solver, body, bound, candidate.model());
        Answer possible = repair.anyhow();
        if (!(possible instanceof Answer.Sat values)) {
          return possible instanceof Answer.Unsat ? candidate : possible;
        }
        Map<Term, Term> better =
            repair.generalise(
                values.model(), first, variable -> guess.alternatives(choice(variable), seen));
        open = terms.and(open, terms.substitute(body, better));
      }
      if (solver.deadline().hasPassed()) {
        return new Answer.Unknown("time ran out");
      }
      boolean stalled =
          round > 0 && (round == ROUNDS_BEFORE_QUANTIFYING || answer instanceof Answer.Unknown);
      answer = new Answer.Unknown("");
      if (round == 0 || stalled) {
        answer = solver.solveForAll(terms, terms.and(premise, body), bound, stalled);
      }
      if (answer instanceof Answer.Unknown) {
        answer = solver.until(solver.deadline().share(stalled ? 1 : 0.7)).solve(terms, open);
        if (stalled && answer instanceof Answer.Unknown) {
          return answer;
        }
      }
    }
    return answer;
  }

  private List<Term> boundIn(Term body) {
    return Dag.variables(body).stream().filter(choices::containsKey).toList();
  }

  private Choice choice(Term variable) {
    return Objects.requireNonNull(choices.get(variable));
  }

  private boolean isFrozen(Term variable) {
    return choices.containsKey(variable)
        && choice(variable).site().purpose() == Choice.Purpose.FREEZE;
  }
}
