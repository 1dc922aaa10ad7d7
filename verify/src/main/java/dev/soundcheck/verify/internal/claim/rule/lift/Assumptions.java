package dev.soundcheck.verify.internal.claim.rule.lift;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.FloatConstants;
import dev.soundcheck.rule.internal.Operation;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Predicate;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the condition of an {@code llvm.assume} as a precondition. */
final class Assumptions {
  private static final int MOST_NODES = 64;

  private final ConstantExpressions constants;
  private final Map<Node, String> registers;
  private int visits;

  /**
   * @param registers the values of the source, about which analyses can be asked
   */
  Assumptions(ConstantExpressions constants, Map<Node, String> registers) {
    this.constants = constants;
    this.registers = registers;
  }

  /** Returns the precondition, unless the rule language cannot say it. */
  Optional<Precondition> of(Node condition) {
    visits = 0;
    return read(condition, true)
        .map(
            stated ->
                Precondition.all(Stream.concat(flags(condition), Stream.of(stated)).toList()));
  }

  /**
   * To assume poison is undefined, so each {@code nsw} and {@code nuw} on the way is assumed too.
   */
  private Stream<Precondition> flags(Node condition) {
    List<Precondition> clauses = new ArrayList<>();
    for (Node node : condition.cone()) {
      for (Flag flag : List.of(Flag.NUW, Flag.NSW)) {
        if (node.operation instanceof Operation.Apply apply
            && apply.flags().contains(flag)
            && node.operands.size() == 2) {
          test(
                  Predicate.valueOf(flag + "_" + apply.opcode().name()),
                  true,
                  node.operand(0),
                  node.operand(1))
              .ifPresent(clauses::add);
        }
      }
    }
    return clauses.stream();
  }

  /** Returns that {@code node} has the value {@code holds}. */
  private Optional<Precondition> read(Node node, boolean holds) {
    if (++visits > MOST_NODES) {
      return Optional.empty();
    }
    if (node.is(Opcode.XOR) && node.operand(1).is(1)) {
      return read(node.operand(0), !holds);
    }
    boolean select = node.is(Opcode.SELECT);
    if (node.is(Opcode.AND) || (select && node.operand(2).is(0))) {
      return join(holds, read(node.operand(0), holds), read(node.operand(1), holds));
    }
    if (node.is(Opcode.OR) || (select && node.operand(1).is(1))) {
      return join(!holds, read(node.operand(0), holds), read(node.operand(select ? 2 : 1), holds));
    }
    if (node.operation instanceof Operation.Extract extract
        && extract.index() == 1
        && node.operand(0).operation instanceof Operation.Apply pair
        && pair.opcode().shape() == Shape.WITH_OVERFLOW) {
      String flag = pair.opcode().name().startsWith("S") ? "NSW_" : "NUW_";
      return test(
          Predicate.valueOf(flag + pair.opcode().underlying().name()),
          !holds,
          node.operand(0).operand(0),
          node.operand(0).operand(1));
    }
    if (!(node.operation instanceof Operation.Compare compare)) {
      return Optional.empty();
    }
    if (compare.opcode() == Opcode.ICMP) {
      Comparison comparison = compare.fixed().orElseThrow();
      return compare(holds ? comparison : comparison.inverse(), node.operand(0), node.operand(1));
    }
    return Stream.of(
            Comparison.EQ,
            Comparison.NE,
            Comparison.SLT,
            Comparison.SLE,
            Comparison.SGT,
            Comparison.SGE)
        .filter(c -> FloatConstants.predicate(c).keyword().equals(compare.predicate()))
        .findAny()
        .flatMap(c -> ofConstants(c, node.operand(0), node.operand(1)))
        .map(stated -> holds ? stated : new Precondition.Not(stated));
  }

  private static Optional<Precondition> join(
      boolean both, Optional<Precondition> left, Optional<Precondition> right) {
    return left.flatMap(
        a -> right.map(b -> both ? new Precondition.And(a, b) : new Precondition.Or(a, b)));
  }

  private Optional<Precondition> compare(Comparison comparison, Node a, Node b) {
    if (a.is(Opcode.CTPOP)) {
      if (b.is(1) && (comparison == Comparison.EQ || comparison == Comparison.NE)) {
        return test(Predicate.POWER_OF_2, comparison == Comparison.EQ, a.operand(0));
      }
      if ((b.is(2) && comparison == Comparison.ULT) || (b.is(1) && comparison == Comparison.ULE)) {
        return test(Predicate.POWER_OF_2_OR_ZERO, true, a.operand(0));
      }
    }
    return ofConstants(comparison, a, b).or(() -> ofRegisters(comparison, a, b));
  }

  private Optional<Precondition> ofConstants(Comparison comparison, Node a, Node b) {
    return constants
        .of(a)
        .flatMap(
            left ->
                constants.of(b).map(right -> new Precondition.Compare(comparison, left, right)));
  }

  /** Returns the question to an analysis that a comparison of run-time values amounts to. */
  private Optional<Precondition> ofRegisters(Comparison comparison, Node a, Node b) {
    if (comparison == Comparison.EQ && a.is(Opcode.AND) && b.is(0)) {
      return test(Predicate.MASKED_ZERO, true, a.operand(0), a.operand(1));
    }
    if ((comparison == Comparison.SGE && b.is(0)) || (comparison == Comparison.SGT && b.is(-1))) {
      Expr sign = new Expr.Literal(BigInteger.ONE.shiftLeft(a.type.width() - 1).negate());
      return argument(a)
          .map(value -> new Precondition.Test(Predicate.MASKED_ZERO, List.of(value, sign)));
    }
    return Optional.empty();
  }

  /** An analysis that says no promises nothing, so only a test of constants can be negated. */
  private Optional<Precondition> test(Predicate predicate, boolean holds, Node... operands) {
    List<Expr> arguments = Stream.of(operands).flatMap(node -> argument(node).stream()).toList();
    Precondition.Test test = new Precondition.Test(predicate, arguments);
    if (arguments.size() < operands.length || (!holds && test.asksAnalysis())) {
      return Optional.empty();
    }
    return Optional.of(holds ? test : new Precondition.Not(test));
  }

  private Optional<Expr> argument(Node node) {
    return constants
        .of(node)
        .or(() -> Optional.ofNullable(registers.get(node)).map(Expr.Value::new));
  }
}
