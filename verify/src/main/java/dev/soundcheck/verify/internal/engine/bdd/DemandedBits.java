package dev.soundcheck.verify.internal.engine.bdd;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds how many low bits of each term a formula can depend on. The low bits of a product have
 * small BDDs, however wide the product is.
 */
final class DemandedBits {
  private final Map<Term, Integer> counts = new HashMap<>();

  /** A term with no user among these is needed whole, as is every term of one bit. */
  DemandedBits(List<Term> postOrder) {
    for (int i = postOrder.size() - 1; i >= 0; i--) {
      Term user = postOrder.get(i);
      for (Term operand : user.operands()) {
        counts.merge(operand, ofOperand(user, operand), Math::max);
      }
    }
  }

  /** Returns a count of low bits, from 1 to the width, above which the term may be anything. */
  int of(Term term) {
    return Math.max(1, Math.min(term.width(), counts.getOrDefault(term, term.width())));
  }

  private int ofOperand(Term user, Term operand) {
    int wanted = of(user);
    Term last = user.operand(user.operands().size() - 1);
    boolean byConstant = last.isConstant() && !operand.equals(last);
    int by = Bits.amount(last.value(), user.width());
    return switch (user.op()) {
      case NOT, OR, XOR, ADD, SUB, MUL, ITE, ZEXT, SEXT -> wanted;
      case AND -> byConstant ? Math.min(wanted, last.value().bitLength()) : wanted;
      case SHL -> byConstant ? wanted - by : operand.width();
      case LSHR, ASHR -> byConstant ? wanted + by : operand.width();
      case EXTRACT -> user.low() + wanted;
      default -> operand.width();
    };
  }
}
