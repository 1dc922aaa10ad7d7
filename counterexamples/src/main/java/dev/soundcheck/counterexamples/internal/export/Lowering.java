package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.FloatConstants;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Typing;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lowers a rule's constant expressions and conditions to IR, for export. The instructions never
 * create poison.
 */
final class Lowering {
  private final StraightLineBuilder body;
  private final FloatLowering floats;
  private final Typing typing;
  private final Function<Expr, Optional<Operand>> known;

  /**
   * The short-circuit guard under which the current expression is evaluated, or null if it always
   * is.
   */
  private @Nullable Operand reached;

  /**
   * @param known gives registers, symbols, literals and the answers of analyses, and may give more
   */
  Lowering(StraightLineBuilder body, Typing typing, Function<Expr, Optional<Operand>> known) {
    this.body = body;
    this.floats = new FloatLowering(body);
    this.typing = typing;
    this.known = known;
  }

  /**
   * Returns the condition as an i1. Where evaluating the condition divides by zero, the IR does
   * too.
   *
   * @param answers gives what an analysis says to a test, on top of the property itself
   */
  Operand condition(Precondition condition, Function<Precondition.Test, Operand> answers) {
    if (condition instanceof Precondition.Fixed fixed) {
      return Constant.of(body.type(1), fixed.value() ? 1 : 0);
    }
    if (condition instanceof Precondition.Not not) {
      return body.not(condition(not.operand(), answers));
    }
    if (condition instanceof Precondition.And and) {
      return join(Opcode.AND, and.left(), and.right(), answers);
    }
    if (condition instanceof Precondition.Or or) {
      return join(Opcode.OR, or.left(), or.right(), answers);
    }
    if (condition instanceof Precondition.Compare compare) {
      Detail predicate =
          typing.type(compare.left()) instanceof Type.Floating
              ? FloatConstants.predicate(compare.comparison())
              : compare.comparison();
      return body.compare(predicate, value(compare.left()), value(compare.right()));
    }
    Precondition.Test test = (Precondition.Test) condition;
    if (!test.asksAnalysis()) {
      return property(test);
    }
    Operand answer = answers.apply(test);
    return test.predicate().isSyntactic() ? answer : body.apply(Opcode.AND, answer, property(test));
  }

  /** Returns whether the arguments of a test have its property. */
  Operand property(Precondition.Test test) {
    if (test.predicate().flag().isPresent()) {
      return Constant.of(body.type(1), typing.hasFlag(test) ? 1 : 0);
    }
    Operand a = value(test.arguments().get(0));
    Operand b = test.arguments().size() == 1 ? a : value(test.arguments().get(1));
    Constant one = Constant.of(a.type(), 1);
    return switch (test.predicate()) {
      case POWER_OF_2 -> body.is(body.apply(Opcode.CTPOP, a), 1);
      case POWER_OF_2_OR_ZERO -> body.compare(Comparison.ULE, body.apply(Opcode.CTPOP, a), one);
      case SIGN_BIT ->
          body.compare(
              Comparison.EQ,
              a,
              Constant.of(a.type(), BigInteger.ONE.shiftLeft(a.type().width() - 1)));
      case SHIFTED_MASK -> {
        Operand filled = body.apply(Opcode.OR, a, body.apply(Opcode.SUB, a, one));
        Operand isMask =
            body.is(body.apply(Opcode.AND, filled, body.apply(Opcode.ADD, filled, one)), 0);
        yield body.apply(Opcode.AND, isMask, body.not(body.is(a, 0)));
      }
      case MASKED_ZERO -> body.is(body.apply(Opcode.AND, a, b), 0);
      case NSW_ADD -> fits(Opcode.SADD_OVERFLOW, a, b);
      case NUW_ADD -> fits(Opcode.UADD_OVERFLOW, a, b);
      case NSW_SUB -> fits(Opcode.SSUB_OVERFLOW, a, b);
      case NUW_SUB -> body.compare(Comparison.UGE, a, b);
      case NSW_MUL -> fits(Opcode.SMUL_OVERFLOW, a, b);
      case NUW_MUL -> fits(Opcode.UMUL_OVERFLOW, a, b);
      case NSW_SHL -> shiftsBack(Opcode.ASHR, a, b);
      case NUW_SHL -> shiftsBack(Opcode.LSHR, a, b);
      case ONE_USE, CONSTANT, FREE_TO_INVERT -> Constant.of(body.type(1), 1);
      case NOT_NEGATIVE_ZERO, FP_IDENTICAL, FP_INTEGER -> floats.property(test.predicate(), a, b);
      case HAS_NNAN, HAS_NINF, HAS_NSZ ->
          throw new IllegalArgumentException(test + " is no test of a value");
    };
  }

  /** Returns whether an analysis may give {@code answer}, which has the type of its subject. */
  Operand allows(Expr.Call analysis, Operand answer) {
    Operand subject = value(analysis.arguments().get(0));
    Operand exact = apply(analysis.function(), subject, subject);
    return analysis.function() == Builtin.SIGN_BITS
        ? body.compare(
            Comparison.ULT, body.apply(Opcode.SUB, answer, Constant.of(answer.type(), 1)), exact)
        : body.compare(Comparison.EQ, body.apply(Opcode.AND, exact, answer), answer);
  }

  Operand value(Expr expr) {
    Optional<Operand> given = known.apply(expr);
    if (given.isPresent()) {
      return typing.type(expr) instanceof Type.Floating
          ? given.get()
          : body.resize(Opcode.ZEXT, given.get(), typing.width(expr));
    }
    Expr.Call call = (Expr.Call) expr;
    if (call.function().isOfType()) {
      return Constant.of(body.type(typing.width(expr)), typing.measure(call));
    }
    Operand a = value(call.arguments().get(0));
    Operand b = call.arguments().size() == 1 ? a : value(call.arguments().get(1));
    if (typing.isOnFloats(call)) {
      return floats.apply(call.function(), typing.type(call), a, b);
    }
    Opcode extension = call.function() == Builtin.SEXT ? Opcode.SEXT : Opcode.ZEXT;
    return body.resize(extension, apply(call.function(), a, b), typing.width(expr));
  }

  private Operand join(
      Opcode opcode,
      Precondition left,
      Precondition right,
      Function<Precondition.Test, Operand> answers) {
    Operand first = condition(left, answers);
    Operand outer = reached;
    boolean divides =
        right
            .atoms()
            .flatMap(atom -> atom.arguments().stream())
            .flatMap(Expr::all)
            .anyMatch(expr -> expr instanceof Expr.Call call && call.function().isDivision());
    if (divides) {
      Operand goesOn = opcode == Opcode.AND ? first : body.not(first);
      reached = outer == null ? goesOn : body.apply(Opcode.AND, outer, goesOn);
    }
    Operand second = condition(right, answers);
    reached = outer;
    return body.apply(opcode, first, second);
  }

  private Operand apply(Builtin function, Operand a, Operand b) {
    Constant zero = Constant.of(a.type(), 0);
    Constant top = Constant.of(a.type(), a.type().width() - 1L);
    return switch (function) {
      case OR -> body.apply(Opcode.OR, a, b);
      case XOR -> body.apply(Opcode.XOR, a, b);
      case AND -> body.apply(Opcode.AND, a, b);
      case SHL -> body.apply(Opcode.SELECT, inRange(b), body.apply(Opcode.SHL, a, b), zero);
      case LSHR -> body.apply(Opcode.SELECT, inRange(b), body.apply(Opcode.LSHR, a, b), zero);
      case ASHR -> body.apply(Opcode.ASHR, a, body.apply(Opcode.UMIN, b, top));
      case ADD -> body.apply(Opcode.ADD, a, b);
      case SUB -> body.apply(Opcode.SUB, a, b);
      case MUL -> body.apply(Opcode.MUL, a, b);
      case UDIV -> body.apply(Opcode.UDIV, a, divisor(b));
      case UREM -> body.apply(Opcode.UREM, a, divisor(b));
      case SDIV -> signed(true, a, divisor(b));
      case SREM -> signed(false, a, divisor(b));
      case NOT, KNOWN_ZEROS -> body.not(a);
      case NEG -> body.apply(Opcode.SUB, zero, a);
      case ABS -> body.apply(Opcode.ABS, a);
      case SMIN -> body.apply(Opcode.SMIN, a, b);
      case SMAX -> body.apply(Opcode.SMAX, a, b);
      case UMIN -> body.apply(Opcode.UMIN, a, b);
      case UMAX -> body.apply(Opcode.UMAX, a, b);
      case LOG2 -> body.apply(Opcode.USUB_SAT, top, body.apply(Opcode.CTLZ, a));
      case LEADING_ZEROS -> body.apply(Opcode.CTLZ, a);
      case TRAILING_ZEROS -> body.apply(Opcode.CTTZ, a);
      case WIDTH -> Constant.of(a.type(), a.type().width());
      case ZEXT, SEXT, TRUNC, KNOWN_ONES -> a;
      case SIGN_BITS ->
          body.apply(Opcode.CTLZ, body.apply(Opcode.XOR, a, body.apply(Opcode.ASHR, a, top)));
      case MANTISSA_WIDTH, FPEXT, FPTRUNC, FPTOSI, FPTOUI, SITOFP, UITOFP ->
          throw new IllegalArgumentException(function + " is no function on integers");
    };
  }

  private Operand divisor(Operand b) {
    return reached == null ? b : body.apply(Opcode.SELECT, reached, b, Constant.of(b.type(), 1));
  }

  /**
   * Signed division of constants wraps for the minimum divided by -1, where the instruction is
   * undefined.
   */
  private Operand signed(boolean quotient, Operand a, Operand b) {
    if (a.type().width() == 1) {
      return body.apply(quotient ? Opcode.UDIV : Opcode.UREM, a, b);
    }
    Operand negates = body.is(b, -1);
    Operand safe = body.apply(Opcode.SELECT, negates, Constant.of(b.type(), 1), b);
    Operand result = body.apply(quotient ? Opcode.SDIV : Opcode.SREM, a, safe);
    return quotient ? body.apply(Opcode.SELECT, negates, apply(Builtin.NEG, a, a), result) : result;
  }

  private Operand fits(Opcode opcode, Operand a, Operand b) {
    Type type = new Type.Struct(List.of(a.type(), body.type(1)));
    Operand pair = body.add(Instruction.of(opcode, "pair", type, a, b));
    Instruction overflow = Instruction.of(Opcode.EXTRACT_VALUE, "overflow", body.type(1), pair);
    return body.not(body.add(overflow.withDetail(new Detail.Indices(List.of(1)))));
  }

  private Operand shiftsBack(Opcode right, Operand a, Operand amount) {
    Operand back = body.apply(right, body.apply(Opcode.SHL, a, amount), amount);
    Operand same = body.compare(Comparison.EQ, back, a);
    return body.apply(Opcode.SELECT, inRange(amount), same, Constant.of(same.type(), 0));
  }

  private Operand inRange(Operand amount) {
    return body.compare(Comparison.ULT, amount, Constant.of(amount.type(), amount.type().width()));
  }
}
