package dev.soundcheck.verify.internal.term;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Seeded terms over a few variables, with the repeats and edge constants that rules look for. */
public final class RandomTerms {
  private static final List<Op> OPS =
      Arrays.stream(Op.values())
          .filter(op -> op.isBitVector() && op != Op.CONSTANT && op != Op.VARIABLE)
          .toList();
  private static final List<Op> ARITHMETIC =
      List.of(
          Op.ADD, Op.ADD, Op.SUB, Op.MUL, Op.MUL, Op.AND, Op.SHL, Op.LSHR, Op.ASHR, Op.UDIV,
          Op.UREM, Op.SDIV, Op.SREM);

  private final Terms terms;
  private final Random random;
  private final int width;
  private final List<Term> pool = new ArrayList<>();

  public RandomTerms(Terms terms, long seed, int width, int variables) {
    this.terms = terms;
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.width = width;
    for (int i = 0; i < variables; i++) {
      pool.add(terms.variable("x" + i, width));
    }
  }

  /** Returns a term of the generator's width, after {@code size} more operators. */
  public Term next(int size) {
    for (int i = 0; i < size; i++) {
      Term term = apply(OPS.get(random.nextInt(OPS.size())));
      pool.add(random.nextBoolean() ? terms.zext(term, width) : terms.sext(term, width));
    }
    return pool.get(pool.size() - 1);
  }

  public List<Term> variables() {
    return Dag.variables(pool);
  }

  /** Adds a product of the two latest terms. */
  public void nextProduct() {
    pool.add(terms.mul(pool.get(pool.size() - 1), pool.get(pool.size() - 2)));
  }

  /** Adds a sum, a product, or a mask, shift or division by a constant, and returns it. */
  public Term nextArithmetic() {
    Op op = ARITHMETIC.get(random.nextInt(ARITHMETIC.size()));
    BigInteger constant = op.isShift() ? BigInteger.valueOf(random.nextInt(width)) : edge();
    Term term =
        op == Op.ADD || op == Op.SUB || (op == Op.MUL && random.nextBoolean())
            ? apply(op)
            : terms.binary(op, pick(), terms.constant(width, constant));
    pool.add(term);
    return term;
  }

  public Term apply(Op op) {
    int part = 1 + random.nextInt(width);
    return switch (op) {
      case NOT, CTPOP, CTLZ, CTTZ -> terms.unary(op, pick());
      case ITE -> terms.ite(terms.extract(pick(), part - 1, 1), pick(), pick());
      case EXTRACT -> terms.extract(pick(), random.nextInt(width - part + 1), part);
      case CONCAT ->
          terms.concat(
              terms.extract(pick(), width - part, part),
              terms.extract(pick(), 0, Math.max(1, width - part)));
      case ZEXT -> terms.zext(terms.extract(pick(), 0, part), width);
      case SEXT -> terms.sext(terms.extract(pick(), 0, part), width);
      default -> terms.binary(op, pick(), pick());
    };
  }

  public BigInteger edge() {
    BigInteger near = BigInteger.valueOf(random.nextInt(3) - 1);
    BigInteger value =
        switch (random.nextInt(5)) {
          case 0 -> near;
          case 1 -> Bits.signBit(width).add(near);
          case 2 -> BigInteger.ONE.shiftLeft(random.nextInt(width)).add(near);
          case 3 -> BigInteger.valueOf(random.nextInt(width + 2));
          default -> new BigInteger(width, random);
        };
    return Bits.wrap(value, width);
  }

  private Term pick() {
    if (random.nextInt(4) == 0) {
      return terms.constant(width, edge());
    }
    return pool.get(
        pool.size()
            - 1
            - random.nextInt(random.nextBoolean() ? pool.size() : Math.min(2, pool.size())));
  }
}
