package dev.soundcheck.verify.internal.engine;

import dev.soundcheck.verify.internal.engine.algebra.AnfSweeper;
import dev.soundcheck.verify.internal.engine.algebra.IntegerSweeper;
import dev.soundcheck.verify.internal.engine.bdd.BddEngine;
import dev.soundcheck.verify.internal.engine.eval.Exhaustive;
import dev.soundcheck.verify.internal.engine.eval.Sampler;
import dev.soundcheck.verify.internal.engine.preprocess.ConjunctPropagation;
import dev.soundcheck.verify.internal.engine.preprocess.FloatAbstraction;
import dev.soundcheck.verify.internal.engine.preprocess.NonlinearAbstraction;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.engine.z3.Z3Engine;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.IndependentGroups;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides a condition with the cheapest engine that can. */
final class Portfolio {
  /** The cost of exhaustive evaluation that is less than that of building a BDD. */
  private static final double TRIVIAL = 1e5;

  /** The work that is less than a typical query to Z3. */
  static final double CHEAP = 4e7;

  /** The work that exhaustive evaluation does in a millisecond, at a cautious guess. */
  private static final double WORK_PER_MILLISECOND = 1.5e6;

  private static final long SMALL_DIAGRAM = 150_000;
  private static final long LARGE_DIAGRAM = 3_000_000;

  private static final int MOST_CHOICES = 4;
  private static final int MANY_COMPARISONS = 8;
  private static final Answer UNTRIED = new Answer.Unknown("not tried");

  private final Terms terms;
  private final @Nullable Z3Engine z3;
  private final long seed;
  private final Deadline deadline;
  private final ShapeCache cache;

  /**
   * @param z3 null to stop at the engines that are quick to give up
   */
  Portfolio(Terms terms, @Nullable Z3Engine z3, long seed, Deadline deadline, ShapeCache cache) {
    this.terms = terms;
    this.z3 = z3;
    this.seed = seed;
    this.deadline = deadline;
    this.cache = cache;
  }

  /**
   * Conjuncts with no variable in common are satisfiable together exactly if each is satisfiable.
   */
  Answer solve(Term condition) {
    if (deadline.hasPassed()) {
      return Z3Engine.OUT_OF_TIME;
    }
    ConjunctPropagation propagation = new ConjunctPropagation(terms, condition);
    if (propagation.isFalse()) {
      return new Answer.Unsat("simplifier");
    }
    Map<Term, BigInteger> values = new HashMap<>();
    List<Term> open = new ArrayList<>();
    for (List<Term> group : IndependentGroups.of(propagation.conjuncts(), variable -> true)) {
      Term part = terms.all(group);
      Model model = new Sampler(part, seed).search(1);
      if (model == null) {
        open.add(part);
      } else {
        keep(values, part, model);
      }
    }
    Engines engines = new Engines();
    engines.add(Sampler.NAME);
    Answer stuck = null;
    // The goal is usually the last conjunct, and the likeliest to be unsatisfiable.
    Collections.reverse(open);
    for (Term part : open) {
      Answer answer = remembered(part);
      if (answer instanceof Answer.Sat sat) {
        keep(values, part, sat.model());
        engines.add(sat.engine());
      } else if (answer instanceof Answer.Unsat) {
        return answer;
      } else {
        stuck = answer;
      }
    }
    return stuck != null
        ? stuck
        : new Answer.Sat(propagation.complete(new Model(values)), engines.heaviest());
  }

  private static void keep(Map<Term, BigInteger> values, Term part, Model model) {
    Dag.variables(part).forEach(variable -> values.put(variable, model.value(variable)));
  }

  /** The lanes of a vector pose one question under different names, so it is answered once. */
  private Answer remembered(Term condition) {
    if (condition.isZero()) {
      return new Answer.Unsat("simplifier");
    }
    String shape = shape(condition, Set.of());
    String engine = cache.refuted().get(shape);
    if (engine != null) {
      return new Answer.Unsat(engine);
    }
    Answer answer = decide(condition, shape);
    if (answer instanceof Answer.Unsat unsat) {
      cache.refuted().put(shape, unsat.engine());
    }
    return answer;
  }

  /**
   * Returns text that two conditions share only if they differ in nothing but their variables'
   * names.
   */
  static String shape(Term condition, Set<Term> bound) {
    Map<Term, Integer> numbers = new HashMap<>();
    StringBuilder text = new StringBuilder();
    for (Term term : Dag.postOrder(condition)) {
      numbers.put(term, numbers.size());
      text.append(term.op().name()).append(term.width()).append(':');
      text.append(term.isConstant() ? term.value().toString() : Integer.toString(term.low()));
      term.operands().forEach(operand -> text.append(',').append(numbers.get(operand)));
      text.append(bound.contains(term) ? '!' : ';');
    }
    return text.toString();
  }

  private Answer decide(Term condition, String shape) {
    Exhaustive exhaustive = new Exhaustive(condition);
    double cost = exhaustive.cost();
    if (!FloatAbstraction.isBitVector(condition)) {
      Answer answer =
          cost <= CHEAP ? exhaustive.search(deadline) : sample(new Sampler(condition, seed + 1), 8);
      return answer instanceof Answer.Unknown
          ? FloatEngine.solve(terms, condition, this::solve)
          : answer;
    }
    boolean nonlinear = NonlinearAbstraction.isWorthwhile(condition);
    if (!nonlinear && cost > TRIVIAL && terms.hasAddresses(condition)) {
      return withAddresses(condition, shape);
    }
    Term swept = cost > TRIVIAL ? swept(condition, nonlinear) : condition;
    if (!swept.equals(condition)) {
      return solve(swept);
    }
    Sampler sampler = new Sampler(condition, seed + 1);
    List<Supplier<Answer>> steps = new ArrayList<>();
    steps.add(() -> cost <= TRIVIAL ? exhaustive.search(deadline) : UNTRIED);
    steps.add(() -> bySkeleton(condition));
    steps.add(() -> bySmallBdd(condition, shape, nonlinear ? SMALL_DIAGRAM / 10 : SMALL_DIAGRAM));
    steps.add(() -> cost <= CHEAP ? exhaustive.search(deadline) : sample(sampler, 8));
    steps.add(
        () ->
            nonlinear && scalesByLittle(condition)
                ? BddEngine.solve(terms, condition, List.of(), SMALL_DIAGRAM)
                : UNTRIED);
    steps.add(() -> byCases(condition));
    steps.add(() -> nonlinear ? byArms(condition) : UNTRIED);
    for (Supplier<Answer> step : steps) {
      Answer answer = deadline.hasPassed() ? UNTRIED : step.get();
      if (!(answer instanceof Answer.Unknown)) {
        return answer;
      }
    }
    // It is hard to tell which remaining engine suits a formula, so they run in rounds of growing
    // length.
    for (long millis = 100; z3 != null && !deadline.hasPassed(); millis *= 6) {
      Answer answer = round(z3, condition, nonlinear, exhaustive, sampler, millis);
      if (!(answer instanceof Answer.Unknown unknown) || !unknown.equals(Z3Engine.OUT_OF_TIME)) {
        return answer;
      }
    }
    return Z3Engine.OUT_OF_TIME;
  }

  /** Returns a smaller condition with the same value, or else this one. */
  private Term swept(Term condition, boolean nonlinear) {
    List<Supplier<Term>> sweeps = new ArrayList<>();
    sweeps.add(() -> AnfSweeper.of(terms, condition, deadline.share(0.25)));
    if (nonlinear) {
      sweeps.add(() -> IntegerSweeper.of(terms, condition, deadline.share(0.5)));
      sweeps.add(() -> SatSweeper.of(terms, condition, seed));
    }
    for (Supplier<Term> sweep : sweeps) {
      Term swept = deadline.hasPassed() ? condition : sweep.get();
      if (!swept.equals(condition)
          && Dag.postOrder(swept).size() < Dag.postOrder(condition).size()) {
        return swept;
      }
    }
    return condition;
  }

  /**
   * Comparisons among many sums of addresses overflow a BDD, and take bit-blasting long, while they
   * are linear arithmetic to Z3.
   */
  private Answer withAddresses(Term condition, String shape) {
    Answer answer = bySmallBdd(condition, shape, SMALL_DIAGRAM / 10);
    if (answer instanceof Answer.Unknown) {
      answer = sample(new Sampler(condition, seed + 1), 2);
    }
    // The bits of floats are no arithmetic.
    boolean integers = !terms.hasFloats();
    for (long millis = 150;
        z3 != null && answer instanceof Answer.Unknown && !deadline.hasPassed();
        millis *= 4) {
      if (integers) {
        answer = z3.byIntegers(terms, condition, deadline.atMost(millis));
        integers = answer.equals(Z3Engine.OUT_OF_TIME);
      }
      if (answer instanceof Answer.Unknown) {
        answer = z3.byBits(condition, List.of(), integers ? deadline.atMost(millis) : deadline);
        if (answer instanceof Answer.Unknown && !answer.equals(Z3Engine.OUT_OF_TIME)) {
          return answer;
        }
      }
    }
    return answer instanceof Answer.Unknown ? Z3Engine.OUT_OF_TIME : answer;
  }

  /**
   * Takes each comparison as a variable. Comparisons among many words overflow a BDD, while often
   * the logic above them is contradictory by itself.
   */
  private Answer bySkeleton(Term condition) {
    Map<Term, Term> atoms = new HashMap<>();
    List<Term> skeleton =
        Dag.postOrder(List.of(condition), term -> term.width() > 1 || term.operands().isEmpty());
    skeleton.removeIf(term -> term.operands().stream().allMatch(operand -> operand.width() == 1));
    if (skeleton.size() < MANY_COMPARISONS) {
      return UNTRIED;
    }
    skeleton.forEach(atom -> atoms.put(atom, terms.variable("atom", 1)));
    Term logic = terms.substitute(condition, atoms);
    return BddEngine.solve(terms, logic, List.of(), SMALL_DIAGRAM / 30)
            instanceof Answer.Unsat unsat
        ? unsat
        : UNTRIED;
  }

  /** A formula is often posed again once Z3 may be used, and its BDD would overflow again. */
  private Answer bySmallBdd(Term condition, String shape, long budget) {
    if (cache.overflowed().contains(shape)) {
      return UNTRIED;
    }
    Answer answer = BddEngine.solve(terms, condition, List.of(), budget);
    if (answer instanceof Answer.Unknown) {
      cache.overflowed().add(shape);
    }
    return answer;
  }

  /**
   * Tries each value of a narrow variable in a shift's amount. With constant amounts, words line up
   * again and powers of two become shifts. It gives up at the first case that is not easy.
   */
  private Answer byCases(Term condition) {
    List<Term> amounts =
        Dag.postOrder(condition).stream()
            .filter(term -> term.op().isShift())
            .map(term -> term.operand(1))
            .toList();
    List<Term> narrow =
        Dag.variables(amounts).stream().filter(variable -> variable.width() <= 7).toList();
    if (narrow.isEmpty() || narrow.stream().mapToInt(Term::width).sum() > 12) {
      return UNTRIED;
    }
    Term variable = narrow.get(0);
    Engines engines = new Engines();
    Portfolio quick = new Portfolio(terms, null, seed, deadline, cache);
    // The middle amounts are the hardest, so starting there gives up soonest.
    for (int i = 0; i < 1 << variable.width(); i++) {
      Term value = terms.constant(variable.width(), i + (1 << variable.width()) / 2);
      Answer answer =
          deadline.hasPassed()
              ? UNTRIED
              : quick.solve(terms.substitute(condition, Map.of(variable, value)));
      if (answer instanceof Answer.Sat sat) {
        return new Answer.Sat(sat.model().with(Map.of(variable, value.value())), sat.engine());
      }
      if (!(answer instanceof Answer.Unsat unsat)) {
        return UNTRIED;
      }
      engines.add(unsat.engine());
    }
    return new Answer.Unsat(engines.heaviest());
  }

  /**
   * Tries each way that a few choices can go, so that the products behind them meet. It gives up at
   * the first case that is not easy.
   */
  private Answer byArms(Term condition) {
    List<Term> tests = tests(condition);
    if (tests.isEmpty() || tests.size() > MOST_CHOICES) {
      return UNTRIED;
    }
    Term test = tests.get(0);
    Engines engines = new Engines();
    for (boolean taken : new boolean[] {false, true}) {
      Term rest = terms.substitute(condition, Map.of(test, terms.bool(taken)));
      Answer answer =
          tests(rest).size() < tests.size()
              ? new Portfolio(terms, null, seed, deadline, cache)
                  .solve(terms.and(taken ? test : terms.not(test), rest))
              : UNTRIED;
      if (!(answer instanceof Answer.Unsat unsat)) {
        return answer;
      }
      engines.add(unsat.engine());
    }
    return new Answer.Unsat(engines.heaviest());
  }

  /** Returns the conditions of the choices between words, each after those that it contains. */
  private static List<Term> tests(Term condition) {
    return Dag.postOrder(condition).stream()
        .filter(term -> term.op() == Op.ITE && term.width() > 1)
        .map(term -> term.operand(0))
        .distinct()
        .toList();
  }

  private Answer round(
      Z3Engine z3,
      Term condition,
      boolean nonlinear,
      Exhaustive exhaustive,
      Sampler sampler,
      long millis) {
    List<Supplier<Answer>> steps = new ArrayList<>();
    if (nonlinear) {
      steps.add(() -> z3.byIntegers(terms, condition, deadline.share(0.5).atMost(millis)));
    }
    if (exhaustive.cost() <= WORK_PER_MILLISECOND * millis * 3) {
      steps.add(() -> exhaustive.search(deadline));
    }
    if (nonlinear && millis == 100 && scalesByLittle(condition)) {
      steps.add(
          () ->
              BddEngine.solve(terms, condition, List.of(), LARGE_DIAGRAM / 4, deadline.share(0.5)));
    }
    if (nonlinear) {
      steps.add(() -> z3.byAbstraction(terms, condition, deadline.share(0.5).atMost(millis)));
    }
    if (millis > 100) {
      steps.add(() -> sample(sampler, 256));
      // Comparisons of floats are many and shallow, which suits Z3 better than a large BDD.
      steps.add(
          () ->
              millis < 1000 && !terms.hasFloats() && !NonlinearAbstraction.hasWideProduct(condition)
                  ? BddEngine.solve(terms, condition, List.of(), LARGE_DIAGRAM, deadline.share(0.5))
                  : UNTRIED);
    }
    for (Supplier<Answer> step : steps) {
      Answer answer = deadline.hasPassed() ? UNTRIED : step.get();
      if (!(answer instanceof Answer.Unknown)) {
        return answer;
      }
    }
    boolean last =
        deadline.millisLeft() < millis * 6
            || (!nonlinear && millis > 100 && exhaustive.cost() > 1e10);
    // With no product, bit-blasting is likelier to succeed than the large BDD of the next round.
    return z3.byBits(
        condition, List.of(), last ? deadline : deadline.atMost(millis * (nonlinear ? 2 : 5)));
  }

  /** A BDD stays small under a small constant factor or divisor, where Z3 takes seconds. */
  private static boolean scalesByLittle(Term condition) {
    return Dag.postOrder(condition).stream()
        .filter(term -> term.op().isMultiplicative())
        .map(term -> term.operand(1))
        .allMatch(
            by ->
                by.isConstant()
                    && (by.value().bitCount() == 1
                        || Bits.signed(by.value(), by.width()).bitLength() <= 7));
  }

  private Answer sample(Sampler sampler, int batches) {
    Deadline limit = deadline.share(0.25);
    Model model = sampler.search(1);
    for (int i = 1; model == null && i < batches && !limit.hasPassed(); i++) {
      model = sampler.search(1);
    }
    return model == null ? UNTRIED : new Answer.Sat(model, Sampler.NAME);
  }
}
