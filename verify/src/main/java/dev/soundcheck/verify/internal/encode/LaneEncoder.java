package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Encodes one lane of an integer operation: its bits, and when its own flags make it poison. This
 * is the one translation of integer operations, for instructions, rules' constants and claims.
 */
public final class LaneEncoder {
  private final Terms terms;
  private final Set<Flag> flags;

  /** Makes an encoder of operations without flags. */
  public LaneEncoder(Terms terms) {
    this(terms, Set.of());
  }

  LaneEncoder(Terms terms, Set<Flag> flags) {
    this.terms = terms;
    this.flags = flags;
  }

  public LaneTerms unary(Opcode opcode, Term a) {
    Term bits =
        switch (opcode) {
          case ABS -> terms.ite(terms.isNegative(a), terms.neg(a), a);
          case CTPOP -> terms.unary(Op.CTPOP, a);
          case CTLZ -> terms.unary(Op.CTLZ, a);
          case CTTZ -> terms.unary(Op.CTTZ, a);
          case BSWAP -> reverse(a, 8);
          case BITREVERSE -> reverse(a, 1);
          default -> throw new IllegalArgumentException(opcode + " is not unary");
        };
    return new LaneTerms(
        bits,
        terms.or(
            when(Flag.ZERO_IS_POISON, () -> terms.is(a, 0)),
            when(Flag.MIN_IS_POISON, () -> terms.eq(a, least(a)))));
  }

  LaneTerms binary(Opcode opcode, Term a, Term b) {
    Term poison =
        terms.or(
            when(Flag.NUW, () -> overflows(opcode, false, a, b)),
            when(Flag.NSW, () -> overflows(opcode, true, a, b)));
    poison = terms.or(poison, when(Flag.EXACT, () -> inexact(opcode, a, b)));
    poison = terms.or(poison, when(Flag.DISJOINT, () -> terms.not(terms.is(terms.and(a, b), 0))));
    if (opcode == Opcode.SHL
        || opcode == Opcode.LSHR
        || opcode == Opcode.ASHR
        || opcode == Opcode.USHL_SAT
        || opcode == Opcode.SSHL_SAT) {
      poison = terms.or(poison, terms.ule(terms.constant(b.width(), b.width()), b));
    }
    return new LaneTerms(bits(opcode, a, b), poison);
  }

  public Term bits(Opcode opcode, Term a, Term b) {
    return switch (opcode) {
      case ADD -> terms.add(a, b);
      case SUB -> terms.sub(a, b);
      case MUL -> terms.mul(a, b);
      case UDIV -> terms.binary(Op.UDIV, a, b);
      case SDIV -> terms.binary(Op.SDIV, a, b);
      case UREM -> terms.binary(Op.UREM, a, b);
      case SREM -> terms.binary(Op.SREM, a, b);
      case SHL -> terms.binary(Op.SHL, a, b);
      case LSHR -> terms.binary(Op.LSHR, a, b);
      case ASHR -> terms.binary(Op.ASHR, a, b);
      case AND -> terms.and(a, b);
      case OR -> terms.or(a, b);
      case XOR -> terms.xor(a, b);
      case SMIN -> terms.ite(terms.slt(a, b), a, b);
      case SMAX -> terms.ite(terms.slt(a, b), b, a);
      case UMIN -> terms.ite(terms.ult(a, b), a, b);
      case UMAX -> terms.ite(terms.ult(a, b), b, a);
      case UADD_SAT -> saturate(Opcode.ADD, false, a, b);
      case SADD_SAT -> saturate(Opcode.ADD, true, a, b);
      case USUB_SAT -> saturate(Opcode.SUB, false, a, b);
      case SSUB_SAT -> saturate(Opcode.SUB, true, a, b);
      case USHL_SAT -> saturate(Opcode.SHL, false, a, b);
      case SSHL_SAT -> saturate(Opcode.SHL, true, a, b);
      case CLMUL -> carryLessProduct(a, b);
      default -> throw new IllegalArgumentException(opcode + " is not binary");
    };
  }

  /** Returns whether an add, sub, mul or shl loses information. */
  public Term overflows(Opcode opcode, boolean signed, Term a, Term b) {
    if (opcode == Opcode.ADD
        && (a.isConstant() != b.isConstant() ? a.isConstant() : a.id() > b.id())) {
      return overflows(opcode, signed, b, a); // One term for both orders.
    }
    Term result = bits(opcode, a, b);
    return switch (opcode) {
      // Adding moves down exactly when the step is negative, unless it wraps.
      case ADD ->
          signed ? terms.xor(terms.slt(result, a), terms.isNegative(b)) : terms.ult(result, a);
      case SUB -> signed ? terms.xor(terms.slt(a, b), terms.isNegative(result)) : terms.ult(a, b);
      case MUL -> terms.binary(signed ? Op.SMUL_OVERFLOW : Op.UMUL_OVERFLOW, a, b);
      case SHL -> terms.ne(terms.binary(signed ? Op.ASHR : Op.LSHR, result, b), a);
      default -> throw new IllegalArgumentException(opcode + " cannot overflow");
    };
  }

  /** Returns when a division is undefined. A poison dividend may be the least value. */
  public Term undefinedDivision(Opcode opcode, LaneTerms a, LaneTerms b) {
    Term undefined = terms.or(b.poison(), terms.is(b.bits(), 0));
    if (opcode == Opcode.UDIV || opcode == Opcode.UREM) {
      return undefined;
    }
    Term mayBeLeast = terms.or(a.poison(), terms.eq(a.bits(), least(a.bits())));
    return terms.or(undefined, terms.and(mayBeLeast, terms.is(b.bits(), -1)));
  }

  Term funnel(Opcode opcode, Term high, Term low, Term amount) {
    Term width = terms.constant(high.width(), high.width());
    Term by = terms.binary(Op.UREM, amount, width);
    Term rest = terms.sub(width, by);
    // A shift by the whole width gives zero, as a funnel shift by zero needs.
    return terms.or(
        terms.binary(Op.SHL, high, opcode == Opcode.FSHL ? by : rest),
        terms.binary(Op.LSHR, low, opcode == Opcode.FSHL ? rest : by));
  }

  public LaneTerms compare(Comparison comparison, Term a, Term b) {
    Term bits =
        switch (comparison) {
          case EQ -> terms.eq(a, b);
          case NE -> terms.ne(a, b);
          case ULT -> terms.ult(a, b);
          case ULE -> terms.ule(a, b);
          case UGT -> terms.ult(b, a);
          case UGE -> terms.ule(b, a);
          case SLT -> terms.slt(a, b);
          case SLE -> terms.sle(a, b);
          case SGT -> terms.slt(b, a);
          case SGE -> terms.sle(b, a);
        };
    return new LaneTerms(
        bits, when(Flag.SAMESIGN, () -> terms.xor(terms.isNegative(a), terms.isNegative(b))));
  }

  Term threeWay(boolean signed, Term a, Term b, int width) {
    Op less = signed ? Op.SLT : Op.ULT;
    return terms.ite(
        terms.binary(less, a, b),
        terms.constant(width, -1),
        terms.zext(terms.binary(less, b, a), width));
  }

  public LaneTerms cast(Opcode opcode, Term a, int width) {
    Term bits = opcode == Opcode.SEXT ? terms.sext(a, width) : terms.zext(a, width);
    Term poison =
        terms.or(
            when(Flag.NUW, () -> terms.ne(terms.zext(bits, a.width()), a)),
            when(Flag.NSW, () -> terms.ne(terms.sext(bits, a.width()), a)));
    return new LaneTerms(bits, terms.or(poison, when(Flag.NNEG, () -> terms.isNegative(a))));
  }

  LaneTerms library(LibraryFunction function, Term a, int width) {
    int from = a.width();
    Term bits =
        switch (function) {
          case ABS -> unary(Opcode.ABS, a).bits();
          case FFS ->
              terms.ite(
                  terms.is(a, 0), a, terms.add(terms.unary(Op.CTTZ, a), terms.constant(from, 1)));
          case FLS -> terms.sub(terms.constant(from, from), terms.unary(Op.CTLZ, a));
          case ISASCII -> terms.ult(a, terms.constant(from, 128));
          case ISDIGIT ->
              terms.ult(terms.sub(a, terms.constant(from, '0')), terms.constant(from, 10));
          case TOASCII -> terms.extract(a, 0, 7);
          case MATH -> throw new IllegalArgumentException("a math function takes floats");
        };
    return new LaneTerms(
        terms.zext(bits, width),
        function == LibraryFunction.ABS ? terms.eq(a, least(a)) : terms.bool(false));
  }

  private Term inexact(Opcode opcode, Term a, Term b) {
    if (opcode.isDivision()) {
      return terms.not(terms.is(terms.binary(opcode == Opcode.UDIV ? Op.UREM : Op.SREM, a, b), 0));
    }
    return terms.ne(terms.binary(Op.SHL, terms.binary(Op.LSHR, a, b), b), a);
  }

  /** A signed result always overflows on the side of its first operand. */
  private Term saturate(Opcode opcode, boolean signed, Term a, Term b) {
    Term limit =
        signed
            ? terms.ite(terms.isNegative(a), least(a), terms.not(least(a)))
            : terms.constant(a.width(), opcode == Opcode.SUB ? 0 : -1);
    return terms.ite(overflows(opcode, signed, a, b), limit, bits(opcode, a, b));
  }

  /** Joins {@code a << i} by xor for each set bit i of {@code b}. */
  private Term carryLessProduct(Term a, Term b) {
    if (a.isConstant() != b.isConstant() ? a.isConstant() : a.id() > b.id()) {
      return carryLessProduct(b, a); // One term for both orders.
    }
    Term zero = terms.constant(a.width(), 0);
    Term product = zero;
    for (int bit = 0; bit < a.width(); bit++) {
      Term row = terms.binary(Op.SHL, a, terms.constant(a.width(), bit));
      product = terms.xor(product, terms.ite(terms.extract(b, bit, 1), row, zero));
    }
    return product;
  }

  private Term reverse(Term a, int unit) {
    Term result = terms.extract(a, 0, unit);
    for (int low = unit; low < a.width(); low += unit) {
      result = terms.concat(result, terms.extract(a, low, unit));
    }
    return result;
  }

  private Term least(Term like) {
    return terms.constant(like.width(), Bits.signBit(like.width()));
  }

  private Term when(Flag flag, Supplier<Term> broken) {
    return flags.contains(flag) ? broken.get() : terms.bool(false);
  }
}
