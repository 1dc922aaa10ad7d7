package dev.soundcheck.verify.internal.term;

import org.jspecify.annotations.Nullable;

/** The rules for extracts, concatenations and extensions. */
final class WidthRules {
  private final Terms terms;
  private final Simplifier log;

  WidthRules(Terms terms, Simplifier log) {
    this.terms = terms;
    this.log = log;
  }

  @Nullable Term apply(TermRequest node) {
    return switch (node.op()) {
      case EXTRACT -> extract(node.a(), node.low(), node.width());
      case CONCAT -> concat(node.a(), node.b());
      default -> extend(node.op(), node.a(), node.width());
    };
  }

  private @Nullable Term extract(Term a, int low, int width) {
    Term result = null;
    if (a.op() == Op.EXTRACT) {
      result = terms.extract(a.operand(0), a.low() + low, width);
    } else if (a.op() == Op.CONCAT) {
      int split = a.operand(1).width();
      if (low >= split) {
        result = terms.extract(a.operand(0), low - split, width);
      } else if (low + width <= split) {
        result = terms.extract(a.operand(1), low, width);
      }
    } else if (a.op() == Op.ZEXT || a.op() == Op.SEXT) {
      Term inner = a.operand(0);
      if (low + width <= inner.width()) {
        result = terms.extract(inner, low, width);
      } else if (low == 0) {
        result = a.op() == Op.ZEXT ? terms.zext(inner, width) : terms.sext(inner, width);
      }
    }
    return result == null ? null : log.by(Simplification.EXTRACT_THROUGH, result);
  }

  private @Nullable Term concat(Term high, Term low) {
    int width = high.width() + low.width();
    if (high.isZero()) {
      return log.by(Simplification.JOIN_PARTS, terms.zext(low, width));
    }
    if (high.op() == Op.EXTRACT
        && low.op() == Op.EXTRACT
        && high.operand(0).equals(low.operand(0))
        && high.low() == low.low() + low.width()) {
      return log.by(Simplification.JOIN_PARTS, terms.extract(low.operand(0), low.low(), width));
    }
    return null;
  }

  private @Nullable Term extend(Op op, Term a, int width) {
    if (a.op() == op) {
      return log.by(Simplification.EXTEND_ONCE, terms.make(op, width, 0, a.operands()));
    }
    if (a.width() == 1) {
      Term set = terms.constant(width, op == Op.ZEXT ? 1 : -1);
      return log.by(Simplification.ONE_BIT, terms.ite(a, set, terms.constant(width, 0)));
    }
    if (op == Op.SEXT && a.known().zeros().testBit(a.width() - 1)) {
      return log.by(Simplification.NOT_NEGATIVE, terms.zext(a, width));
    }
    return null;
  }
}
