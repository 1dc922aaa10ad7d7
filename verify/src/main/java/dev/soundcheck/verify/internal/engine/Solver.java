package dev.soundcheck.verify.internal.engine;

import dev.soundcheck.verify.internal.engine.bdd.BddEngine;
import dev.soundcheck.verify.internal.engine.eval.Exhaustive;
import dev.soundcheck.verify.internal.engine.eval.Sampler;
import dev.soundcheck.verify.internal.engine.preprocess.NonlinearAbstraction;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.engine.z3.Z3;
import dev.soundcheck.verify.internal.engine.z3.Z3Engine;
import dev.soundcheck.verify.internal.term.FloatBlaster;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Decides satisfiability for one claim, until a deadline. Threads may share a solver. */
public final class Solver {
  private final Z3Engine z3;
  private final Strategy strategy;
  private final long seed;
  private final Deadline deadline;
  private final ShapeCache cache;
  private final Theory theory;

  /** Each condition with the lemmas that it has needed, so that a second try need not find them. */
  private final Map<Term, Term> strengthened;

  public Solver(Z3 z3, Strategy strategy, long seed, Deadline deadline) {
    this(new Z3Engine(z3), strategy, seed, deadline, new ShapeCache(), Theory.NONE, Map.of());
  }

  private Solver(
      Z3Engine z3,
      Strategy strategy,
      long seed,
      Deadline deadline,
      ShapeCache cache,
      Theory theory,
      Map<Term, Term> strengthened) {
    this.strengthened = strengthened;
    this.theory = theory;
    this.z3 = z3;
    this.strategy = strategy;
    this.seed = seed;
    this.deadline = deadline;
    this.cache = cache;
  }

  /** Returns a solver with a verifier's options, whose time-out starts now. */
  public static Solver of(SolverOwner verifier) {
    return verifier.solvers.get();
  }

  /** Decides a condition if that takes no more than a few milliseconds, and never by Z3. */
  public Answer solveQuickly(Terms terms, Term condition) {
    return isUnrestricted() && !condition.isConstant()
        ? withLemmas(
            terms,
            condition,
            each -> confirmed(new Portfolio(terms, null, seed, deadline, cache).solve(each), each))
        : solve(terms, condition);
  }

  public Deadline deadline() {
    return deadline;
  }

  public long seed() {
    return seed;
  }

  /** Returns whether any engine may be used, and not just those that the user named. */
  public boolean isUnrestricted() {
    return strategy == Strategy.CHEAPEST;
  }

  /** Returns this solver with another deadline, for a part of the work. */
  public Solver until(Deadline other) {
    return new Solver(z3, strategy, seed, other, cache, theory, strengthened);
  }

  /** Returns this solver for the models of a theory alone. */
  public Solver modulo(Theory other) {
    return new Solver(z3, strategy, seed, deadline, cache, other, new ConcurrentHashMap<>());
  }

  /**
   * Asks again with the theory's lemmas, until there is no model or one that the theory accepts.
   */
  private Answer withLemmas(Terms terms, Term condition, Function<Term, Answer> decide) {
    Term narrowed = strengthened.getOrDefault(condition, condition);
    for (int round = 0; ; round++) {

      Answer answer = decide.apply(narrowed);

      List<Term> lemmas =
          answer instanceof Answer.Sat sat
              ? theory.lemmas(narrowed, sat.model(), round)
              : List.of();
      if (lemmas.isEmpty()) {
        return answer;
      }
      narrowed = terms.and(terms.all(lemmas), narrowed);
      strengthened.put(condition, narrowed);
      if (deadline.hasPassed()) {
        return Z3Engine.OUT_OF_TIME;
      }
    }
  }

  /** Looks for a model by sampling alone, in {@code batches} of about a hundred inputs. */
  public Optional<Model> sample(Term condition, int batches) {
    return condition.isZero()
        ? Optional.empty()
        : Optional.ofNullable(new Sampler(condition, seed).search(batches))
            .filter(model -> theory.lemmas(condition, model, 0).isEmpty());
  }

  /**
   * Decides whether a condition is satisfiable.
   *
   * @throws IllegalStateException if engines disagree, or an engine's model does not satisfy the
   *     condition
   */
  public Answer solve(Terms terms, Term condition) {
    return withLemmas(terms, condition, each -> decide(terms, each));
  }

  private Answer decide(Terms terms, Term condition) {
    if (condition.isConstant()) {
      return condition.isZero()
          ? new Answer.Unsat("simplifier")
          : new Answer.Sat(new Model(Map.of()), "simplifier");
    }
    Answer answer =
        switch (strategy) {
          case CHEAPEST -> new Portfolio(terms, z3, seed, deadline, cache).solve(condition);
          case Z3_ONLY -> byZ3(terms, condition);
          case EXHAUSTIVE_ONLY -> new Exhaustive(condition).search(deadline);
          case CROSS_CHECK -> crossCheck(terms, condition);
        };
    return confirmed(answer, condition);
  }

  private Answer byZ3(Terms terms, Term condition) {
    return FloatEngine.solve(terms, condition, bits -> z3.solve(terms, bits, deadline));
  }

  private static Answer confirmed(Answer answer, Term condition) {
    if (answer instanceof Answer.Sat sat && !sat.model().holds(condition)) {
      throw new IllegalStateException(
          sat.engine() + " gave a model that does not satisfy " + condition);
    }
    return answer;
  }

  /**
   * Decides whether some values make {@code condition} hold for all values of {@code bound}. The
   * caller must confirm a model, which evaluation alone cannot.
   *
   * @param thorough whether to go on to the engines that are slow to give up
   */
  public Answer solveForAll(Terms terms, Term condition, List<Term> bound, boolean thorough) {
    return withLemmas(terms, condition, each -> decideForAll(terms, each, bound, thorough));
  }

  private Answer decideForAll(Terms terms, Term condition, List<Term> bound, boolean thorough) {
    if (isUnrestricted()) {
      String shape = Portfolio.shape(condition, new HashSet<>(bound));
      if (cache.refuted().containsKey(shape)) {
        return new Answer.Unsat(cache.refuted().get(shape));
      }
      boolean unpromising =
          terms.hasAddresses(condition) || NonlinearAbstraction.hasWideProduct(condition);
      Answer answer =
          BddEngine.solve(
              terms,
              condition,
              bound,
              unpromising ? 20_000 : thorough ? 3_000_000 : 200_000,
              deadline.share(0.5));
      if (answer instanceof Answer.Unsat unsat) {
        cache.refuted().put(shape, unsat.engine());
      }
      if (!thorough || !(answer instanceof Answer.Unknown)) {
        return answer;
      }
    }
    return thorough && strategy != Strategy.EXHAUSTIVE_ONLY
        ? z3.byBits(FloatBlaster.lower(terms, condition), bound, deadline.share(0.5))
        : new Answer.Unknown("no engine in use decides quantifiers");
  }

  private Answer crossCheck(Terms terms, Term condition) {
    Exhaustive exhaustive = new Exhaustive(condition);
    Answer first =
        exhaustive.cost() <= Portfolio.CHEAP ? exhaustive.search(deadline) : new Answer.Unknown("");
    Answer second = byZ3(terms, condition);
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
