package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleQuery;
import dev.soundcheck.verify.internal.engine.bdd.BddEngine;
import dev.soundcheck.verify.internal.engine.bdd.BddRelation;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes the constants of a source symbolic, and finds expressions for those of the target, after
 * Hydra (Mukherjee and Regehr, OOPSLA 2024).
 *
 * <p>An expression is a candidate if it gives the pair's own constant. Candidates are ranked by how
 * many right instances they give at a narrow typing, where the set of all right instances fits a
 * BDD. The same count decides whether a constant such as 0 or -1 is worth a symbol.
 */
final class ConstantSynthesis {
  /** The precondition is learnt from a truth table of 16 bits. */
  private static final int MOST_SYMBOLS = 4;

  private static final int MOST_HOLES = 4;
  private static final long BDD_BUDGET = 1_500_000;
  private static final int MOST_POINTS = 1 << 16;
  private static final int SAMPLED_POINTS = 256;
  private static final int BEAM = 4;

  /** What one more unit of an expression's cost must multiply the instances by. */
  private static final double COST_FACTOR = 1.08;

  /**
   * A rule with symbolic constants, which still lacks its precondition.
   *
   * @param anchor the value that each symbol has in the pair
   * @param instances about how many right instances it has at the narrow typing
   */
  record Sketch(Rule rule, Map<String, BigInteger> anchor, double instances) {}

  /**
   * Expressions for the first holes, and the points at which the other holes can still be filled.
   */
  private record Filling(List<Quantity> chosen, List<long[]> points) {
    double score() {
      return points.size() / Math.pow(COST_FACTOR, chosen.stream().mapToInt(Quantity::cost).sum());
    }
  }

  private final RuleProver prover;
  private final ConcreteRule concrete;
  private final List<Expr> literals;
  private final List<Expr> targetLiterals;
  private final Map<String, Integer> narrowWidths = new HashMap<>();

  ConstantSynthesis(RuleProver prover, ConcreteRule concrete) {
    this.prover = prover;
    this.concrete = concrete;
    this.literals = concrete.literals(false);
    this.targetLiterals = concrete.literals(true);
    // A width that is no power of two has fewer coincidences.
    int width = literals.size() <= 2 && concrete.widths().size() == 1 ? 5 : 4;
    for (int own : concrete.widths()) {
      narrowWidths.put(concrete.carrier(own), width);
      width += 2;
    }
  }

  /** Returns sketches with ever more symbols and instances, the most general first. */
  List<Sketch> sketches() {
    if (concrete.widths().isEmpty() || Collections.max(concrete.widths()) > Long.SIZE) {
      return List.of();
    }
    // A plan gives each literal of the source the index of its symbol, or -1 to keep it.
    List<Integer> shared = literals.stream().map(this::firstEqual).toList();
    List<Integer> plan =
        IntStream.range(0, literals.size())
            .mapToObj(i -> concrete.landmark(literals.get(i)).isPresent() ? -1 : shared.get(i))
            .toList();
    Deque<Sketch> found = new ArrayDeque<>();
    sketch(plan).ifPresent(found::push);
    List<UnaryOperator<List<Integer>>> moves = new ArrayList<>();
    for (int symbol : new TreeSet<>(shared)) {
      moves.add(
          old ->
              IntStream.range(0, old.size())
                  .mapToObj(i -> shared.get(i) == symbol ? symbol : old.get(i))
                  .toList());
    }
    moves.add(old -> shared);
    for (int i = 0; i < literals.size(); i++) {
      int site = i;
      moves.add(
          old ->
              IntStream.range(0, old.size())
                  .mapToObj(j -> j == site ? old.size() + site : old.get(j))
                  .toList());
    }
    Set<List<Integer>> tried = new HashSet<>(Set.of(numbered(plan)));
    for (UnaryOperator<List<Integer>> move : moves) {
      List<Integer> next = move.apply(plan);
      double needed = found.isEmpty() ? 0 : 2 * found.getFirst().instances();
      Optional<Sketch> better =
          tried.add(numbered(next)) && !prover.solver().deadline().hasPassed()
              ? sketch(next).filter(s -> s.instances() > needed)
              : Optional.empty();
      if (better.isPresent()) {
        found.push(better.get());
        plan = next;
      }
    }
    return found.stream()
        .filter(sketch -> !sketch.anchor().isEmpty() && sketch.instances() > 1)
        .toList();
  }

  private int firstEqual(Expr literal) {
    return IntStream.range(0, literals.size())
        .filter(i -> key(literals.get(i)).equals(key(literal)))
        .findFirst()
        .orElseThrow();
  }

  private List<?> key(Expr literal) {
    return List.of(literal, concrete.typing().type(literal));
  }

  /** Numbers the symbols of a plan from 0, in their order in the source. */
  private static List<Integer> numbered(List<Integer> plan) {
    List<Integer> order = plan.stream().filter(symbol -> symbol >= 0).distinct().toList();
    return plan.stream().map(order::indexOf).toList();
  }

  private Optional<Sketch> sketch(List<Integer> unnumbered) {
    List<Integer> plan = numbered(unnumbered);
    IdentityHashMap<Expr, Expr> replacements = new IdentityHashMap<>();
    Map<String, BigInteger> anchor = new LinkedHashMap<>();
    for (int i = 0; i < plan.size(); i++) {
      Expr literal = literals.get(i);
      String name = Collections.max(plan) == 0 ? "C" : "C" + (plan.get(i) + 1);
      replacements.put(
          literal,
          plan.get(i) < 0 ? concrete.landmark(literal).orElseThrow() : new Expr.Symbol(name));
      if (plan.get(i) >= 0) {
        anchor.put(name, concrete.bits(literal));
      }
    }
    // A hole is a symbol too, which a precondition must mention.
    Map<List<?>, Expr> holes = new LinkedHashMap<>();
    List<Expr> wanted = new ArrayList<>();
    List<Precondition> mentions = new ArrayList<>();
    for (Expr literal : targetLiterals) {
      if (!holes.containsKey(key(literal))) {
        Expr hole = new Expr.Symbol("Chole" + holes.size());
        holes.put(key(literal), hole);
        wanted.add(literal);
        mentions.add(new Precondition.Compare(Comparison.EQ, hole, hole));
      }
      replacements.put(literal, holes.get(key(literal)));
    }
    if (anchor.size() > MOST_SYMBOLS || holes.size() > MOST_HOLES) {
      return Optional.empty();
    }
    UnaryOperator<Expr> replacement =
        literal ->
            replacements.containsKey(literal)
                ? replacements.get(literal)
                : concrete.landmark(literal).orElse(literal);
    Rule open = concrete.abstracted(replacement, mentions).orElse(null);
    Typing narrow = open == null ? null : open.types().solve(narrowWidths, Map.of()).orElse(null);
    Typing own = open == null ? null : concrete.typingOf(open).orElse(null);
    if (open == null || narrow == null || own == null) {
      return Optional.empty();
    }
    List<String> symbols = List.copyOf(anchor.keySet());
    List<String> unknowns =
        Stream.concat(symbols.stream(), holes.values().stream().map(Expr::toString)).toList();
    List<BddRelation> right = rightInstances(open, narrow, unknowns, holes.size());
    Vocabulary vocabulary = new Vocabulary(open, symbols, List.of(own), false);
    Optional<List<Integer>> widths = vocabulary.widths(narrow);
    Optional<List<Integer>> ownWidths = vocabulary.widths(own);
    if (right.isEmpty() || widths.isEmpty() || ownWidths.isEmpty()) {
      return Optional.empty();
    }

    int bits = symbols.stream().mapToInt(narrow::width).sum();
    List<long[]> points =
        points(symbols.stream().map(narrow::width).toList(), unknowns.size(), right.get(0));
    double weight =
        Math.max(1, Math.pow(2, bits) / MOST_POINTS)
            * Math.max(1, (double) points.size() / SAMPLED_POINTS);
    Collections.shuffle(points, new Random(prover.options().seed()));
    List<Filling> beam =
        List.of(new Filling(List.of(), points.subList(0, Math.min(points.size(), SAMPLED_POINTS))));
    Example pair =
        new Example(ownWidths.get(), anchor.values().stream().map(BigInteger::longValue).toList());
    for (int hole = 0; hole < holes.size() && !points.isEmpty(); hole++) {
      int type = vocabulary.typeOf(open, "Chole" + hole);
      List<Quantity> candidates =
          type < 0
              ? List.of()
              : ConstantCandidates.of(vocabulary, type, pair, concrete.bits(wanted.get(hole)));
      beam = extend(beam, candidates, widths.get(), symbols.size(), right.get(hole + 1));
    }
    if (beam.isEmpty() || beam.get(0).points().isEmpty()) {
      return Optional.empty();
    }
    Filling best = beam.get(0);
    List<Expr> order = List.copyOf(holes.values());
    targetLiterals.forEach(
        literal ->
            replacements.put(
                literal, best.chosen().get(order.indexOf(holes.get(key(literal)))).expr()));
    return concrete
        .abstracted(replacement, List.of())
        .map(rule -> new Sketch(rule, anchor, weight * best.points().size()));
  }

  /**
   * Returns, for each number of holes, the values of the symbols and of that many holes that are
   * part of a right instance. Instances whose source is a constant do not count, unless the fold is
   * to a constant: they are many, and say nothing about it.
   */
  private List<BddRelation> rightInstances(
      Rule open, Typing narrow, List<String> unknowns, int holes) {
    RuleQuery query = new RuleQuery(open, narrow, prover.options());
    Terms terms = query.terms();
    List<Term> kept = unknowns.stream().map(query::variable).toList();
    Term live = terms.and(query.applies(), query.isLive());
    Term counts = live;
    if (open.target().stream()
        .flatMap(s -> s.operands().stream())
        .anyMatch(e -> e instanceof Expr.Value)) {
      Term result = query.result().bits();
      Map<Term, Term> others = new HashMap<>();
      Dag.variables(List.of(live, result)).stream()
          .filter(v -> !kept.contains(v))
          .forEach(v -> others.put(v, terms.variable(v.name(), v.width())));
      counts =
          terms.all(
              List.of(
                  live,
                  terms.substitute(live, others),
                  terms.ne(result, terms.substitute(result, others))));
    }
    Term fails = terms.and(query.applies(), TruthTable.fails(query));
    List<BddRelation> right = BddEngine.project(counts, fails, kept, holes, BDD_BUDGET);
    return right.isEmpty() && !counts.equals(live)
        ? BddEngine.project(live, fails, kept, holes, BDD_BUDGET)
        : right;
  }

  /**
   * Returns the values of the symbols that are in {@code feasible}: all of them, or of a sample.
   */
  private List<long[]> points(List<Integer> widths, int length, BddRelation feasible) {
    int bits = widths.stream().mapToInt(width -> width).sum();
    boolean all = Math.pow(2, bits) <= MOST_POINTS;
    Random random = new Random(prover.options().seed());
    List<long[]> points = new ArrayList<>();
    for (int i = 0; i < (all ? 1 << bits : MOST_POINTS); i++) {
      long rest = all ? i : random.nextLong();
      long[] point = new long[length];
      for (int symbol = 0; symbol < widths.size(); symbol++) {
        point[symbol] = rest & ((1L << widths.get(symbol)) - 1);
        rest >>>= widths.get(symbol);
      }
      if (feasible.contains(point)) {
        points.add(point);
      }
    }
    return points;
  }

  /** One step of a beam search: fills the next hole in each way, and keeps the best. */
  private List<Filling> extend(
      List<Filling> beam,
      List<Quantity> candidates,
      List<Integer> widths,
      int symbols,
      BddRelation right) {
    List<Filling> longer = new ArrayList<>();
    for (Filling filling : beam) {
      List<Example> examples =
          filling.points().stream()
              .map(point -> new Example(widths, Arrays.stream(point, 0, symbols).boxed().toList()))
              .toList();
      Set<LongBuffer> seen = new HashSet<>();
      for (Quantity candidate :
          prover.solver().deadline().hasPassed() ? List.<Quantity>of() : candidates) {
        long[] values =
            examples.stream()
                .mapToLong(e -> candidate.aligned(e) >>> -candidate.width(e))
                .toArray();
        List<long[]> points = new ArrayList<>();
        for (int i = 0; i < values.length; i++) {
          long[] point = filling.points().get(i).clone();
          point[symbols + filling.chosen().size()] = values[i];
          if (right.contains(point)) {
            points.add(point);
          }
        }
        if (seen.add(LongBuffer.wrap(values)) && !points.isEmpty()) {
          longer.add(
              new Filling(
                  Stream.concat(filling.chosen().stream(), Stream.of(candidate)).toList(), points));
        }
      }
    }
    return longer.stream()
        .sorted(Comparator.comparingDouble(Filling::score).reversed())
        .limit(BEAM)
        .toList();
  }
}
