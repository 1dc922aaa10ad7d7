package dev.soundcheck.analysis;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A comparison that is known to hold, of two scalar integers neither of which is poison. */
record KnownComparison(Comparison comparison, Operand left, Operand right) {
  /** How many conditions are drawn from one tree of ands and ors. */
  private static final int MOST = 32;

  KnownComparison swapped() {
    return new KnownComparison(comparison.swapped(), right, left);
  }

  /**
   * Returns the comparisons that hold on the edge to each successor. Branching on poison is
   * undefined behaviour, as is branching on a condition whose value depends on undef, so the
   * comparisons hold at every use of their operands.
   */
  static Map<String, List<KnownComparison>> ofEdges(
      Definitions definitions, Instruction terminator) {
    Map<String, List<KnownComparison>> edges = new LinkedHashMap<>();
    List<String> labels = terminator.labels();
    labels.forEach(label -> edges.put(label, List.of()));
    if (terminator.opcode() == Opcode.BR && edges.size() == 2) {
      edges.put(labels.get(0), given(definitions, terminator.operand(0), true));
      edges.put(labels.get(1), given(definitions, terminator.operand(0), false));
    } else if (terminator.opcode() == Opcode.SWITCH) {
      Operand value = terminator.operand(0);
      Map<String, List<Range>> cases = new LinkedHashMap<>();
      List<KnownComparison> unmatched = new ArrayList<>();
      for (int i = 1; i < labels.size(); i++) {
        if (!labels.get(i).equals(labels.get(0))) {
          Operand key = terminator.operand(i);
          int width = key.type().width();
          unmatched.add(new KnownComparison(Comparison.NE, value, key));
          cases
              .computeIfAbsent(labels.get(i), label -> new ArrayList<>())
              .add(Definitions.number(key).map(n -> Range.of(width, n)).orElse(Range.full(width)));
        }
      }
      edges.put(labels.get(0), unmatched);
      cases.forEach(
          (label, keys) ->
              edges.put(label, within(value, Range.union(value.type().width(), keys))));
    }
    return edges;
  }

  /**
   * Returns the equation {@code condition == truth}, followed by the comparisons that it implies.
   */
  static List<KnownComparison> given(Definitions definitions, Operand condition, boolean truth) {
    List<KnownComparison> found = new ArrayList<>(List.of(is(condition, truth)));
    for (int i = 0; i < found.size() && found.size() < MOST; i++) {
      KnownComparison next = found.get(i);
      Optional<BigInteger> value = Definitions.number(next.right);
      if (next.comparison == Comparison.EQ
          && next.left.type().equals(Type.I1)
          && value.isPresent()) {
        definitions
            .operation(next.left)
            .ifPresent(source -> found.addAll(implied(source, value.get().signum() != 0)));
      }
    }
    return found;
  }

  private static List<KnownComparison> implied(Instruction source, boolean truth) {
    List<Operand> operands = source.operands();
    Operand first = operands.get(0);
    return switch (source.opcode()) {
      case ICMP -> {
        Comparison comparison = truth ? source.comparison() : source.comparison().inverse();
        yield List.of(new KnownComparison(comparison, first, operands.get(1)));
      }
      case AND, OR ->
          truth == (source.opcode() == Opcode.AND)
              ? List.of(is(first, truth), is(operands.get(1), truth))
              : List.of();
      case XOR ->
          Definitions.number(operands.get(1))
              .map(flip -> List.of(is(first, truth != (flip.signum() != 0))))
              .orElse(List.of());
      case EXPECT -> List.of(is(first, truth));
      case SELECT -> {
        // An arm that is the opposite constant was not chosen.
        Operand opposite = Constant.of(Type.I1, truth ? 0 : 1);
        if (operands.get(2).equals(opposite)) {
          yield List.of(is(first, true), is(operands.get(1), truth));
        }
        yield operands.get(1).equals(opposite)
            ? List.of(is(first, false), is(operands.get(2), truth))
            : List.of();
      }
      case UADD_OVERFLOW, SADD_OVERFLOW, USUB_OVERFLOW, SSUB_OVERFLOW ->
          Definitions.number(operands.get(1))
              .map(amount -> overflow(source, amount, truth))
              .orElse(List.of());
      default -> List.of();
    };
  }

  private static List<KnownComparison> overflow(
      Instruction source, BigInteger amount, boolean truth) {
    int width = source.operand(0).type().width();
    boolean signed = RangeTransfer.isSignedOverflow(source.opcode());
    BigInteger step = signed ? Range.signed(width, amount) : amount;
    step = source.opcode().underlying() == Opcode.ADD ? step : step.negate();
    Span all = Span.all(width, signed);
    Range safe = all.minus(new Span(step, step)).intersect(all).wrap(width);
    return within(source.operand(0), truth ? safe.complement() : safe);
  }

  private static List<KnownComparison> within(Operand value, Range range) {
    if (range.isEmpty()) {
      return List.of();
    }
    Type type = value.type();
    return List.of(
        new KnownComparison(Comparison.UGE, value, Constant.of(type, range.unsignedMin())),
        new KnownComparison(Comparison.ULE, value, Constant.of(type, range.unsignedMax())),
        new KnownComparison(Comparison.SGE, value, Constant.of(type, range.signedMin())),
        new KnownComparison(Comparison.SLE, value, Constant.of(type, range.signedMax())));
  }

  private static KnownComparison is(Operand condition, boolean truth) {
    return new KnownComparison(Comparison.EQ, condition, Constant.of(Type.I1, truth ? 1 : 0));
  }
}
