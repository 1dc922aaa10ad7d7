package dev.soundcheck.verify.internal.claim.rule.lift;

import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.FloatConstants;
import dev.soundcheck.rule.internal.Operation;
import java.math.BigInteger;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads values that depend on symbolic constants alone as constant expressions. */
final class ConstantExpressions {
  /** An expression is a tree, and so may be exponentially larger than its nodes. */
  private static final int LARGEST = 64;

  private final Map<Node, String> symbols;
  private final Map<Node, Optional<Expr>> done = new HashMap<>();

  /**
   * @param symbols the inputs that are symbolic constants, and their names
   */
  ConstantExpressions(Map<Node, String> symbols) {
    this.symbols = symbols;
  }

  /** Returns the expression for a literal, a symbol, or an operation on those with some symbol. */
  Optional<Expr> of(Node node) {
    Optional<Expr> expr = done.get(node);
    if (expr == null) {
      expr = make(node).filter(e -> e.all().count() <= LARGEST);
      done.put(node, expr);
    }
    return expr;
  }

  private Optional<Expr> make(Node node) {
    if (node.literal != null) {
      return Optional.of(literal(node.literal, node.type));
    }
    if (!(node.operation instanceof Operation.Apply apply)) {
      return Optional.ofNullable(symbols.get(node)).map(Expr.Symbol::new);
    }
    if (Collections.disjoint(node.cone(), symbols.keySet())) {
      return Optional.empty();
    }
    Node a = node.operand(0);
    Node b = node.operand(node.operands.size() - 1);
    if (isGuardedShift(node)) {
      return of(node.operand(1));
    }
    return switch (apply.opcode()) {
      case XOR -> b.is(-1) ? call(Builtin.NOT, a) : call(Builtin.XOR, a, b);
      case SUB -> a.is(0) ? call(Builtin.NEG, b) : call(Builtin.SUB, a, b);
      case ADD ->
          b.is(-1)
              ? of(a)
                  .map(
                      e -> new Expr.Call(Builtin.SUB, List.of(e, new Expr.Literal(BigInteger.ONE))))
              : call(Builtin.ADD, a, b);
      case ASHR ->
          call(
              Builtin.ASHR,
              a,
              b.is(Opcode.UMIN) && b.operand(1).is(b.type.width() - 1L) ? b.operand(0) : b);
      // These are named as their opcodes are.
      case AND, OR, MUL, SHL, LSHR, UDIV, SDIV, UREM, SREM, SMIN, SMAX, UMIN, UMAX ->
          call(Builtin.valueOf(apply.opcode().name()), a, b);
      case ABS, ZEXT, SEXT, TRUNC, FPEXT, FPTRUNC, SITOFP, UITOFP ->
          call(Builtin.valueOf(apply.opcode().name()), a);
      case CTLZ -> call(Builtin.LEADING_ZEROS, a);
      case CTTZ -> call(Builtin.TRAILING_ZEROS, a);
      case USUB_SAT ->
          a.is(a.type.width() - 1L) && b.is(Opcode.CTLZ)
              ? call(Builtin.LOG2, b.operand(0))
              : Optional.empty();
      case FNEG -> call(Builtin.NEG, a);
      case FABS -> call(Builtin.ABS, a);
      case FADD -> call(Builtin.ADD, a, b);
      case FSUB -> call(Builtin.SUB, a, b);
      case FMUL -> call(Builtin.MUL, a, b);
      case FDIV -> call(Builtin.SDIV, a, b);
      default -> Optional.empty();
    };
  }

  /** Returns whether a node is {@code amount u< width ? shift : 0}, as a constant's shift is. */
  static boolean isGuardedShift(Node node) {
    if (!node.is(Opcode.SELECT) || !node.operand(2).is(0)) {
      return false;
    }
    Node guard = node.operand(0);
    Node shift = node.operand(1);
    return (shift.is(Opcode.SHL) || shift.is(Opcode.LSHR))
        && guard.operation instanceof Operation.Compare compare
        && compare.predicate().equals("ult")
        && guard.operand(0).equals(shift.operand(1))
        && guard.operand(1).is(shift.type.width());
  }

  private Optional<Expr> call(Builtin function, Node... operands) {
    List<Expr> arguments =
        Stream.of(operands).flatMap(node -> of(node).stream()).filter(Expr::isConstant).toList();
    return arguments.size() == operands.length
        ? Optional.of(new Expr.Call(function, arguments))
        : Optional.empty();
  }

  private static Expr literal(Lane lane, Type type) {
    if (!(lane instanceof Lane.Bits bits)) {
      return lane.equals(Lane.POISON) ? new Expr.Poison() : new Expr.Undef();
    }
    if (type instanceof Type.Floating format) {
      return FloatConstants.literal(Floats.value(format, bits));
    }
    return type.width() == 1
        ? new Expr.Bool(bits.unsigned().signum() != 0)
        : new Expr.Literal(bits.signed(type.width()));
  }
}
