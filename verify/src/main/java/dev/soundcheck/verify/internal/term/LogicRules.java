package dev.soundcheck.verify.internal.term;

import org.jspecify.annotations.Nullable;

/** The rules for bitwise operators and choices. */
final class LogicRules {
  private final Terms terms;
  private final Simplifier log;

  LogicRules(Terms terms, Simplifier log) {
    this.terms = terms;
    this.log = log;
  }

  @Nullable Term apply(TermRequest node) {
    return switch (node.op()) {
      case NOT ->
          node.a().op() == Op.NOT ? log.by(Simplification.DOUBLE_NOT, node.a().operand(0)) : null;
      case ITE -> choice(node.a(), node.b(), node.c());
      default -> bitwise(node.op(), node.a(), node.b());
    };
  }

  private @Nullable Term bitwise(Op op, Term a, Term b) {
    if (b.isConstant() && a.op() == op && a.operand(1).isConstant()) {
      return log.by(
          Simplification.MERGE_CONSTANTS,
          terms.binary(op, a.operand(0), terms.binary(op, a.operand(1), b)));
    }
    Term result = op == Op.XOR ? xor(a, b) : andOr(op, a, b);
    if (result != null) {
      return result;
    }
    return op == Op.XOR ? xor(b, a) : andOr(op, b, a);
  }

  private @Nullable Term andOr(Op op, Term a, Term b) {
    int width = a.width();
    Term low = op == Op.AND ? a : b;
    Term high = op == Op.AND ? b : a;
    if (a.equals(b) || low.known().max(width).andNot(high.known().ones()).signum() == 0) {
      return log.by(Simplification.REDUNDANT_OPERAND, a);
    }
    if (complements(a, b)
        || (b.op() == op && (complements(a, b.operand(0)) || complements(a, b.operand(1))))) {
      return log.by(Simplification.COMPLEMENT, terms.constant(width, op == Op.AND ? 0 : -1));
    }
    if ((b.op() == Op.AND || b.op() == Op.OR) && b.operands().contains(a)) {
      return log.by(Simplification.ABSORB, b.op() == op ? b : a);
    }
    return null;
  }

  private @Nullable Term xor(Term a, Term b) {
    if (b.isZero() || b.isOnes()) {
      return log.by(Simplification.TRIVIAL_XOR, b.isZero() ? a : terms.not(a));
    }
    if (a.equals(b)) {
      return log.by(Simplification.TRIVIAL_XOR, terms.constant(a.width(), 0));
    }
    if (b.op() == Op.XOR && b.operands().contains(a)) {
      return log.by(Simplification.TRIVIAL_XOR, b.operand(1 - b.operands().indexOf(a)));
    }
    if (a.op() == Op.NOT) {
      return log.by(Simplification.HOIST_NOT, terms.not(terms.xor(a.operand(0), b)));
    }
    return null;
  }

  private @Nullable Term choice(Term condition, Term a, Term b) {
    if (condition.isConstant() || a.equals(b)) {
      return log.by(Simplification.TRIVIAL_CHOICE, condition.isZero() ? b : a);
    }
    if (condition.op() == Op.NOT) {
      return log.by(Simplification.NEGATED_CONDITION, terms.ite(condition.operand(0), b, a));
    }
    if (a.op() == Op.ITE && a.operand(0).equals(condition)) {
      return log.by(Simplification.REPEATED_CONDITION, terms.ite(condition, a.operand(1), b));
    }
    if (b.op() == Op.ITE && b.operand(0).equals(condition)) {
      return log.by(Simplification.REPEATED_CONDITION, terms.ite(condition, a, b.operand(2)));
    }
    if (a.width() == 1 && a.isConstant()) {
      return log.by(
          Simplification.BOOLEAN_CHOICE,
          a.isOnes() ? terms.or(condition, b) : terms.and(terms.not(condition), b));
    }
    if (b.width() == 1 && b.isConstant()) {
      return log.by(
          Simplification.BOOLEAN_CHOICE,
          b.isOnes() ? terms.implies(condition, a) : terms.and(condition, a));
    }
    return null;
  }

  private static boolean complements(Term a, Term b) {
    return (a.op() == Op.NOT && a.operand(0).equals(b))
        || (b.op() == Op.NOT && b.operand(0).equals(a));
  }
}
