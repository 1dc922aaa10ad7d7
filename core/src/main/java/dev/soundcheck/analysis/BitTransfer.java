package dev.soundcheck.analysis;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The known bits of each opcode's result, apart from those that follow from its range. */
final class BitTransfer {
  /** Past this width, a shift by an unknown amount is not tried at every amount. */
  private static final int WIDEST_TRIED = 256;

  private BitTransfer() {}

  static KnownBits apply(Instruction instruction, List<KnownBits> operands) {
    int width = RangeTransfer.resultWidth(instruction);
    Opcode opcode = instruction.opcode();
    if (opcode == Opcode.SELECT) {
      KnownBits condition = operands.get(0);
      return (condition.contains(ONE) ? operands.get(1) : KnownBits.empty(width))
          .union(condition.contains(ZERO) ? operands.get(2) : KnownBits.empty(width));
    }
    if (operands.isEmpty()) {
      return KnownBits.unknown(width);
    }
    KnownBits a = operands.get(0);
    KnownBits b = operands.get(operands.size() - 1);
    return switch (opcode) {
      case ADD -> add(a, b, ZERO);
      case SUB -> add(a, b.not(), ONE);
      case MUL -> multiply(a, b);
      case AND -> KnownBits.of(width, a.zeros().or(b.zeros()), a.ones().and(b.ones()));
      case OR ->
          instruction.has(Flag.DISJOINT) && a.ones().and(b.ones()).signum() != 0
              ? KnownBits.empty(width)
              : KnownBits.of(width, a.zeros().and(b.zeros()), a.ones().or(b.ones()));
      case XOR -> {
        BigInteger known = known(a).and(known(b));
        BigInteger value = a.ones().xor(b.ones());
        yield KnownBits.of(width, known.andNot(value), known.and(value));
      }
      // The remainder is the dividend less a multiple of the divisor.
      case UREM, SREM -> lowBits(a, b.trailingZeros());
      case SHL, LSHR, ASHR -> shift(instruction, a, b);
      case FSHL, FSHR -> funnel(opcode, a, operands.get(1), b);
      case SMIN, SMAX, UMIN, UMAX -> a.union(b);
      case ABS -> a.union(add(a.not(), KnownBits.of(width, ZERO), ONE));
      case BSWAP -> map(a, width, mask -> reverse(mask, width, 8));
      case BITREVERSE -> map(a, width, mask -> reverse(mask, width, 1));
      case ZEXT -> KnownBits.of(width, a.zeros().or(ONE.negate().shiftLeft(a.width())), a.ones());
      case SEXT -> map(a, width, mask -> Range.signed(a.width(), mask));
      case TRUNC, BITCAST, EXPECT -> map(a, width, mask -> mask);
      case ICMP -> {
        boolean differ = a.intersect(b).isEmpty();
        Comparison comparison = instruction.comparison();
        yield differ && (comparison == Comparison.EQ || comparison == Comparison.NE)
            ? KnownBits.of(1, comparison == Comparison.NE ? ONE : ZERO)
            : KnownBits.unknown(1);
      }
      default -> KnownBits.unknown(width);
    };
  }

  /** Returns only what is known of the lowest {@code count} bits. */
  static KnownBits lowBits(KnownBits bits, int count) {
    return map(bits, bits.width(), mask -> Range.wrap(count, mask));
  }

  /**
   * Carries are monotone in the operands: a carry that is absent for the greatest operands never
   * occurs, and a carry that is present for the least operands always does. A bit of the sum is
   * known where both operand bits and the carry are known.
   */
  private static KnownBits add(KnownBits a, KnownBits b, BigInteger carry) {
    BigInteger least = a.ones().add(b.ones()).add(carry);
    BigInteger greatest = a.zeros().not().add(b.zeros().not()).add(carry);
    BigInteger known = known(a).and(known(b)).andNot(least.xor(greatest));
    return KnownBits.of(a.width(), known.andNot(least), known.and(least));
  }

  /**
   * With the low m and n bits known, the operands are p + 2^m x and q + 2^n y. Their product is pq
   * plus multiples of 2^m q, of 2^n p and of 2^(m+n).
   */
  private static KnownBits multiply(KnownBits a, KnownBits b) {
    int count =
        Math.min(
            known(a).not().getLowestSetBit() + b.trailingZeros(),
            known(b).not().getLowestSetBit() + a.trailingZeros());
    return lowBits(KnownBits.of(a.width(), a.ones().multiply(b.ones())), count);
  }

  private static KnownBits shift(Instruction instruction, KnownBits a, KnownBits amount) {
    int width = a.width();
    if (width > WIDEST_TRIED && amount.range().singleValue().isEmpty()) {
      return KnownBits.unknown(width);
    }
    KnownBits result = KnownBits.empty(width);
    Range tried = amount.range().intersect(Range.between(width, 0, width - 1L));
    int first = tried.lower().intValue();
    for (int by = first; by < first + tried.size().intValue(); by++) {
      boolean inexact = instruction.has(Flag.EXACT) && Range.wrap(by, a.ones()).signum() != 0;
      if (amount.contains(BigInteger.valueOf(by)) && !inexact) {
        result = result.union(shiftBy(instruction.opcode(), a, by));
      }
    }
    return result;
  }

  private static KnownBits shiftBy(Opcode opcode, KnownBits a, int by) {
    int width = a.width();
    if (opcode == Opcode.ASHR) {
      return map(a, width, mask -> Range.signed(width, mask).shiftRight(by));
    }
    int left = opcode == Opcode.SHL ? by : -by;
    BigInteger mayBeSet = Range.wrap(width, a.zeros().not());
    return KnownBits.of(width, mayBeSet.shiftLeft(left).not(), a.ones().shiftLeft(left));
  }

  private static KnownBits funnel(Opcode opcode, KnownBits high, KnownBits low, KnownBits amount) {
    int width = high.width();
    Optional<BigInteger> only = amount.range().singleValue();
    if (only.isEmpty() && width > WIDEST_TRIED) {
      return KnownBits.unknown(width);
    }
    KnownBits both =
        KnownBits.of(
            2 * width,
            high.zeros().shiftLeft(width).or(low.zeros()),
            high.ones().shiftLeft(width).or(low.ones()));
    IntFunction<KnownBits> shifted =
        by -> map(both, width, mask -> mask.shiftRight(opcode == Opcode.FSHR ? by : width - by));
    if (only.isPresent()) {
      return shifted.apply(only.get().mod(BigInteger.valueOf(width)).intValue());
    }
    // The amount is taken modulo the width, which keeps as many low bits as divide the width.
    KnownBits residue = lowBits(amount, Integer.numberOfTrailingZeros(width));
    return IntStream.range(0, width)
        .filter(by -> residue.contains(BigInteger.valueOf(by)))
        .mapToObj(shifted)
        .reduce(KnownBits.empty(width), KnownBits::union);
  }

  private static BigInteger reverse(BigInteger mask, int width, int group) {
    byte[] bytes = new byte[(width + 7) / 8];
    for (int bit = 0; bit < width; bit++) {
      if (mask.testBit(bit)) {
        int to = width - group - bit / group * group + bit % group;
        bytes[bytes.length - 1 - to / 8] |= (byte) (1 << (to % 8));
      }
    }
    return new BigInteger(1, bytes);
  }

  private static KnownBits map(KnownBits bits, int width, UnaryOperator<BigInteger> move) {
    return KnownBits.of(width, move.apply(bits.zeros()), move.apply(bits.ones()));
  }

  private static BigInteger known(KnownBits bits) {
    return bits.zeros().or(bits.ones());
  }
}
