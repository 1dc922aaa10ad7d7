package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Lane;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.ConstantEvaluator;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Enumerates small constant expressions that have a given value in one example. */
final class ConstantCandidates {
  private static final int MOST = 200;
  private static final int MOST_COST = 8;
  private static final List<Builtin> OPERATORS =
      List.of(
          Builtin.ADD,
          Builtin.SUB,
          Builtin.AND,
          Builtin.OR,
          Builtin.XOR,
          Builtin.MUL,
          Builtin.SHL,
          Builtin.LSHR,
          Builtin.ASHR,
          Builtin.UDIV,
          Builtin.SDIV,
          Builtin.UMIN,
          Builtin.UMAX,
          Builtin.SMIN,
          Builtin.SMAX);

  /** How many other examples tell expressions apart. */
  private static final int PROBES = 12;

  private ConstantCandidates() {}

  /**
   * Returns expressions of {@code type} that give {@code wanted} at {@code pair}, cheapest first.
   */
  static List<Quantity> of(Vocabulary vocabulary, int type, Example pair, BigInteger wanted) {
    int width = pair.widths().get(type);
    List<Example> probes = probes(pair);
    List<Quantity> given = new ArrayList<>(vocabulary.quantities());
    given.addAll(vocabulary.foreign(type));
    List<Quantity> parts =
        distinct(given.stream().filter(q -> q.type() == type), probes, Integer.MAX_VALUE);
    List<Quantity> small = parts.stream().filter(q -> q.cost() <= 2).toList();
    List<BigInteger> smallValues = small.stream().map(q -> q.unsigned(pair)).toList();
    List<Quantity> found = new ArrayList<>();
    BigInteger signed = new Lane.Bits(wanted).signed(width);
    if (signed.bitLength() < 4) {
      found.add(
          Quantity.literal(type, signed.longValue())
              .withCost(signed.abs().compareTo(BigInteger.ONE) <= 0 ? 1 : 2));
    }
    // Each last step, by the value that its operand must have.
    Quantity one = Quantity.literal(type, 1);
    Map<BigInteger, List<UnaryOperator<Quantity>>> steps = new HashMap<>();
    BiConsumer<BigInteger, UnaryOperator<Quantity>> step =
        (operand, last) ->
            steps
                .computeIfAbsent(Lane.of(width, operand).unsigned(), unused -> new ArrayList<>())
                .add(last);
    step.accept(wanted, q -> q);
    step.accept(wanted.not(), q -> q.apply(Builtin.NOT).withCost(q.cost() == 1 ? 2 : q.cost() + 3));
    step.accept(wanted.negate(), q -> q.apply(Builtin.NEG));
    step.accept(wanted.add(BigInteger.ONE), q -> q.apply(Builtin.SUB, one));
    step.accept(wanted.subtract(BigInteger.ONE), q -> q.apply(Builtin.ADD, one));
    for (Quantity left : parts) {
      BigInteger a = left.unsigned(pair);
      steps.getOrDefault(a, List.of()).forEach(last -> found.add(last.apply(left)));
      if (left.fixesType() && left.as(Builtin.LOG2, type).unsigned(pair).equals(wanted)) {
        found.add(left.as(Builtin.LOG2, type));
      }
      for (int i = 0; i < small.size(); i++) {
        Quantity right = small.get(i);
        for (Builtin operator : OPERATORS) {
          steps
              .getOrDefault(value(operator, width, a, smallValues.get(i)), List.of())
              .forEach(last -> found.add(last.apply(left.apply(operator, right))));
          steps
              .getOrDefault(value(operator, width, smallValues.get(i), a), List.of())
              .forEach(last -> found.add(last.apply(right.apply(operator, left))));
        }
      }
    }
    return distinct(found.stream().filter(q -> q.cost() <= MOST_COST), probes, MOST);
  }

  /** Returns an unsigned number, or -1 for a division by zero. */
  private static BigInteger value(Builtin operator, int width, BigInteger a, BigInteger b) {
    return operator.isDivision() && b.signum() == 0
        ? BigInteger.ONE.negate()
        : Lane.of(width, ConstantEvaluator.apply(operator, width, a, b)).unsigned();
  }

  /** Keeps the cheapest of the expressions that agree on all probes. */
  private static List<Quantity> distinct(
      Stream<Quantity> quantities, List<Example> probes, int most) {
    Set<List<Long>> seen = new HashSet<>();
    List<Quantity> kept = new ArrayList<>();
    for (Quantity quantity : quantities.sorted(Comparator.comparingInt(Quantity::cost)).toList()) {
      if (kept.size() < most && seen.add(probes.stream().map(quantity::aligned).toList())) {
        kept.add(quantity);
      }
    }
    return kept;
  }

  /** Returns the example, and others with small or arbitrary values at other widths. */
  private static List<Example> probes(Example pair) {
    Random random = new Random(0);
    List<Example> probes = new ArrayList<>(List.of(pair));
    for (int i = 0; i < PROBES; i++) {
      int less = i % 2;
      long mask = i % 3 == 0 ? -1 : 7;
      probes.add(
          new Example(
              pair.widths().stream().map(width -> Math.max(1, width - less)).toList(),
              pair.values().stream().map(unused -> random.nextLong() & mask).toList()));
    }
    return probes;
  }
}
