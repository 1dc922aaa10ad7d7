package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Predicate;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.math.BigInteger;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Bottom-up enumeration of atoms by cost, pruned by observational equivalence: of the atoms that
 * agree on all examples, only the cheapest is kept.
 */
final class Atoms {
  private static final int MAX_ROWS = 60_000;
  private static final List<Predicate> UNARY_PREDICATES =
      List.of(Predicate.SIGN_BIT, Predicate.POWER_OF_2, Predicate.POWER_OF_2_OR_ZERO);
  private static final List<Predicate> OVERFLOW_PREDICATES =
      Arrays.stream(Predicate.values())
          .filter(p -> p.arity() == 2 && p != Predicate.MASKED_ZERO && !p.isOfFloats())
          .toList();

  /** An atom, and the set of examples at which it is true. */
  record Row(Atom atom, int cost, BitSet holds) {}

  private record Column(Quantity quantity, LongBuffer values) {}

  private final List<Example> examples;
  private final Map<BitSet, Row> rows = new LinkedHashMap<>();
  private final List<Column> columns = new ArrayList<>();
  private final IdentityHashMap<Quantity, BigInteger[]> values = new IdentityHashMap<>();

  private Atoms(List<Example> examples) {
    this.examples = examples;
  }

  static List<Row> list(
      Vocabulary vocabulary, List<Example> examples, int mostCost, Deadline deadline) {
    Atoms atoms = new Atoms(examples);
    Set<List<Object>> seen = new HashSet<>();
    for (Quantity quantity : vocabulary.quantities()) {
      if (quantity.cost() + 2 <= mostCost && !deadline.hasPassed()) {
        LongBuffer values =
            LongBuffer.wrap(examples.stream().mapToLong(quantity::aligned).toArray());
        boolean isNew = seen.add(List.of(quantity.type(), values));
        if (isNew || quantity.cost() == 1) {
          atoms.columns.add(new Column(quantity, values));
        }
      }
    }
    for (int cost = 2; cost <= mostCost && !deadline.hasPassed(); cost++) {
      atoms.tests(cost);
      atoms.comparisons(cost);
      atoms.subsets(cost);
    }
    vocabulary.inputs().forEach(input -> atoms.analyses(input, vocabulary.inputs()));
    return List.copyOf(atoms.rows.values());
  }

  private void comparisons(int cost) {
    // Of two atoms that agree the first is kept, and a comparison with a width reads best.
    comparisons(cost, Atoms::isWidth);
    comparisons(cost, quantity -> !isWidth(quantity));
  }

  private static boolean isWidth(Quantity quantity) {
    return quantity.expr() instanceof Expr.Call call && call.function() == Builtin.WIDTH;
  }

  private void comparisons(int cost, java.util.function.Predicate<Quantity> isCheaperSide) {
    for (int i = 0; i < columns.size() && rows.size() < MAX_ROWS; i++) {
      Quantity first = columns.get(i).quantity();
      for (int j = 0; j < i; j++) {
        Quantity second = columns.get(j).quantity();
        if (first.cost() + second.cost() + 1 > cost) {
          break;
        }
        if (first.type() == second.type()
            && first.cost() + second.cost() + 1 == cost
            && isCheaperSide.test(second)) {
          boolean swap = second.fixesType() && (!first.fixesType() || first.cost() <= 2);
          compare(columns.get(swap ? j : i), columns.get(swap ? i : j));
        }
      }
    }
  }

  /** Adds {@code (a & b) == b}, at a discount for the repeated b. */
  private void subsets(int cost) {
    List<Quantity> masks =
        columns.stream().map(Column::quantity).filter(q -> q.fixesType() && q.cost() <= 2).toList();
    for (Quantity a : masks) {
      for (Quantity b : masks) {
        if (a.type() == b.type()
            && a.cost() + b.cost() + 3 == cost
            && Math.min(a.cost(), b.cost()) == 1) {
          Quantity both = a.apply(Builtin.AND, b).withCost(a.cost() + 2);
          add(
              new Atom.Compare(Comparison.NE, both, b),
              not(add(new Atom.Compare(Comparison.EQ, both, b))));
        }
      }
    }
  }

  private void compare(Column left, Column right) {
    // Without a symbolic constant both sides default to i64, where only bit counts keep the values
    // computed here.
    boolean fixesType = left.quantity().fixesType() || right.quantity().fixesType();
    if (!fixesType && !(isCount(left.quantity()) && isCount(right.quantity()))) {
      return;
    }
    long[] lefts = left.values().array();
    long[] rights = right.values().array();
    int words = (examples.size() + 63) / 64;
    long[][] less = new long[4][words];
    for (int i = 0; i < examples.size(); i++) {
      long a = lefts[i];
      long b = rights[i];
      long signsDiffer = (a ^ b) >>> 63;
      long below = a < b ? 1 : 0;
      long above = a > b ? 1 : 0;
      less[0][i >> 6] |= (below | above) << i;
      less[1][i >> 6] |= (below ^ signsDiffer) << i;
      less[2][i >> 6] |= below << i;
    }
    for (int word = 0; word < words; word++) {
      less[3][word] = less[0][word] & ~less[2][word];
    }
    BitSet differ = BitSet.valueOf(less[0]);
    BitSet unsignedAbove = (BitSet) differ.clone();
    unsignedAbove.andNot(BitSet.valueOf(less[1]));
    both(Comparison.NE, left, right, differ);
    if (fixesType) {
      both(Comparison.SLT, left, right, BitSet.valueOf(less[2]));
      both(Comparison.SGT, left, right, BitSet.valueOf(less[3]));
    }
    both(Comparison.ULT, left, right, BitSet.valueOf(less[1]));
    both(Comparison.UGT, left, right, unsignedAbove);
  }

  private void both(Comparison comparison, Column left, Column right, BitSet holds) {
    add(new Atom.Compare(comparison, left.quantity(), right.quantity()), holds);
    add(new Atom.Compare(comparison.inverse(), left.quantity(), right.quantity()), not(holds));
  }

  private void tests(int cost) {
    List<Quantity> fixesType =
        columns.stream().map(Column::quantity).filter(Quantity::fixesType).toList();
    for (Quantity first : fixesType) {
      for (Predicate predicate : UNARY_PREDICATES) {
        test(predicate, List.of(first), cost);
      }
      if (first.cost() == 1) {
        test(Predicate.SHIFTED_MASK, List.of(first), cost);
      }
      for (Quantity second : first.cost() == 1 ? fixesType : List.<Quantity>of()) {
        if (second.type() == first.type() && second.cost() <= 2 && !second.equals(first)) {
          OVERFLOW_PREDICATES.forEach(predicate -> test(predicate, List.of(first, second), cost));
        }
      }
    }
  }

  private void test(Predicate predicate, List<Quantity> arguments, int cost) {
    Atom atom = new Atom.Test(predicate, arguments, false);
    if (atom.cost() == cost) {
      BitSet holds = add(atom);
      add(new Atom.Test(predicate, arguments, true), not(holds));
    }
  }

  /**
   * Adds atoms that query analyses. They are never negated, as a negative answer implies nothing.
   */
  private void analyses(Quantity input, List<Quantity> inputs) {
    add(new Atom.Test(Predicate.POWER_OF_2, List.of(input), false));
    add(new Atom.Test(Predicate.POWER_OF_2_OR_ZERO, List.of(input), false));
    Quantity zeros = input.apply(Builtin.KNOWN_ZEROS);
    Quantity none = Quantity.literal(input.type(), 0);
    add(new Atom.Compare(Comparison.NE, input.apply(Builtin.KNOWN_ONES), none));
    add(new Atom.Compare(Comparison.NE, zeros, none));
    for (Column column : columns) {
      Quantity constant = column.quantity();
      if (constant.type() == input.type() && constant.cost() <= 3) {
        add(new Atom.Test(Predicate.MASKED_ZERO, List.of(input, constant), false));
      }
      if (constant.type() == input.type() && constant.cost() == 1) {
        overflows(input, constant);
        overflows(constant, input);
      }
    }
    for (Quantity other : inputs) {
      if (other.type() == input.type()) {
        overflows(input, other);
        Quantity either = zeros.apply(Builtin.OR, other.apply(Builtin.KNOWN_ZEROS)).withCost(3);
        add(new Atom.Compare(Comparison.EQ, either, Quantity.literal(input.type(), -1)));
      }
    }
  }

  private void overflows(Quantity first, Quantity second) {
    OVERFLOW_PREDICATES.forEach(
        predicate -> add(new Atom.Test(predicate, List.of(first, second), false)));
  }

  private BitSet add(Atom atom) {
    BitSet holds = new BitSet();
    for (int i = 0; i < examples.size(); i++) {
      int index = i;
      holds.set(i, atom.holds(examples.get(i), quantity -> valuesOf(quantity)[index]));
    }
    add(atom, holds);
    return holds;
  }

  private BigInteger[] valuesOf(Quantity quantity) {
    return values.computeIfAbsent(
        quantity, q -> examples.stream().map(q::unsigned).toArray(BigInteger[]::new));
  }

  private void add(Atom atom, BitSet holds) {
    rows.putIfAbsent(holds, new Row(atom, atom.cost(), holds));
  }

  private BitSet not(BitSet holds) {
    BitSet others = (BitSet) holds.clone();
    others.flip(0, examples.size());
    return others;
  }

  private static boolean isCount(Quantity quantity) {
    if (quantity.expr() instanceof Expr.Literal literal) {
      return literal.value().signum() >= 0;
    }
    return quantity.expr() instanceof Expr.Call call
        && switch (call.function()) {
          case LOG2, LEADING_ZEROS, TRAILING_ZEROS -> true;
          case WIDTH -> quantity.cost() == 1;
          default -> false;
        };
  }
}
