package dev.soundcheck.verify.internal.engine.bdd;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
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
 * goes through, so that bits which meet in an operator are close. Words that never meet, except
 * through the logic above their comparisons, are kept apart, with those that decide a choice before
 * its arms.
 */
final class VariableOrder {
  /** The gap between the offsets of words that never meet. */
  private static final long APART = 1L << 32;

  private static final long FLAG = 1L << 62;
  private static final long AMOUNT = 1L << 61;

  private record Link(Term term, long offset) {}

  private record Bit(Term variable, int index, long weight) {}

  private final Map<Term, int[]> levels = new LinkedHashMap<>();

  VariableOrder(List<Term> postOrder) {
    Map<Term, Long> offsets = offsets(postOrder);
    Set<Term> amounts = shiftAmounts(postOrder);
    List<Bit> bits = new ArrayList<>();
    for (Term term : postOrder) {
      if (term.op() == Op.VARIABLE) {
        levels.put(term, new int[term.width()]);
        for (int i = 0; i < term.width(); i++) {
          long offset = amounts.contains(term) ? AMOUNT : offsets.getOrDefault(term, 0L);
          bits.add(new Bit(term, i, term.width() == 1 ? FLAG : offset + i));
        }
      }
    }
    bits.sort((a, b) -> Long.compare(b.weight(), a.weight()));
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

  /**
   * Spreads offsets along the links between words, in either direction; the first to arrive wins.
   */
  private static Map<Term, Long> offsets(List<Term> postOrder) {
    Map<Term, List<Link>> links = new HashMap<>();
    for (Term term : postOrder) {
      if (term.width() > 1) {
        int moved = term.op().isShift() ? 1 : term.operands().size();
        for (int position = 0; position < moved; position++) {
          link(links, term, term.operand(position), position == 0 ? movement(term) : 0);
        }
      } else if (term.operands().size() == 2) {
        link(links, term.operand(0), term.operand(1), 0);
      }
    }
    Map<Term, Long> offsets = new HashMap<>();
    for (int i = postOrder.size() - 1; i >= 0; i--) {
      Deque<Link> work =
          new ArrayDeque<>(List.of(new Link(postOrder.get(i), APART * (postOrder.size() - i))));
      while (!work.isEmpty()) {
        Link at = work.poll();
        if (offsets.putIfAbsent(at.term(), at.offset()) == null) {
          for (Link next : links.getOrDefault(at.term(), List.of())) {
            // Words that line up as they are take precedence.
            Link moved = new Link(next.term(), at.offset() + next.offset());
            if (next.offset() == 0) {
              work.addFirst(moved);
            } else {
              work.addLast(moved);
            }
          }
        }
      }
    }
    return offsets;
  }

  private static void link(Map<Term, List<Link>> links, Term from, Term to, int offset) {
    if (!from.isConstant() && !to.isConstant() && to.width() > 1) {
      links.computeIfAbsent(from, unused -> new ArrayList<>()).add(new Link(to, offset));
      links.computeIfAbsent(to, unused -> new ArrayList<>()).add(new Link(from, -offset));
    }
  }

  /** Returns how far up the first operand's bits go. */
  private static int movement(Term term) {
    if (term.op().isShift() && term.operand(1).isConstant()) {
      int by = Bits.amount(term.operand(1).value(), term.width());
      return term.op() == Op.SHL ? by : -by;
    }
    return term.op() == Op.CONCAT ? term.operand(1).width() : -term.low();
  }

  private static Set<Term> shiftAmounts(List<Term> postOrder) {
    List<Term> roots = new ArrayList<>();
    for (Term term : postOrder) {
      if (term.op().isShift()) {
        roots.add(term.operand(1));
      }
    }
    // A count of bits depends on all of its operand, which is then no better at the top.
    return new HashSet<>(
        Dag.postOrder(
            roots,
            t -> t.op() == Op.CTLZ || t.op() == Op.CTTZ || t.op() == Op.CTPOP || t.width() == 1));
  }
}
