package dev.soundcheck.verify.internal.term;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Holds one copy of each term. */
final class TermTable {
  private static final int NODES_PER_CHECK = 1 << 11;

  private final Map<TermRequest, Term> nodes = new HashMap<>();
  private final Map<BigInteger, Term> constants = new HashMap<>();
  private final List<Term> bools;
  private int size;
  private BooleanSupplier late = () -> false;

  TermTable() {
    bools = List.of(constant(1, BigInteger.ZERO), constant(1, BigInteger.ONE));
  }

  void until(BooleanSupplier isLate) {
    late = isLate;
  }

  int size() {
    return size;
  }

  Term bool(boolean value) {
    return bools.get(value ? 1 : 0);
  }

  Term variable(String name, int width, int exponentBits) {
    return new Term(size++, Op.VARIABLE, width, exponentBits, List.of(), name, TermBits.NOTHING);
  }

  Term constant(int width, BigInteger bits) {
    // A one above the bits tells the widths apart.
    BigInteger key = bits.setBit(width);
    Term term = constants.get(key);
    if (term == null) {
      term = new Term(size++, Op.CONSTANT, width, 0, List.of(), "", TermBits.exactly(bits, width));
      constants.put(key, term);
    }
    return term;
  }

  Term node(TermRequest node) {
    Term term = nodes.get(node);
    if (term == null) {
      TermBits known = TermBits.of(node.op(), node.width(), node.low(), node.operands());
      term = new Term(size++, node.op(), node.width(), node.low(), node.operands(), "", known);
      nodes.put(node, term);
      if (nodes.size() % NODES_PER_CHECK == 0 && late.getAsBoolean()) {
        throw new Abandoned();
      }
    }
    return term;
  }
}
