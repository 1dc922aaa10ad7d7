package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Finds choices of the source that repair one candidate witness, and generalises them to terms. */
final class Instantiation {
  private final Terms terms;
  private final Solver solver;
  private final Term body;
  private final Model candidate;
  private final Term repaired;

  /**
   * @param body that the source is defined and the target fails
   * @param bound the source's choices in it
   */
  Instantiation(Terms terms, Solver solver, Term body, List<Term> bound, Model candidate) {
    this.terms = terms;
    this.solver = solver;
    this.body = body;
    this.candidate = candidate;
    Map<Term, Term> fixed = new HashMap<>();
    for (Term variable : Dag.variables(body)) {
      fixed.put(variable, terms.constant(variable.width(), candidate.value(variable)));
    }
    bound.forEach(fixed::remove);
    repaired = terms.not(terms.substitute(body, fixed));
  }

  /**
   * Returns values for the choices that repair the candidate; if there are none it is a witness.
   */
  Answer anyRepair() {
    return solver.solve(terms, repaired);
  }

  /**
   * Returns terms for the choices that repair the candidate, and are likelier than constants to
   * repair other candidates too. They differ from the first instance as little as they can.
   */
  Map<Term, Term> generalise(
      Model values, Map<Term, Term> first, Function<Term, List<Term>> alternatives) {
    List<Term> relevant = Dag.variables(repaired).stream().filter(first::containsKey).toList();
    Term likely = repaired;
    for (Term variable : relevant) {
      likely =
          terms.and(
              likely,
              terms.any(
                  alternatives.apply(variable).stream()
                      .map(t -> terms.eq(variable, valueOf(t)))
                      .toList()));
    }
    Answer preferred = solver.until(solver.deadline().share(0.1)).solve(terms, likely);
    Model chosen = preferred instanceof Answer.Sat sat ? sat.model() : values;
    Map<Term, Term> result = new HashMap<>(first);
    List<Term> changed = new ArrayList<>();
    for (Term variable : relevant) {
      Model reset =
          chosen.with(
              Map.of(variable, candidate.value(Objects.requireNonNull(first.get(variable)))));
      if (reset.holds(repaired)) {
        chosen = reset;
      } else {
        changed.add(variable);
      }
    }
    List<Term> bare = new ArrayList<>();
    for (Term variable : changed) {
      BigInteger value = chosen.value(variable);
      Optional<Term> term =
          alternatives.apply(variable).stream()
              .filter(t -> candidate.value(t).equals(value))
              .findFirst();
      result.put(variable, term.orElse(terms.constant(variable.width(), value)));
      if (term.isEmpty()) {
        bare.add(variable);
      }
    }
    for (Term variable : bare) {
      for (Term solution : new Inversion(terms, variable).solutions(body)) {
        Map<Term, Term> trial = new HashMap<>(result);
        trial.put(variable, terms.substitute(solution, result));
        if (!candidate.holds(terms.substitute(body, trial))) {
          result = trial;
          break;
        }
      }
    }
    return result;
  }

  private Term valueOf(Term term) {
    return terms.constant(term.width(), candidate.value(term));
  }
}
