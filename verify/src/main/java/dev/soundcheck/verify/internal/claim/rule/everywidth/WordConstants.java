package dev.soundcheck.verify.internal.claim.rule.everywidth;

import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.ONES;
import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.ZERO;
import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.not;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Predicate;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton;
import java.util.List;
import java.util.function.Function;

/**
 * Constant expressions and preconditions as streams. Each answer of an analysis is arbitrary, and
 * is tied to its register only by {@link #facts}.
 */
final class WordConstants {
  private final StreamAutomaton streams;
  private final StreamRing ring;
  private final Words words;
  private final Widths widths;

  WordConstants(StreamAutomaton streams, StreamRing ring, Words words, Widths widths) {
    this.streams = streams;
    this.ring = ring;
    this.words = words;
    this.widths = widths;
  }

  int value(Expr expr) {
    if (expr instanceof Expr.Literal literal) {
      return ring.literal(literal.value());
    }
    if (expr instanceof Expr.Bool bool) {
      return bool.value() ? ONES : ZERO;
    }
    if (!(expr instanceof Expr.Call call)) {
      return words.arbitrary(widths.of(expr), "symbol", ((Expr.Symbol) expr).name());
    }
    Builtin function = call.function();
    Width width = widths.of(call.arguments().get(0));
    if (function == Builtin.WIDTH) {
      return words.measure(width);
    }
    if (call.asksAnalysis()) {
      return streams.input("answer", call.toString());
    }
    int a = value(call.arguments().get(0));
    return switch (function) {
      // These are named as their opcodes are.
      case OR,
          XOR,
          AND,
          SHL,
          ASHR,
          LSHR,
          ADD,
          SUB,
          MUL,
          UDIV,
          SDIV,
          UREM,
          SREM,
          SMIN,
          SMAX,
          UMIN,
          UMAX ->
          words.binary(Opcode.valueOf(function.name()), width, a, value(call.arguments().get(1)));
      case NOT, KNOWN_ZEROS -> not(a);
      case NEG -> ring.subtract(ZERO, a);
      case ABS -> words.abs(width, a);
      case TRUNC, KNOWN_ONES -> a;
      case ZEXT -> words.zeroExtend(width, a);
      case SEXT -> words.signExtend(width, a);
      // The stream is the whole count, of which the expression's own type reads the low bits.
      case LOG2, LEADING_ZEROS, TRAILING_ZEROS, SIGN_BITS ->
          words.uninterpreted(function, width, a);
      case WIDTH, MANTISSA_WIDTH, FPEXT, FPTRUNC, FPTOSI, FPTOUI, SITOFP, UITOFP ->
          throw new OutsideFragment();
    };
  }

  /** Returns the condition that a part of {@code expr} divides by zero. */
  int faults(Expr expr) {
    int faults = ZERO;
    for (Expr part : expr.all().toList()) {
      if (part instanceof Expr.Call call && call.function().isDivision()) {
        faults = streams.or(faults, words.isZero(widths.of(call), value(call.arguments().get(1))));
      }
    }
    return faults;
  }

  /**
   * Returns a condition that is true wherever the precondition holds. It may also be true where the
   * precondition divides by zero, which only adds to what must be proved.
   */
  int holds(Precondition condition) {
    if (condition instanceof Precondition.Fixed fixed) {
      return fixed.value() ? ONES : ZERO;
    }
    if (condition instanceof Precondition.Not negation) {
      return not(holds(negation.operand()));
    }
    if (condition instanceof Precondition.And and) {
      return streams.and(holds(and.left()), holds(and.right()));
    }
    if (condition instanceof Precondition.Or or) {
      return streams.or(holds(or.left()), holds(or.right()));
    }
    if (condition instanceof Precondition.Compare compare) {
      return words.compare(
          compare.comparison(),
          widths.of(compare.left()),
          value(compare.left()),
          value(compare.right()));
    }
    Precondition.Test test = (Precondition.Test) condition;
    return test.asksAnalysis()
        ? streams.parameter("answer", test.toString())
        : property(test, test.arguments().stream().map(this::value).toList());
  }

  /**
   * Returns that no analysis lies about one execution of the source. Nothing is assumed of a count
   * of sign bits.
   */
  int facts(Rule rule, Function<Expr, Word> execution) {
    int facts = ONES;
    for (Precondition atom : rule.precondition().atoms().toList()) {
      if (atom instanceof Precondition.Test test
          && test.asksAnalysis()
          && !test.predicate().isSyntactic()) {
        List<Word> values = test.arguments().stream().map(execution).toList();
        int excused = values.stream().mapToInt(Word::poison).reduce(not(holds(test)), streams::or);
        facts =
            streams.and(
                facts,
                streams.or(excused, property(test, values.stream().map(Word::bits).toList())));
      }
    }
    for (Expr expr : rule.expressions().toList()) {
      if (expr instanceof Expr.Call call
          && call.asksAnalysis()
          && call.function() != Builtin.SIGN_BITS) {
        Word subject = execution.apply(call.arguments().get(0));
        int contrary =
            call.function() == Builtin.KNOWN_ZEROS ? subject.bits() : not(subject.bits());
        int right = words.isZero(widths.of(call), streams.and(value(call), contrary));
        facts = streams.and(facts, streams.or(subject.poison(), right));
      }
    }
    return facts;
  }

  private int property(Precondition.Test test, List<Integer> values) {
    Predicate predicate = test.predicate();
    Width width = widths.of(test.arguments().get(0));
    int a = values.get(0);
    int b = values.get(values.size() - 1);
    return switch (predicate) {
      case POWER_OF_2 -> streams.and(not(words.isZero(width, a)), hasAtMostOneBit(width, a));
      case POWER_OF_2_OR_ZERO -> hasAtMostOneBit(width, a);
      case SIGN_BIT -> words.isEqual(width, a, width.top());
      // Exactly one run of ones starts.
      case SHIFTED_MASK ->
          streams.and(
              not(words.isZero(width, a)),
              hasAtMostOneBit(width, streams.and(a, not(streams.delay(a)))));
      case MASKED_ZERO -> words.isZero(width, streams.and(a, b));
      case NSW_ADD, NUW_ADD ->
          not(words.overflows(Opcode.ADD, predicate == Predicate.NSW_ADD, width, a, b));
      case NSW_SUB, NUW_SUB ->
          not(words.overflows(Opcode.SUB, predicate == Predicate.NSW_SUB, width, a, b));
      case NSW_MUL, NUW_MUL ->
          not(words.overflows(Opcode.MUL, predicate == Predicate.NSW_MUL, width, a, b));
      case NSW_SHL, NUW_SHL ->
          not(
              streams.or(
                  words.isOversized(width, b),
                  words.overflows(Opcode.SHL, predicate == Predicate.NSW_SHL, width, a, b)));
      case ONE_USE, CONSTANT, FREE_TO_INVERT -> ONES;
      case NOT_NEGATIVE_ZERO, FP_IDENTICAL, FP_INTEGER, HAS_NNAN, HAS_NINF, HAS_NSZ ->
          throw new OutsideFragment();
    };
  }

  private int hasAtMostOneBit(Width width, int a) {
    return words.isZero(width, streams.and(a, streams.seen(a)));
  }
}
