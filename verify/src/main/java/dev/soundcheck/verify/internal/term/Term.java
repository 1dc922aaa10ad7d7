package dev.soundcheck.verify.internal.term;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A node of a bit-vector DAG. Terms come from {@link Terms}, which makes each only once, so equal
 * terms are the same object. Terms from different factories must not be mixed.
 */
public final class Term {
  /** Orders terms by age, so operands come before their users. */
  public static final Comparator<Term> BY_ID = (a, b) -> Integer.compare(a.id, b.id);

  private final int id;
  private final Op op;
  private final int width;
  private final int low;
  private final List<Term> operands;
  private final String name;
  private final TermBits known;

  Term(int id, Op op, int width, int low, List<Term> operands, String name, TermBits known) {
    this.id = id;
    this.op = op;
    this.width = width;
    this.low = low;
    this.operands = operands;
    this.name = name;
    this.known = known;
  }

  /** Returns a number that no other term of the factory has, above those of the operands. */
  public int id() {
    return id;
  }

  public Op op() {
    return op;
  }

  public int width() {
    return width;
  }

  /**
   * Returns the operator's index: the lowest bit that an extract takes, the {@link FloatSort}s of a
   * floating-point operator, the name of an uninterpreted function, or the exponent bits of a
   * variable that holds a float.
   */
  public int low() {
    return low;
  }

  public List<Term> operands() {
    return operands;
  }

  public Term operand(int index) {
    return operands.get(index);
  }

  /** Returns a variable's name, which is for people and need not be unique. */
  public String name() {
    return name;
  }

  /** Returns a constant's bits as an unsigned number; of another term, the bits known to be set. */
  public BigInteger value() {
    return known.ones();
  }

  /** Returns the bits that have one value whatever the variables are. */
  public TermBits known() {
    return known;
  }

  public boolean isConstant() {
    return op == Op.CONSTANT;
  }

  /** Returns whether this is the constant with no bit set, which for a condition is false. */
  public boolean isZero() {
    return isConstant() && value().signum() == 0;
  }

  /** Returns whether this is the constant with every bit set, which for a condition is true. */
  public boolean isOnes() {
    return isConstant() && known.zeros().signum() == 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  /** Depends only on the order of making, so hash tables of terms iterate alike on every run. */
  @Override
  public int hashCode() {
    return id;
  }

  @Override
  public String toString() {
    return text(8);
  }

  private String text(int depth) {
    if (operands.isEmpty()) {
      return isConstant() ? Bits.signed(value(), width) + ":" + width : name;
    }
    if (depth == 0) {
      return "#" + id;
    }
    String head =
        op.name().toLowerCase(Locale.ROOT) + (op == Op.EXTRACT ? "@" + low + ":" + width : "");
    return operands.stream()
        .map(t -> t.text(depth - 1))
        .collect(Collectors.joining(" ", "(" + head + " ", ")"));
  }
}
