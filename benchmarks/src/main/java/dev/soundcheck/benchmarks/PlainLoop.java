package dev.soundcheck.benchmarks;

import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import java.util.List;

/**
 * The baseline for exhaustive evaluation: for each input in turn, a switch over each term. It is
 * flattened to arrays of machine words, so the comparison is not with boxing or with hash maps.
 */
final class PlainLoop {
  private final Op[] ops;
  private final int[] left;
  private final int[] right;
  private final long[] masks;

  /** A constant's value, or the position of a variable's bits in the number of the input. */
  private final long[] immediates;

  private int bits;

  PlainLoop(Term condition) {
    List<Term> order = Dag.postOrder(condition);
    ops = new Op[order.size()];
    left = new int[ops.length];
    right = new int[ops.length];
    masks = new long[ops.length];
    immediates = new long[ops.length];
    for (int i = 0; i < ops.length; i++) {
      Term term = order.get(i);
      ops[i] = term.op();
      masks[i] = -1L >>> -term.width();
      if (term.isConstant()) {
        immediates[i] = term.value().longValue();
      } else if (term.op() == Op.VARIABLE) {
        immediates[i] = bits;
        bits += term.width();
      } else {
        left[i] = order.indexOf(term.operand(0));
        right[i] = order.indexOf(term.operand(term.operands().size() - 1));
      }
    }
  }

  /** Returns whether the condition holds for some input in one of {@code parts} shares. */
  boolean search(int part, int parts) {
    long[] values = new long[ops.length];
    for (long input = part; input < 1L << bits; input += parts) {
      for (int i = 0; i < ops.length; i++) {
        values[i] = apply(i, input, values[left[i]], values[right[i]]) & masks[i];
      }
      if (values[ops.length - 1] != 0) {
        return true;
      }
    }
    return false;
  }

  private long apply(int i, long input, long a, long b) {
    return switch (ops[i]) {
      case CONSTANT -> immediates[i];
      case VARIABLE -> input >>> immediates[i];
      case NOT -> ~a;
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case EQ -> a == b ? 1 : 0;
      case ULT -> Long.compareUnsigned(a, b) < 0 ? 1 : 0;
      default -> throw new IllegalArgumentException("the baseline has no " + ops[i]);
    };
  }
}
