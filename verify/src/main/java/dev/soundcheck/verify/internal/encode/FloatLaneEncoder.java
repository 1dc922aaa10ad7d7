package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DenormalMode;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.softfloat.internal.FloatClass;
import dev.soundcheck.softfloat.internal.MathFunction;
import dev.soundcheck.verify.internal.encode.FloatChoice.Kind;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.FloatSort;
import dev.soundcheck.verify.internal.term.FloatTerms;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * Encodes one lane of a floating-point operation: its bits, when it is poison, and its choices in
 * the order in which the interpreter makes them. An encoder serves one lane of one instruction.
 */
final class FloatLaneEncoder {
  /** Gives the variable for a choice, which the interpreter makes if the choice applies. */
  interface Chooser {
    Term choose(int width, FloatChoice choice);
  }

  private final Terms terms;
  private final Instruction instruction;
  private final IrFunction function;
  private final Chooser chooser;

  /** When the lane is poison by now, so that no further choice is made. */
  private Term poison;

  FloatLaneEncoder(
      Terms terms, Instruction instruction, IrFunction function, Chooser chooser, Term poison) {
    this.terms = terms;
    this.instruction = instruction;
    this.function = function;
    this.chooser = chooser;
    this.poison = poison;
  }

  static FloatTerms floats(Terms terms, Type.Floating format) {
    return terms.floats(new FloatSort(format.exponentBits(), format.precision()));
  }

  /** Returns whether {@code x} is in one of the classes of a mask of {@code llvm.is.fpclass}. */
  static Term isClass(Terms terms, FloatTerms floats, Term x, int mask) {
    Term negative = floats.sign(floats.numeric(x));
    Term positive = terms.not(negative);
    Term normal =
        terms.and(
            floats.isBelow(x, floats.sort().infinity()),
            terms.not(terms.or(floats.isZero(x), floats.isSubnormal(x))));
    Term anyNaN = terms.bool(FloatClass.SNAN.isIn(mask) && FloatClass.QNAN.isIn(mask));
    Term holds = terms.and(anyNaN, floats.isNaN(x));
    for (FloatClass each : FloatClass.values()) {
      Term member =
          switch (each) {
            case SNAN -> terms.and(terms.not(anyNaN), floats.isSignaling(x));
            case QNAN ->
                terms.all(
                    List.of(terms.not(anyNaN), floats.isNaN(x), terms.not(floats.isSignaling(x))));
            case NINF -> terms.and(negative, floats.isInfinite(x));
            case NNORM -> terms.and(negative, normal);
            case NSUB -> terms.and(negative, floats.isSubnormal(x));
            case NZERO -> terms.and(negative, floats.isZero(x));
            case PZERO -> terms.and(positive, floats.isZero(x));
            case PSUB -> terms.and(positive, floats.isSubnormal(x));
            case PNORM -> terms.and(positive, normal);
            case PINF -> terms.and(positive, floats.isInfinite(x));
          };
      holds = each.isIn(mask) ? terms.or(holds, member) : holds;
    }
    return holds;
  }

  /** Returns a lane with these bits, which is poison if anything so far has made it so. */
  LaneTerms lane(Term bits) {
    return new LaneTerms(bits, poison);
  }

  /** Applies {@code opcode}, which is the instruction's, or the one that its reduction repeats. */
  Term apply(Opcode opcode, List<Term> operands) {
    if (opcode == Opcode.UITOFP || opcode == Opcode.SITOFP) {
      Term value = operands.get(0);
      poisonIf(Flag.NNEG, terms.isNegative(value));
      return out().fromInteger(value, opcode == Opcode.SITOFP);
    }
    Type.Floating from = Floats.format(instruction.operand(0).type());
    FloatTerms in = floats(terms, from);
    boolean integerLast = opcode.shape() == Shape.FLOAT_SCALE || opcode == Opcode.IS_FPCLASS;
    List<Term> given = operands.subList(0, integerLast ? 1 : operands.size());
    given.forEach(operand -> checkFlags(in, operand));
    Term raw = given.get(0);
    DenormalMode mode = DenormalMode.of(function, from);
    Term x = flush(in, raw, mode.input());
    Term y = flush(in, given.get(Math.min(1, given.size() - 1)), mode.input());
    Term z = flush(in, given.get(given.size() - 1), mode.input());
    if (opcode == Opcode.CALL && instruction.type() instanceof Type.Int) {
      // This is ilogb.
      return terms.ite(
          laws(in).isOrdinary(x), binade(in, x, 0), laws(in).specialExponent(x, width()));
    }
    return switch (opcode) {
      case FNEG -> pass(in.negate(raw));
      case FABS -> pass(in.withSign(raw, terms.bool(false)));
      case COPYSIGN -> pass(in.withSign(raw, in.sign(anyZero(in, given.get(1)))));
      case IS_FPCLASS -> isClass(terms, in, raw, operands.get(1).value().intValue());
      case FCMP -> compare(in, (FloatComparison) instruction.detail(), x, y);
      case FPTOUI, FPTOSI -> {
        poison = terms.or(poison, terms.not(in.fitsInteger(x, width(), opcode == Opcode.FPTOSI)));
        yield in.toInteger(x, width());
      }
      case FPTOUI_SAT, FPTOSI_SAT -> saturate(in, x, opcode == Opcode.FPTOSI_SAT);
      case LRINT, LLRINT -> toIntegerOrAny(in, in.integral(x, Op.FROUND_EVEN, Op.FROUND_EVEN));
      case LROUND, LLROUND -> toIntegerOrAny(in, in.integral(x, Op.FROUND, Op.FROUND));
      default -> result(arithmetic(opcode, in, mode, List.of(x, y, z), operands), in, given);
    };
  }

  /** Returns the IEEE 754 result, up to which NaN it is. */
  private Term arithmetic(
      Opcode opcode, FloatTerms in, DenormalMode mode, List<Term> flushed, List<Term> operands) {
    Term x = flushed.get(0);
    Term y = flushed.get(1);
    Term z = flushed.get(2);
    Term nan = in.constant(in.sort().quietNaN());
    return switch (opcode) {
      case FADD -> in.add(x, y);
      case FSUB -> in.add(x, in.negate(y));
      case FMUL -> in.multiply(x, y);
      case FDIV -> in.divide(x, anyZero(in, y));
      case FREM -> in.remainder(x, y);
      case SQRT -> in.sqrt(x);
      case FMA -> in.fusedMultiplyAdd(x, y, z);
      case FMULADD -> {
        Term fused = in.fusedMultiplyAdd(x, y, z);
        Term apart = choose(Kind.UNFUSE, in, terms.bool(true), in.magnitude(fused), fused);
        Term product = flushOutput(in.multiply(x, y), apart);
        yield terms.ite(apart, in.add(flush(in, product, mode.input()), z), fused);
      }
      case MINIMUM, MAXIMUM ->
          terms.ite(in.isUnordered(x, y), nan, in.extreme(opcode == Opcode.MAXIMUM, x, y));
      case MINIMUMNUM, MAXIMUMNUM -> preferNumber(in, x, y, opcode == Opcode.MAXIMUMNUM);
      case MINNUM, MAXNUM -> {
        Term signals =
            terms.and(
                terms.xor(in.isNaN(x), in.isNaN(y)),
                terms.or(in.isSignaling(x), in.isSignaling(y)));
        Term key = terms.xor(in.magnitude(in.numeric(x)), in.magnitude(in.numeric(y)));
        Term ignored = choose(Kind.IGNORE_SIGNAL, in, signals, key, key);
        yield terms.ite(
            terms.and(signals, terms.not(ignored)),
            nan,
            preferNumber(in, x, y, opcode == Opcode.MAXNUM));
      }
      case FLOOR -> in.integral(x, Op.FTRUNC, Op.FCEIL);
      case CEIL -> in.integral(x, Op.FCEIL, Op.FTRUNC);
      case FTRUNC -> in.integral(x, Op.FTRUNC, Op.FTRUNC);
      case ROUND -> in.integral(x, Op.FROUND, Op.FROUND);
      case RINT, NEARBYINT, ROUNDEVEN -> in.integral(x, Op.FROUND_EVEN, Op.FROUND_EVEN);
      case FPEXT, FPTRUNC -> out().convert(in, x);
      case CANONICALIZE -> flush(in, x, mode.output());
      case LDEXP -> in.scale(x, operands.get(1));
      case FREXP -> fraction(in, x);
      case MODF -> {
        Term fraction = in.add(x, in.negate(in.integral(x, Op.FTRUNC, Op.FTRUNC)));
        yield in.withSign(
            terms.ite(in.isInfinite(x), in.constant(BigInteger.ZERO), fraction),
            in.sign(in.numeric(x)));
      }
      case POWI -> laws(in).powi(anyZero(in, x), operands.get(1));
      default -> {
        MathFunction math = MathCalls.function(opcode, instruction);
        if (math.isBinary()) {
          yield laws(in).apply(math, anyZero(in, x), anyZero(in, y));
        }
        yield math == MathFunction.LOGB ? logb(in, x) : laws(in).apply(math, x, x);
      }
    };
  }

  private MathLaws laws(FloatTerms floats) {
    return new MathLaws(terms, floats, MathCalls.isCorrectlyRounded(function));
  }

  private Term logb(FloatTerms in, Term x) {
    Term infinity = in.constant(in.sort().infinity());
    return terms.ite(
        laws(in).isOrdinary(x),
        in.fromInteger(binade(in, x, 0), true),
        terms.ite(in.isZero(x), in.negate(infinity), in.withSign(x, terms.bool(false))));
  }

  /** Returns {@code offset} plus the exponent of the leading bit of a finite float, not zero. */
  private Term binade(FloatTerms in, Term x, int offset) {
    FloatSort sort = in.sort();
    Term magnitude = in.magnitude(in.numeric(x));
    Term field =
        terms.zext(
            terms.extract(magnitude, sort.fractionBits(), sort.exponentBits()), Integer.SIZE);
    Term zeros = terms.zext(leadingZeros(sort, magnitude), Integer.SIZE);
    Term biased = terms.ite(terms.is(field, 0), terms.neg(zeros), field);
    return terms.sub(biased, terms.constant(Integer.SIZE, sort.bias() - offset));
  }

  /** Returns the second result of {@code frexp}, which is arbitrary for infinity and NaN. */
  Term exponent(Term operand, int width) {
    FloatTerms in = out();
    FloatSort sort = in.sort();
    Term x =
        flush(in, operand, DenormalMode.of(function, Floats.format(instruction.type())).input());
    Term magnitude = in.magnitude(in.numeric(x));
    Term exponent = terms.sext(binade(in, x, 1), width);
    Term finite = in.isBelow(x, sort.infinity());
    return terms.ite(
        finite,
        terms.ite(in.isZero(x), terms.constant(width, 0), exponent),
        arbitrary(in, terms.not(finite), magnitude, width));
  }

  private Term fraction(FloatTerms in, Term x) {
    FloatSort sort = in.sort();
    Term magnitude = in.magnitude(in.numeric(x));
    Term bits = terms.extract(magnitude, 0, sort.fractionBits());
    Term shift = terms.add(leadingZeros(sort, magnitude), terms.constant(bits.width(), 1));
    Term normal = terms.ite(in.isSubnormal(x), terms.binary(Op.SHL, bits, shift), bits);
    Term half = terms.concat(terms.constant(sort.exponentBits(), sort.bias() - 1), normal);
    Term scales = terms.and(in.isBelow(x, sort.infinity()), terms.not(in.isZero(x)));
    return in.of(in.sign(in.numeric(x)), terms.ite(scales, half, magnitude));
  }

  private Term leadingZeros(FloatSort sort, Term magnitude) {
    return terms.unary(Op.CTLZ, terms.extract(magnitude, 0, sort.fractionBits()));
  }

  /** Applies the flags to a value that the instruction only passes on. */
  Term pass(Term value) {
    checkFlags(out(), value);
    return anyZero(out(), value);
  }

  /** Makes the lane poison if {@code value} breaks {@code nnan} or {@code ninf}. */
  void checkFlags(FloatTerms floats, Term value) {
    poisonIf(Flag.NNAN, floats.isNaN(value));
    poisonIf(Flag.NINF, floats.isInfinite(value));
  }

  private void poisonIf(Flag flag, Term condition) {
    poison = instruction.has(flag) ? terms.or(poison, condition) : poison;
  }

  private Term result(Term value, FloatTerms in, List<Term> operands) {
    FloatTerms out = out();
    checkFlags(out, value);
    Term number = anyZero(out, flushOutput(out.numeric(value), terms.bool(true)));
    return instruction.has(Flag.NNAN) ? number : out.withNaN(number, anyNaN(value, in, operands));
  }

  /** Picks no payload or an operand's, which may stay signaling, and then a sign. */
  private Term anyNaN(Term value, FloatTerms in, List<Term> operands) {
    FloatTerms out = out();
    int width = out.sort().width() - 1;
    Term preferred = terms.constant(width, out.sort().quietNaN());
    Term key = out.magnitude(out.numeric(value));
    Term undecided = out.isNaN(value);
    List<Term[]> cases = new ArrayList<>();
    for (Term operand : operands) {
      Term same = payloadIn(out.sort(), in.sort(), in.magnitude(operand));
      Term available = terms.and(undecided, in.isNaN(operand));
      Term taken = terms.and(available, choose(Kind.PROPAGATE, out, available, key, same));
      Term mayStay =
          terms.all(
              List.of(
                  terms.bool(instruction.opcode() != Opcode.CANONICALIZE),
                  terms.not(terms.extract(same, out.sort().fractionBits() - 1, 1)),
                  terms.ne(same, terms.constant(width, out.sort().infinity()))));
      Term stays = choose(Kind.STAY_SIGNALING, out, terms.and(taken, mayStay), key, same);
      cases.add(
          0,
          new Term[] {
            taken, terms.ite(terms.and(mayStay, stays), same, terms.or(same, preferred))
          });
      undecided = terms.and(undecided, terms.not(taken));
    }
    Term magnitude = preferred;
    for (Term[] each : cases) {
      magnitude = terms.ite(each[0], each[1], magnitude);
    }
    return out.of(choose(Kind.NAN_SIGN, out, out.isNaN(value), key, key), magnitude);
  }

  /** Moves the top of a NaN's payload into another format. */
  private Term payloadIn(FloatSort to, FloatSort from, Term magnitude) {
    if (to.equals(from)) {
      return magnitude;
    }
    int kept = Math.min(to.fractionBits(), from.fractionBits());
    Term top =
        terms.concat(
            terms.constant(to.exponentBits(), -1),
            terms.extract(magnitude, from.fractionBits() - kept, kept));
    return kept == to.fractionBits()
        ? top
        : terms.concat(top, terms.constant(to.fractionBits() - kept, 0));
  }

  private Term anyZero(FloatTerms floats, Term value) {
    if (!instruction.has(Flag.NSZ)) {
      return value;
    }
    Term plain = floats.numeric(value);
    return floats.withZeroSign(
        value,
        choose(
            Kind.ZERO_SIGN,
            floats,
            floats.isZero(value),
            floats.magnitude(plain),
            floats.sign(plain)));
  }

  private Term flushOutput(Term value, Term computed) {
    DenormalMode.Kind mode = DenormalMode.of(function, Floats.format(instruction.type())).output();
    if (!mode.flushes()) {
      return value;
    }
    Term applies = terms.and(computed, out().isSubnormal(value));
    return terms.ite(
        choose(Kind.FLUSH, out(), applies, out().magnitude(value), value),
        flush(out(), value, mode),
        value);
  }

  private Term flush(FloatTerms floats, Term x, DenormalMode.Kind mode) {
    if (!mode.flushes()) {
      return x;
    }
    Term sign =
        terms.and(
            terms.bool(mode == DenormalMode.Kind.PRESERVE_SIGN), floats.sign(floats.numeric(x)));
    return terms.ite(floats.isSubnormal(x), floats.of(sign, terms.constant(x.width() - 1, 0)), x);
  }

  private Term preferNumber(FloatTerms in, Term x, Term y, boolean greater) {
    return terms.ite(in.isNaN(x), y, terms.ite(in.isNaN(y), x, in.extreme(greater, x, y)));
  }

  private Term compare(FloatTerms in, FloatComparison predicate, Term x, Term y) {
    Term no = terms.bool(false);
    return terms.any(
        List.of(
            predicate.holdsIfUnordered() ? in.isUnordered(x, y) : no,
            predicate.holdsIfOrdered(-1) ? in.less(x, y) : no,
            predicate.holdsIfOrdered(0) ? in.equal(x, y) : no,
            predicate.holdsIfOrdered(1) ? in.less(y, x) : no));
  }

  private Term saturate(FloatTerms in, Term x, boolean signed) {
    Term least = terms.constant(width(), signed ? Bits.signBit(width()) : BigInteger.ZERO);
    Term bound = terms.ite(in.sign(in.numeric(x)), least, terms.not(least));
    return terms.ite(
        in.fitsInteger(x, width(), signed),
        in.toInteger(x, width()),
        terms.ite(in.isNaN(x), terms.constant(width(), 0), bound));
  }

  private Term toIntegerOrAny(FloatTerms in, Term whole) {
    Term fits = in.fitsInteger(whole, width(), true);
    return terms.ite(
        fits, in.toInteger(whole, width()), arbitrary(in, terms.not(fits), whole, width()));
  }

  private Term arbitrary(FloatTerms floats, Term applies, Term key, int width) {
    return chooser.choose(
        width, new FloatChoice(Kind.ARBITRARY, floats.sort(), unlessPoison(applies), key, key));
  }

  private Term choose(Kind kind, FloatTerms floats, Term applies, Term key, Term detail) {
    return chooser.choose(
        1, new FloatChoice(kind, floats.sort(), unlessPoison(applies), key, detail));
  }

  private Term unlessPoison(Term condition) {
    return terms.and(terms.not(poison), condition);
  }

  private int width() {
    return instruction.type().width();
  }

  private FloatTerms out() {
    return floats(terms, Floats.format(instruction.type()));
  }
}
