package dev.soundcheck.verify.internal.engine;

import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.z3.Z3;
import java.util.Map;
import java.util.Optional;

/**
 * Answers "can this condition hold?" until a deadline. It holds no state, so threads may share it.
 */
public final class Solver {
  /** The work, in {@link Exhaustive#cost()}, that is less than asking anything cleverer. */
  private static final double TRIVIAL = 2e5;

  /** The work that is less than a typical query to Z3. */
  private static final double CHEAP = 3e7;

  private final Z3 z3;
  private final Strategy strategy;
  private final long seed;
  private final Deadline deadline;

  public Solver(Z3 z3, Strategy strategy, long seed, Deadline deadline) {
    this.z3 = z3;
    this.strategy = strategy;
    this.seed = seed;
    this.deadline = deadline;
  }

  public Deadline deadline() {
    return deadline;
  }

  public long seed() {
    return seed;
  }

  /** Returns this solver with another deadline, for a part of the work. */
  public Solver until(Deadline other) {
    return new Solver(z3, strategy, seed, other);
  }

  /** Looks for a model by sampling alone, in {@code batches} of about a hundred inputs. */
  public Optional<Model> sample(Term condition, int batches) {
    return condition.isZero()
        ? Optional.empty()
        : Optional.ofNullable(new Sampler(condition, seed).search(batches));
  }

  /**
   * Decides whether a condition can hold.
   *
   * @throws IllegalStateException if engines disagree, or one gives a model that is not one
   */
  public Answer solve(Terms terms, Term condition) {
    if (condition.isConstant()) {
      return condition.isZero()
          ? new Answer.Unsat("simplifier")
          : new Answer.Sat(new Model(Map.of()), "simplifier");
    }
    Answer answer =
        switch (strategy) {
          case CHEAPEST -> cheapest(terms, condition);
          case Z3_ONLY -> new Z3Engine(z3).solve(terms, condition, deadline);
          case EXHAUSTIVE_ONLY -> new Exhaustive(condition).search(deadline);
          case CROSS_CHECK -> crossCheck(terms, condition);
        };
    if (answer instanceof Answer.Sat sat && !sat.model().holds(condition)) {
      throw new IllegalStateException(
          sat.engine() + " gave a model that does not satisfy " + condition);
    }
    return answer;
  }

  private Answer cheapest(Terms terms, Term condition) {
    Model model = new Sampler(condition, seed).search(2);
    if (model != null) {
      return new Answer.Sat(model, Sampler.NAME);
    }
    Exhaustive exhaustive = new Exhaustive(condition);
    if (exhaustive.cost() <= CHEAP) {
      return exhaustive.search(deadline);
    }
    return new Z3Engine(z3).solve(terms, condition, deadline);
  }

  private Answer crossCheck(Terms terms, Term condition) {
    Exhaustive exhaustive = new Exhaustive(condition);
    Answer first =
        exhaustive.cost() <= CHEAP ? exhaustive.search(deadline) : new Answer.Unknown("");
    Answer second = new Z3Engine(z3).solve(terms, condition, deadline);
    if (first instanceof Answer.Unknown || second instanceof Answer.Unknown) {
      return first instanceof Answer.Unknown ? second : first;
    }
    if (first instanceof Answer.Sat != second instanceof Answer.Sat) {
      throw new IllegalStateException("Z3 and exhaustive evaluation disagree on " + condition);
    }
    return first instanceof Answer.Sat sat
        ? new Answer.Sat(sat.model(), "both")
        : new Answer.Unsat("both");
  }
}
