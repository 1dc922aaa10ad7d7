package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.softfloat.internal.FloatLiterals;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The meaning of constant expressions and tests on floats. Arithmetic rounds to nearest, and a NaN
 * that it yields is the positive quiet one with no payload. Negation and {@code abs} change only
 * the sign bit.
 */
public final class FloatConstants {
  private FloatConstants() {}

  /** Returns the value of {@code format} that is nearest to a literal. */
  public static SoftFloat nearest(Expr literal, Type.Floating format) {
    return FloatLiterals.readLoosely(literal.toString(), Floats.encoding(format));
  }

  /** Returns a literal that is exactly {@code value}, but for the sign and payload of a NaN. */
  public static Expr literal(SoftFloat value) {
    String sign = value.isNegative() ? "-" : "";
    if (!value.isFinite()) {
      return new Expr.FloatLiteral(value.isNaN() ? "nan" : sign + "inf");
    }
    BigDecimal size = value.exact().abs().stripTrailingZeros();
    String digits =
        Math.abs(size.scale()) < 20
            ? size.toPlainString()
            : size.toString().toLowerCase(Locale.ROOT);
    return new Expr.FloatLiteral(sign + digits + (digits.matches("\\d+") ? ".0" : ""));
  }

  /** Returns whether {@code format} holds a literal without rounding. */
  public static boolean isExact(Expr literal, Type.Floating format) {
    SoftFloat value = nearest(literal, format);
    return isNamed(literal)
        || (value.isFinite() && value.exact().compareTo(new BigDecimal(literal.toString())) == 0);
  }

  /** Returns whether a literal neither overflows in {@code format}, nor underflows to zero. */
  static boolean fits(Expr literal, Type.Floating format) {
    SoftFloat value = nearest(literal, format);
    return (value.isFinite() && !value.isZero()) || isExact(literal, format);
  }

  /** Returns the {@code fcmp} predicate that a comparison in a precondition stands for. */
  public static FloatComparison predicate(Comparison comparison) {
    return switch (comparison) {
      case EQ -> FloatComparison.OEQ;
      case NE -> FloatComparison.UNE;
      case SGT -> FloatComparison.OGT;
      case SGE -> FloatComparison.OGE;
      case SLT -> FloatComparison.OLT;
      case SLE -> FloatComparison.OLE;
      case UGT, UGE, ULT, ULE -> throw new IllegalArgumentException("no float is unsigned");
    };
  }

  static boolean holds(Comparison comparison, SoftFloat a, SoftFloat b) {
    return (a.isNaN() || b.isNaN())
        ? predicate(comparison).holdsIfUnordered()
        : predicate(comparison).holdsIfOrdered(a.compareWith(b));
  }

  static boolean holds(Predicate predicate, SoftFloat a, SoftFloat b) {
    return switch (predicate) {
      case NOT_NEGATIVE_ZERO -> !(a.isZero() && a.isNegative());
      case FP_IDENTICAL -> a.equals(b) || (a.isNaN() && b.isNaN());
      case FP_INTEGER -> a.isNaN() || a.equals(a.roundToIntegral(RoundingMode.DOWN));
      default -> throw new IllegalArgumentException(predicate + " is no test of floats");
    };
  }

  /** Applies a function whose argument or result is a float, to and from bit patterns. */
  static BigInteger apply(Builtin function, Type from, Type to, BigInteger a, BigInteger b) {
    if (!(from instanceof Type.Floating format)) {
      BigInteger value = function == Builtin.SITOFP ? new Lane.Bits(a).signed(from.width()) : a;
      return Floats.encoding((Type.Floating) to).nearest(value).bits();
    }
    SoftFloat x = Floats.encoding(format).of(a);
    SoftFloat y = Floats.encoding(format).of(b);
    return switch (function) {
      case ADD -> x.add(y).bits();
      case SUB -> x.add(y.negate()).bits();
      case MUL -> x.multiply(y).bits();
      case SDIV -> x.divide(y).bits();
      case SREM -> x.remainder(y).bits();
      case NEG -> x.negate().bits();
      case ABS -> x.withSign(false).bits();
      case FPEXT, FPTRUNC -> x.convert(Floats.encoding((Type.Floating) to)).bits();
      case FPTOSI, FPTOUI -> saturate(x, to.width(), function == Builtin.FPTOSI);
      default -> throw new IllegalArgumentException(function + " takes no float");
    };
  }

  /** Returns whether a function's result is a float that may have been rounded. */
  public static boolean rounds(Typing typing, Expr.Call call) {
    return typing.type(call) instanceof Type.Floating
        && switch (call.function()) {
          case NEG, ABS, FPEXT -> false;
          default -> true;
        };
  }

  /** Returns the instruction that computes a function on floats, up to the bits of a NaN. */
  public static Opcode opcode(Builtin function) {
    return switch (function) {
      case NEG -> Opcode.FNEG;
      case ABS -> Opcode.FABS;
      case ADD -> Opcode.FADD;
      case SUB -> Opcode.FSUB;
      case MUL -> Opcode.FMUL;
      case SDIV -> Opcode.FDIV;
      case SREM -> Opcode.FREM;
      case FPEXT -> Opcode.FPEXT;
      case FPTRUNC -> Opcode.FPTRUNC;
      case FPTOSI -> Opcode.FPTOSI_SAT;
      case FPTOUI -> Opcode.FPTOUI_SAT;
      case SITOFP -> Opcode.SITOFP;
      case UITOFP -> Opcode.UITOFP;
      default -> throw new IllegalArgumentException(function + " is no function on floats");
    };
  }

  /** Returns whether a call that {@link #rounds} has finite arguments, and loses nothing. */
  public static boolean isExact(Expr.Call call, ConstantEvaluator evaluator) {
    List<BigDecimal> values = new ArrayList<>();
    for (Expr expr : Stream.concat(Stream.of(call), call.arguments().stream()).toList()) {
      Lane.Bits lane = new Lane.Bits(evaluator.value(expr).orElse(BigInteger.ZERO));
      Type type = evaluator.typing().type(expr);
      if (!(type instanceof Type.Floating format)) {
        values.add(
            new BigDecimal(
                call.function() == Builtin.SITOFP ? lane.signed(type.width()) : lane.unsigned()));
      } else if (Floats.value(format, lane).isFinite()) {
        values.add(Floats.value(format, lane).exact());
      } else {
        return false;
      }
    }
    BigDecimal result = values.get(0);
    BigDecimal a = values.get(1);
    BigDecimal b = values.get(values.size() - 1);
    return switch (call.function()) {
      case ADD -> result.compareTo(a.add(b)) == 0;
      case SUB -> result.compareTo(a.subtract(b)) == 0;
      case MUL -> result.compareTo(a.multiply(b)) == 0;
      case SDIV -> result.multiply(b).compareTo(a) == 0;
      case SREM -> true;
      default -> result.compareTo(a) == 0;
    };
  }

  private static BigInteger saturate(SoftFloat x, int width, boolean signed) {
    BigInteger limit = BigInteger.ONE.shiftLeft(signed ? width - 1 : width);
    BigInteger least = signed ? limit.negate() : BigInteger.ZERO;
    BigInteger most = limit.subtract(BigInteger.ONE);
    if (!x.isFinite()) {
      return x.isNaN() ? BigInteger.ZERO : x.isNegative() ? least : most;
    }
    return x.toInteger(RoundingMode.DOWN).max(least).min(most);
  }

  private static boolean isNamed(Expr literal) {
    return literal.toString().endsWith("inf") || literal.toString().endsWith("nan");
  }
}
