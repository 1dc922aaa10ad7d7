package dev.soundcheck.verify.internal.claim.rule.everywidth;

import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.ONES;
import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.ZERO;
import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.not;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton;
import java.math.BigInteger;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The operations on values whose result depends on the width. They are total, as in a constant
 * expression: a shift by the width or more shifts every bit out, and a zero divisor gives some
 * value.
 */
final class Words {
  /** Each position of a shift that is computed exactly costs a latch, and doubles the states. */
  private static final int LONGEST_EXACT_SHIFT = 8;

  /** The largest literal that is read as a number of positions. */
  private static final int MOST_POSITIONS = 256;

  private final StreamAutomaton streams;
  private final StreamRing ring;
  private final Widths widths;
  private final Set<Width> measured = new LinkedHashSet<>();

  Words(StreamAutomaton streams, StreamRing ring, Widths widths) {
    this.streams = streams;
    this.ring = ring;
    this.widths = widths;
  }

  /** Returns an arbitrary value, the same one for equal keys. */
  int arbitrary(Width width, Object... key) {
    return widths.isBit(width) ? streams.parameter(key) : streams.input(key);
  }

  /** Returns the result of a function that is not computed. Equal operands give equal results. */
  int uninterpreted(Object function, Width width, Integer... operands) {
    return streams.input("uninterpreted", function, width, List.of(operands));
  }

  /** Returns the width of a type as a number. Only comparisons and shifts know what number. */
  int measure(Width width) {
    measured.add(width);
    return streams.input("width", width);
  }

  int isZero(Width width, int a) {
    return widths.isBit(width)
        ? not(isNegative(width, a))
        : not(streams.ever(zeroExtend(width, a)));
  }

  int isEqual(Width width, int a, int b) {
    return isZero(width, streams.xor(a, b));
  }

  /** Returns the top bit as a condition. For i1 that is the value. */
  int isNegative(Width width, int a) {
    return streams.isCondition(a) ? a : streams.ever(streams.and(width.top(), a));
  }

  int zeroExtend(Width from, int a) {
    return streams.and(from.mask(), a);
  }

  int signExtend(Width from, int a) {
    return streams.ite(from.mask(), a, isNegative(from, a));
  }

  int abs(Width width, int a) {
    return streams.ite(isNegative(width, a), ring.subtract(ZERO, a), a);
  }

  /** Returns -1, 0 or 1, as {@code a} is less than, equal to or greater than {@code b}. */
  int threeWay(boolean signed, Width width, int a, int b) {
    return streams.or(
        isLess(signed, width, a, b), streams.and(isLess(signed, width, b, a), ring.literal(1)));
  }

  int compare(Comparison comparison, Width width, int a, int b) {
    return switch (comparison) {
      case EQ ->
          comparesWidth(width, false, a, b)
              ? not(streams.ever(streams.xor(below(width, a), below(width, b))))
              : isEqual(width, a, b);
      case ULT, SLT -> isLess(comparison.isSigned(), width, a, b);
      case UGT, SGT -> isLess(comparison.isSigned(), width, b, a);
      case NE, UGE, SGE, ULE, SLE -> not(compare(comparison.inverse(), width, a, b));
    };
  }

  /** Where the top bits differ they decide, and otherwise the borrow from the lower bits does. */
  int isLess(boolean signed, Width width, int a, int b) {
    if (comparesWidth(width, signed, a, b)) {
      return streams.ever(streams.and(not(below(width, a)), below(width, b)));
    }
    return isNegative(width, streams.ite(streams.xor(a, b), signed ? a : b, ring.borrow(a, b)));
  }

  /**
   * Returns whether a comparison with a width can be made on numbers in unary. A signed one can if
   * both sides are known counts in 64 bits, and so not negative.
   */
  private boolean comparesWidth(Width width, boolean signed, int a, int b) {
    return (belowWidth(width, a).isPresent() || belowWidth(width, b).isPresent())
        && (!signed || (widths.isDefaulted(width) && isCount(width, a) && isCount(width, b)));
  }

  private boolean isCount(Width width, int a) {
    return belowWidth(width, a).isPresent() || smallLiteral(width, a).isPresent();
  }

  /** Applies an opcode of two operands and one result, all of one type. */
  int binary(Opcode opcode, Width width, int a, int b) {
    return switch (opcode) {
      case AND -> streams.and(a, b);
      case OR -> streams.or(a, b);
      case XOR -> streams.xor(a, b);
      case ADD -> ring.add(a, b);
      case SUB -> ring.subtract(a, b);
      case MUL -> ring.multiply(a, b);
      case SHL -> shiftLeft(width, a, b);
      case LSHR, ASHR -> shiftRight(opcode == Opcode.ASHR, width, a, b);
      case SMIN, UMIN -> streams.ite(isLess(opcode == Opcode.SMIN, width, a, b), a, b);
      case SMAX, UMAX -> streams.ite(isLess(opcode == Opcode.SMAX, width, a, b), b, a);
      case UADD_SAT, SADD_SAT -> saturate(Opcode.ADD, opcode == Opcode.SADD_SAT, width, a, b);
      case USUB_SAT, SSUB_SAT -> saturate(Opcode.SUB, opcode == Opcode.SSUB_SAT, width, a, b);
      case USHL_SAT, SSHL_SAT -> saturate(Opcode.SHL, opcode == Opcode.SSHL_SAT, width, a, b);
      case UDIV, SDIV, UREM, SREM, CLMUL -> uninterpreted(opcode, width, a, b);
      default -> throw new OutsideFragment();
    };
  }

  /** Returns whether an add, sub, mul or shl loses information. */
  int overflows(Opcode opcode, boolean signed, Width width, int a, int b) {
    return switch (opcode) {
      case ADD -> carriesOut(signed, width, a, b);
      // ~(a - b) is ~a + b, and the complement maps the range of either kind onto itself.
      case SUB -> carriesOut(signed, width, not(a), b);
      case MUL -> streams.parameter("overflow", signed, width, Math.min(a, b), Math.max(a, b));
      case SHL -> not(isEqual(width, shiftRight(signed, width, shiftLeft(width, a, b), b), a));
      default -> throw new OutsideFragment();
    };
  }

  /** An unsigned sum overflows if the top carries out; a signed one, if that differs from in. */
  private int carriesOut(boolean signed, Width width, int a, int b) {
    int in = ring.carry(a, b);
    int out = streams.ite(streams.xor(a, b), in, a);
    return isNegative(width, signed ? streams.xor(in, out) : out);
  }

  /** A signed result overflows on the side of its first operand. */
  private int saturate(Opcode opcode, boolean signed, Width width, int a, int b) {
    int limit =
        signed
            ? streams.same(isNegative(width, a), width.top())
            : opcode == Opcode.SUB ? ZERO : ONES;
    return streams.ite(overflows(opcode, signed, width, a, b), limit, binary(opcode, width, a, b));
  }

  /** Returns whether a shift's amount is the width or more. */
  int isOversized(Width width, int amount) {
    return isNegative(width, below(width, amount));
  }

  /** Returns whether a shift to the right drops a bit that is set. */
  int isInexact(Width width, int a, int amount) {
    return not(isZero(width, streams.and(a, below(width, amount))));
  }

  /** This is the product with 2^amount, whose bits below the amount are zero. */
  private int shiftLeft(Width width, int a, int amount) {
    Optional<Integer> exact = smallLiteral(width, amount).filter(n -> n <= LONGEST_EXACT_SHIFT);
    if (exact.isPresent()) {
      return ring.multiply(a, ring.literal(1L << exact.get()));
    }
    int below = below(width, amount);
    if (a == ONES) {
      return not(below);
    }
    int power = streams.and(not(below), not(streams.delay(not(below))));
    int product = ring.multiply(a, power);
    streams.assume(not(streams.and(product, below)));
    return product;
  }

  private int shiftRight(boolean signed, Width width, int a, int amount) {
    int extended = signed ? signExtend(width, a) : zeroExtend(width, a);
    Optional<Integer> exact = smallLiteral(width, amount).filter(n -> n <= LONGEST_EXACT_SHIFT);
    if (exact.isPresent()) {
      // The result lies in the future, so it is guessed, and checked when its bits arrive.
      int n = exact.get();
      int guess = streams.input("shifted", extended, n);
      streams.assume(
          streams.or(not(ring.from(n)), streams.same(ring.shiftLeft(guess, n), extended)));
      streams.require(streams.ever(ring.shiftLeft(width.top(), n)));
      return guess;
    }
    // Only the amount 0 is computed, and those from w - 1 up, which leave no more than the sign.
    int below = below(width, amount);
    int sign = isNegative(width, a);
    int fill = signed ? sign : ZERO;
    int reachesTop = not(streams.ever(streams.and(belowTop(width), not(below))));
    int signAlone = streams.ite(streams.or(ring.from(1), isOversized(width, amount)), fill, sign);
    int shifted = streams.ite(streams.ever(below), streams.advance(extended, width, amount), a);
    return streams.ite(reachesTop, signAlone, shifted);
  }

  /** Returns an unsigned number in unary: the stream that is 1 at the positions below it. */
  private int below(Width width, int number) {
    Optional<Integer> known = smallLiteral(width, number).map(n -> not(ring.from(n)));
    if (known.isPresent()) {
      return known.get();
    }
    return belowWidth(width, number)
        .orElseGet(
            () -> {
              int unary = uninterpreted("unary", width, number);
              // No 1 follows a 0, and the first bit tells zero from the other numbers.
              streams.assume(not(streams.and(unary, streams.seen(not(unary)))));
              streams.assume(streams.or(ring.from(1), streams.xor(unary, isZero(width, number))));
              return unary;
            });
  }

  /** Returns {@link #below} of a number that is some type's width, or one less, and cannot wrap. */
  private Optional<Integer> belowWidth(Width width, int number) {
    for (Width other : List.copyOf(measured)) {
      Optional<BigInteger> less = ring.difference(measure(other), number);
      if (less.isPresent() && widths.holdsWidthOf(width, other)) {
        if (less.get().equals(BigInteger.ZERO)) {
          return Optional.of(other.mask());
        }
        if (less.get().equals(BigInteger.ONE)) {
          return Optional.of(belowTop(other));
        }
      }
    }
    return Optional.empty();
  }

  private int belowTop(Width width) {
    return streams.and(width.mask(), not(width.top()));
  }

  /** Returns a number that is the same in every typing: one that fits the least width. */
  private Optional<Integer> smallLiteral(Width width, int number) {
    return ring.difference(number, ZERO)
        .filter(n -> n.signum() >= 0 && n.bitLength() <= width.least())
        .filter(n -> n.compareTo(BigInteger.valueOf(MOST_POSITIONS)) <= 0)
        .map(BigInteger::intValueExact);
  }
}
