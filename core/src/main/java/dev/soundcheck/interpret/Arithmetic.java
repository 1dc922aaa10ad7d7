package dev.soundcheck.interpret;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Opcode;
import java.math.BigInteger;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One lane of an integer operation on operands that are not poison. Results are computed as
 * unbounded numbers and then wrapped, so an overflow is a result that does not fit.
 */
final class Arithmetic {
  private final int width;
  private final Set<Flag> flags;
  private final Consumer<String> notes;

  /**
   * @param width of the operands
   * @param notes is told why a result is poison
   */
  Arithmetic(int width, Set<Flag> flags, Consumer<String> notes) {
    this.width = width;
    this.flags = flags;
    this.notes = notes;
  }

  Lane unary(Opcode opcode, Lane.Bits x) {
    BigInteger a = x.unsigned();
    if (flags.contains(Flag.ZERO_IS_POISON) && a.signum() == 0) {
      return poison("the operand is zero");
    }
    if (flags.contains(Flag.MIN_IS_POISON) && !fitsSigned(x.signed(width).abs(), width)) {
      return poison("the operand is the least signed value");
    }
    return switch (opcode) {
      case ABS -> wrap(x.signed(width).abs());
      case CTPOP -> wrap(BigInteger.valueOf(a.bitCount()));
      case CTLZ -> wrap(BigInteger.valueOf(width - a.bitLength()));
      case CTTZ -> wrap(BigInteger.valueOf(a.signum() == 0 ? width : a.getLowestSetBit()));
      case BSWAP -> reverse(a, 8);
      case BITREVERSE -> reverse(a, 1);
      default -> throw new IllegalArgumentException(opcode + " is not unary");
    };
  }

  /** A division must have passed {@link #checkDivision}. */
  Lane binary(Opcode opcode, Lane.Bits x, Lane.Bits y) {
    BigInteger a = x.unsigned();
    BigInteger b = y.unsigned();
    BigInteger sa = x.signed(width);
    BigInteger sb = y.signed(width);
    return switch (opcode) {
      case ADD -> wrapping(a.add(b), sa.add(sb), x, "+", y);
      case SUB -> wrapping(a.subtract(b), sa.subtract(sb), x, "-", y);
      case MUL -> wrapping(a.multiply(b), sa.multiply(sb), x, "*", y);
      case UDIV -> exact(a.divide(b), a.remainder(b));
      case SDIV -> exact(sa.divide(sb), sa.remainder(sb));
      case UREM -> wrap(a.remainder(b));
      case SREM -> wrap(sa.remainder(sb));
      case SHL, LSHR, ASHR, USHL_SAT, SSHL_SAT -> shift(opcode, x, y);
      case AND -> wrap(a.and(b));
      case OR ->
          flags.contains(Flag.DISJOINT) && a.and(b).signum() != 0
              ? poison("the operands share a bit")
              : wrap(a.or(b));
      case XOR -> wrap(a.xor(b));
      case SMIN -> wrap(sa.min(sb));
      case SMAX -> wrap(sa.max(sb));
      case UMIN -> wrap(a.min(b));
      case UMAX -> wrap(a.max(b));
      case UADD_SAT -> clampUnsigned(a.add(b));
      case SADD_SAT -> clampSigned(sa.add(sb));
      case USUB_SAT -> clampUnsigned(a.subtract(b));
      case SSUB_SAT -> clampSigned(sa.subtract(sb));
      case CLMUL -> wrap(carryLessProduct(a, b));
      default -> throw new IllegalArgumentException(opcode + " is not binary");
    };
  }

  private static BigInteger carryLessProduct(BigInteger a, BigInteger b) {
    BigInteger product = BigInteger.ZERO;
    for (int bit = 0; bit < b.bitLength(); bit++) {
      product = b.testBit(bit) ? product.xor(a.shiftLeft(bit)) : product;
    }
    return product;
  }

  /** A poison operand may be any value, so it is undefined wherever some value would be. */
  void checkDivision(Opcode opcode, Lane x, Lane y) {
    if (!(y instanceof Lane.Bits divisor)) {
      throw new UndefinedBehaviour("the divisor is poison");
    }
    if (divisor.unsigned().signum() == 0) {
      throw new UndefinedBehaviour("the divisor is zero");
    }
    boolean signed = opcode == Opcode.SDIV || opcode == Opcode.SREM;
    if (signed && divisor.signed(width).equals(ONE.negate())) {
      if (!(x instanceof Lane.Bits dividend)) {
        throw new UndefinedBehaviour("poison is divided by -1");
      }
      if (!fitsSigned(dividend.signed(width).negate(), width)) {
        throw new UndefinedBehaviour("the least signed value is divided by -1");
      }
    }
  }

  Lane funnel(Opcode opcode, Lane.Bits high, Lane.Bits low, Lane.Bits amount) {
    int by = amount.unsigned().mod(BigInteger.valueOf(width)).intValue();
    BigInteger both = high.unsigned().shiftLeft(width).or(low.unsigned());
    return wrap(both.shiftRight(opcode == Opcode.FSHL ? width - by : by));
  }

  Lane compare(Comparison comparison, Lane.Bits x, Lane.Bits y) {
    if (flags.contains(Flag.SAMESIGN) && isNegative(x) != isNegative(y)) {
      return poison("the operands differ in sign");
    }
    int order = order(comparison.isSigned(), x, y);
    return bit(
        switch (comparison) {
          case EQ -> order == 0;
          case NE -> order != 0;
          case UGT, SGT -> order > 0;
          case UGE, SGE -> order >= 0;
          case ULT, SLT -> order < 0;
          case ULE, SLE -> order <= 0;
        });
  }

  /** Returns -1, 0 or 1. */
  int order(boolean signed, Lane.Bits x, Lane.Bits y) {
    return signed
        ? x.signed(width).compareTo(y.signed(width))
        : x.unsigned().compareTo(y.unsigned());
  }

  Lane overflows(Opcode opcode, Lane.Bits x, Lane.Bits y) {
    boolean signed =
        opcode == Opcode.SADD_OVERFLOW
            || opcode == Opcode.SSUB_OVERFLOW
            || opcode == Opcode.SMUL_OVERFLOW;
    Arithmetic flagged = new Arithmetic(width, Set.of(signed ? Flag.NSW : Flag.NUW), note -> {});
    return bit(flagged.binary(opcode.underlying(), x, y).equals(Lane.POISON));
  }

  Lane cast(Opcode opcode, Lane.Bits x, int to) {
    if (flags.contains(Flag.NNEG) && isNegative(x)) {
      return poison("the operand is negative");
    }
    if (flags.contains(Flag.NUW) && !fitsUnsigned(x.unsigned(), to)) {
      return poison(x.unsigned() + " does not fit");
    }
    if (flags.contains(Flag.NSW) && !fitsSigned(x.signed(width), to)) {
      return poison(x.signed(width) + " does not fit");
    }
    return Lane.of(to, opcode == Opcode.SEXT ? x.signed(width) : x.unsigned());
  }

  Lane library(LibraryFunction function, Lane.Bits x, int to) {
    BigInteger a = x.unsigned();
    boolean small = a.bitLength() <= 7;
    return switch (function) {
      case ABS -> new Arithmetic(width, Set.of(Flag.MIN_IS_POISON), notes).unary(Opcode.ABS, x);
      case FFS -> Lane.of(to, BigInteger.valueOf(a.getLowestSetBit() + 1));
      case FLS -> Lane.of(to, BigInteger.valueOf(a.bitLength()));
      case ISASCII -> bit(small);
      case ISDIGIT -> bit(small && a.intValue() >= '0' && a.intValue() <= '9');
      case TOASCII -> Lane.of(7, a);
      case MATH -> throw new IllegalArgumentException("a math function takes floats");
    };
  }

  private Lane shift(Opcode opcode, Lane.Bits x, Lane.Bits y) {
    if (y.unsigned().compareTo(BigInteger.valueOf(width)) >= 0) {
      return poison("a shift by " + y.unsigned() + " is too far for i" + width);
    }
    int by = y.unsigned().intValue();
    BigInteger a = x.unsigned();
    BigInteger sa = x.signed(width);
    BigInteger lost = a.subtract(a.shiftRight(by).shiftLeft(by));
    return switch (opcode) {
      case SHL -> wrapping(a.shiftLeft(by), sa.shiftLeft(by), x, "<<", y);
      case LSHR -> exact(a.shiftRight(by), lost);
      case ASHR -> exact(sa.shiftRight(by), lost);
      case USHL_SAT -> clampUnsigned(a.shiftLeft(by));
      case SSHL_SAT -> clampSigned(sa.shiftLeft(by));
      default -> throw new IllegalArgumentException(opcode + " is not a shift");
    };
  }

  private Lane wrapping(
      BigInteger unsigned, BigInteger signed, Lane.Bits x, String sign, Lane.Bits y) {
    if (flags.contains(Flag.NSW) && !fitsSigned(signed, width)) {
      return poison(x.signed(width) + " " + sign + " " + y.signed(width) + " overflows");
    }
    if (flags.contains(Flag.NUW) && !fitsUnsigned(unsigned, width)) {
      return poison(x.unsigned() + " " + sign + " " + y.unsigned() + " overflows as unsigned");
    }
    return wrap(unsigned);
  }

  private Lane exact(BigInteger quotient, BigInteger remainder) {
    return flags.contains(Flag.EXACT) && remainder.signum() != 0
        ? poison("the result is not exact")
        : wrap(quotient);
  }

  private Lane reverse(BigInteger value, int unit) {
    BigInteger result = ZERO;
    for (int low = 0; low < width; low += unit) {
      result = result.shiftLeft(unit).or(Lane.of(unit, value.shiftRight(low)).unsigned());
    }
    return wrap(result);
  }

  private Lane clampUnsigned(BigInteger value) {
    return wrap(value.max(ZERO).min(ONE.shiftLeft(width).subtract(ONE)));
  }

  private Lane clampSigned(BigInteger value) {
    BigInteger limit = ONE.shiftLeft(width - 1);
    return wrap(value.max(limit.negate()).min(limit.subtract(ONE)));
  }

  private boolean isNegative(Lane.Bits x) {
    return x.unsigned().testBit(width - 1);
  }

  private static boolean fitsUnsigned(BigInteger value, int width) {
    return value.signum() >= 0 && value.bitLength() <= width;
  }

  private static boolean fitsSigned(BigInteger value, int width) {
    return value.bitLength() < width;
  }

  private static Lane bit(boolean value) {
    return new Lane.Bits(value ? ONE : ZERO);
  }

  private Lane wrap(BigInteger value) {
    return Lane.of(width, value);
  }

  private Lane poison(String why) {
    notes.accept(why);
    return Lane.POISON;
  }
}
