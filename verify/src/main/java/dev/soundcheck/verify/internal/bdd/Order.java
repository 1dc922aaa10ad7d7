package dev.soundcheck.verify.internal.bdd;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Orders the bits of a condition's variables. Only the size of the diagrams depends on this.
 *
 * <p>Flags and shift amounts come first, since they select among cases. The other bits are
 * interleaved from the most significant down, each variable moved by the constant shifts that it
 * goes through, so that bits which meet in an operator are close.
 */
final class Order {
  private record Bit(Term variable, int index, int weight) {}

  private final Map<Term, int[]> levels = new LinkedHashMap<>();

  Order(List<Term> postOrder) {
    Map<Term, Integer> offsets = offsets(postOrder);
    Map<Term, Integer> amounts = shiftAmounts(postOrder);
    List<Bit> bits = new ArrayList<>();
    for (Term term : postOrder) {
      if (term.op() == Op.VARIABLE) {
        levels.put(term, new int[term.width()]);
        int selecting = term.width() == 1 ? 1 : amounts.getOrDefault(term, 0);
        // The high bits of an amount go first too: they are nearly always all clear.
        for (int i = 0; i < term.width(); i++) {
          int weight =
              term.width() == 1
                  ? 1 << 29
                  : selecting > 0 ? (1 << 28) + i : i + offsets.getOrDefault(term, 0);
          bits.add(new Bit(term, i, weight));
        }
      }
    }
    bits.sort((a, b) -> Integer.compare(b.weight(), a.weight()));
    for (int level = 0; level < bits.size(); level++) {
      of(bits.get(level).variable())[bits.get(level).index()] = level;
    }
  }

  Set<Term> variables() {
    return levels.keySet();
  }

  /** Returns the level of each bit of {@code variable}. */
  int[] of(Term variable) {
    return Objects.requireNonNull(levels.get(variable));
  }

  private static Map<Term, Integer> offsets(List<Term> postOrder) {
    Map<Term, Integer> offsets = new HashMap<>();
    for (int i = postOrder.size() - 1; i >= 0; i--) {
      Term term = postOrder.get(i);
      int offset = term.width() == 1 ? 0 : offsets.getOrDefault(term, 0);
      for (int position = 0; position < term.operands().size(); position++) {
        // A comparison with a constant says nothing of where the other operand lines up.
        boolean idle = term.width() == 1 && term.operands().stream().anyMatch(Term::isConstant);
        if (!idle) {
          offsets.putIfAbsent(
              term.operand(position), offset + (position == 0 ? movement(term) : 0));
        }
      }
    }
    return offsets;
  }

  /** Returns how far up the first operand's bits go. */
  private static int movement(Term term) {
    if (term.op().isShift() && term.operand(1).isConstant()) {
      int by = Bits.amount(term.operand(1).value(), term.width());
      return term.op() == Op.SHL ? by : -by;
    }
    return term.op() == Op.CONCAT ? term.operand(1).width() : -term.low();
  }

  private static Map<Term, Integer> shiftAmounts(List<Term> postOrder) {
    List<Term> roots = new ArrayList<>();
    for (Term term : postOrder) {
      if (term.op().isShift()) {
        roots.add(term.operand(1));
      }
    }
    Map<Term, Integer> amounts = new HashMap<>();
    // A count of bits depends on all of its operand, which is then no better at the top.
    for (Term term :
        Dag.postOrder(
            roots,
            t -> t.op() == Op.CTLZ || t.op() == Op.CTTZ || t.op() == Op.CTPOP || t.width() == 1)) {
      amounts.put(term, 1);
    }
    return amounts;
  }
}
