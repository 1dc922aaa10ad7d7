package dev.soundcheck.verify.internal.term;

import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes terms, each only once, and simplifies them as it goes. It serves one thread. */
public final class Terms {
  private final TermTable table;
  private final @Nullable Simplifier simplifier;
  private final Set<Term> addresses = new HashSet<>();
  private final Map<FloatSort, FloatTerms> floats = new HashMap<>();

  /** Makes a factory that simplifies. */
  public Terms() {
    this(rule -> {});
  }

  /** Makes a factory that simplifies, and tells {@code listener} of each rule that it applies. */
  public Terms(Consumer<Simplification> listener) {
    table = new TermTable();
    simplifier = new Simplifier(this, table, listener);
  }

  private Terms(TermTable table) {
    this.table = table;
    this.simplifier = null;
  }

  /** Returns a view that makes exactly the terms asked for. They may be mixed with this one's. */
  public Terms verbatim() {
    return new Terms(table);
  }

  /**
   * Makes this factory ask {@code isLate} after every few thousand new terms, and throw {@link
   * Abandoned} if it is. The terms made so far stay valid.
   */
  public Terms until(BooleanSupplier isLate) {
    table.until(isLate);
    return this;
  }

  /** Returns how many terms have been made. */
  public int size() {
    return table.size();
  }

  /** Returns a new variable. */
  public Term variable(String name, int width) {
    return table.variable(name, width, 0);
  }

  /** Returns a new variable that holds a float. Only sampling heeds the format. */
  public Term variable(String name, FloatSort sort) {
    return table.variable(name, sort.width(), sort.exponentBits());
  }

  /** Returns the operations on floats of one format. */
  public FloatTerms floats(FloatSort sort) {
    return floats.computeIfAbsent(sort, unused -> new FloatTerms(this, sort));
  }

  /** Returns whether any operation on floats has been made. */
  public boolean hasFloats() {
    return !floats.isEmpty();
  }

  /** Returns a new variable that is part of an address. Only the choice of an engine heeds that. */
  public Term address(String name, int width) {
    Term variable = variable(name, width);
    addresses.add(variable);
    return variable;
  }

  /** Returns whether a term depends on an {@link #address}. */
  public boolean hasAddresses(Term term) {
    return !addresses.isEmpty() && Dag.variables(term).stream().anyMatch(addresses::contains);
  }

  /** Applies the uninterpreted function that has this number and these widths. */
  public Term uninterpreted(int function, int width, List<Term> operands) {
    return make(Op.UNINTERPRETED, width, function, List.copyOf(operands));
  }

  /** Returns {@code value} wrapped to {@code width} bits. */
  public Term constant(int width, BigInteger value) {
    return table.constant(width, Bits.wrap(value, width));
  }

  /** Returns {@code value} wrapped to {@code width} bits. */
  public Term constant(int width, long value) {
    return constant(width, BigInteger.valueOf(value));
  }

  public Term bool(boolean value) {
    return table.bool(value);
  }

  public Term not(Term a) {
    return unary(Op.NOT, a);
  }

  public Term and(Term a, Term b) {
    return binary(Op.AND, a, b);
  }

  public Term or(Term a, Term b) {
    return binary(Op.OR, a, b);
  }

  public Term xor(Term a, Term b) {
    return binary(Op.XOR, a, b);
  }

  public Term implies(Term a, Term b) {
    return or(not(a), b);
  }

  /** Returns the conjunction of conditions. */
  public Term all(Collection<Term> conditions) {
    Term result = bool(true);
    for (Term condition : conditions) {
      result = and(result, condition);
    }
    return result;
  }

  /** Returns the disjunction of conditions. */
  public Term any(Collection<Term> conditions) {
    Term result = bool(false);
    for (Term condition : conditions) {
      result = or(result, condition);
    }
    return result;
  }

  public Term add(Term a, Term b) {
    return binary(Op.ADD, a, b);
  }

  public Term sub(Term a, Term b) {
    return binary(Op.SUB, a, b);
  }

  public Term neg(Term a) {
    return sub(constant(a.width(), 0), a);
  }

  public Term mul(Term a, Term b) {
    return binary(Op.MUL, a, b);
  }

  public Term eq(Term a, Term b) {
    return binary(Op.EQ, a, b);
  }

  public Term ne(Term a, Term b) {
    return not(eq(a, b));
  }

  /** Returns whether {@code a} is {@code value} wrapped to its width. */
  public Term is(Term a, long value) {
    return eq(a, constant(a.width(), value));
  }

  public Term ult(Term a, Term b) {
    return binary(Op.ULT, a, b);
  }

  public Term ule(Term a, Term b) {
    return not(ult(b, a));
  }

  public Term slt(Term a, Term b) {
    return binary(Op.SLT, a, b);
  }

  public Term sle(Term a, Term b) {
    return not(slt(b, a));
  }

  public Term isNegative(Term a) {
    return slt(a, constant(a.width(), 0));
  }

  public Term ite(Term condition, Term a, Term b) {
    require(condition.width() == 1 && a.width() == b.width(), Op.ITE);
    return make(Op.ITE, a.width(), 0, List.of(condition, a, b));
  }

  /** Returns {@code width} bits of {@code a}, from bit {@code low} up. */
  public Term extract(Term a, int low, int width) {
    require(low >= 0 && width > 0 && low + width <= a.width(), Op.EXTRACT);
    return width == a.width() ? a : make(Op.EXTRACT, width, low, List.of(a));
  }

  public Term concat(Term high, Term low) {
    return make(Op.CONCAT, high.width() + low.width(), 0, List.of(high, low));
  }

  /** Returns {@code a} at {@code width} bits: extended with zeros, or truncated. */
  public Term zext(Term a, int width) {
    return width <= a.width() ? extract(a, 0, width) : make(Op.ZEXT, width, 0, List.of(a));
  }

  /** Returns {@code a} at {@code width} bits: extended with its sign, or truncated. */
  public Term sext(Term a, int width) {
    return width <= a.width() ? extract(a, 0, width) : make(Op.SEXT, width, 0, List.of(a));
  }

  /** Applies {@code NOT} or a bit count. */
  public Term unary(Op op, Term a) {
    require(op == Op.NOT || op == Op.CTPOP || op == Op.CTLZ || op == Op.CTTZ, op);
    return make(op, a.width(), 0, List.of(a));
  }

  /** Applies an operator of two operands of one width. */
  public Term binary(Op op, Term a, Term b) {
    require(a.width() == b.width(), op);
    int width =
        switch (op) {
          case EQ, ULT, SLT, UMUL_OVERFLOW, SMUL_OVERFLOW -> 1;
          case AND, OR, XOR, ADD, SUB, MUL, UDIV, UREM, SDIV, SREM, SHL, LSHR, ASHR -> a.width();
          default -> throw new IllegalArgumentException(op + " is not binary");
        };
    return make(op, width, 0, List.of(a, b));
  }

  /** Returns {@code term}'s operator applied to other operands of the same widths. */
  public Term rebuild(Term term, List<Term> operands) {
    return operands.isEmpty()
        ? term
        : make(term.op(), term.width(), term.low(), List.copyOf(operands));
  }

  /** Returns {@code root} with each key replaced by its value, all at once. */
  public Term substitute(Term root, Map<Term, Term> replacements) {
    return new Substitution(this, replacements).apply(root);
  }

  /** Returns {@code root} made again from its leaves, so that this factory's rules apply to it. */
  public Term simplify(Term root) {
    Map<Term, Term> done = new HashMap<>();
    for (Term term : Dag.postOrder(root)) {
      done.put(term, rebuild(term, term.operands().stream().map(done::get).toList()));
    }
    return Objects.requireNonNull(done.get(root));
  }

  Term make(Op op, int width, int low, List<Term> operands) {
    return simplifier == null
        ? table.node(new TermRequest(op, width, low, operands))
        : simplifier.make(op, width, low, operands);
  }

  private static void require(boolean wellFormed, Op op) {
    if (!wellFormed) {
      throw new IllegalArgumentException("the operands do not fit " + op);
    }
  }
}
