package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.UndefSource;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.preprocess.NonlinearAbstraction;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/**
 * Looks for a witness that needs undef in a wide product. A small number for the other factor makes
 * the product linear, and then a BDD can quantify over the source's choices.
 */
final class SmallInputs {
  private static final int TRIES = 16;
  private static final int[] VALUES = {1, 1, 0, 2, -1, 3};

  private SmallInputs() {}

  /**
   * Returns values that make {@code condition} hold for all of the source's choices, if small ones
   * do. Each try has one lane undef, and every other try leaves the target's choices to the BDD.
   */
  static Optional<Answer> search(
      Terms terms, Solver solver, Term condition, List<Choice> source, List<Choice> target) {
    if (!solver.isUnrestricted() || !NonlinearAbstraction.hasWideProduct(condition)) {
      return Optional.empty();
    }
    List<Term> bound = source.stream().map(Choice::variable).toList();
    Set<Term> targetChoices = new HashSet<>(target.stream().map(Choice::variable).toList());
    List<Term> inputs = Dag.variables(NonlinearAbstraction.wideProducts(condition));
    List<Term> flags =
        target.stream()
            .map(Choice::origin)
            .filter(Objects::nonNull)
            .map(UndefSource::isUndef)
            .filter(inputs::contains)
            .distinct()
            .toList();
    inputs.removeIf(variable -> variable.width() == 1 || bound.contains(variable));
    Random random = new Random(solver.seed());
    Set<Term> tried = new HashSet<>();
    int lanes = Math.max(1, flags.size());
    for (int i = 0; i < TRIES && !solver.deadline().hasPassed(); i++) {
      Map<Term, Term> values = new LinkedHashMap<>();
      for (Term flag : flags) {
        values.put(flag, terms.bool(values.size() == i % lanes));
      }
      for (Term input : inputs) {
        if (i / lanes % 2 == 1 || !targetChoices.contains(input)) {
          int value = i < lanes ? 1 : VALUES[random.nextInt(VALUES.length)];
          values.put(input, terms.constant(input.width(), value));
        }
      }
      Term linear = terms.substitute(condition, values);
      if (linear.isZero() || !tried.add(linear) || NonlinearAbstraction.hasWideProduct(linear)) {
        continue;
      }
      List<Term> parts = new ArrayList<>();
      values.forEach((input, value) -> parts.add(terms.eq(input, value)));
      parts.add(linear);
      if (solver.solveForAll(terms, terms.all(parts), bound, false) instanceof Answer.Sat sat) {
        return Optional.of(sat);
      }
    }
    return Optional.empty();
  }
}
