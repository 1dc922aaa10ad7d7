package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Premise;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.statement.Wrap;
import dev.soundcheck.verify.internal.encode.Abstraction;
import dev.soundcheck.verify.internal.encode.LaneEncoder;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * Encodes a claim's expressions, and the condition that a statement is false. Poison stands for an
 * expression with no value.
 */
public final class ClaimEncoder {
  private final Terms terms;
  private final LaneEncoder integers;

  private final Abstraction memory;
  private final int pointerWidth;

  ClaimEncoder(Terms terms, Scope scope, Abstraction memory) {
    this.memory = memory;
    this.pointerWidth = scope.width(Type.POINTER);
    this.terms = terms;
    this.integers = new LaneEncoder(terms);
  }

  /** Returns an integer, or a pointer's address. */
  LaneTerms number(ValueTerms value) {
    LaneTerms lane = value.lanes().get(0);
    return value.type().equals(Type.POINTER)
        ? new LaneTerms(parts(lane.bits()).address(), lane.poison())
        : lane;
  }

  PointerTerms parts(Term pointer) {
    return PointerTerms.of(terms, pointer, pointerWidth);
  }

  LaneTerms value(Expression expression, Frame frame) {
    if (expression instanceof Expression.Address address) {
      return number(
          address.pointer() instanceof Operand.Address global
              ? memory.addressOf(global.global())
              : frame.get(((Register) address.pointer()).name()));
    }
    if (expression instanceof Expression.Literal literal) {
      return new LaneTerms(terms.constant(literal.width(), literal.value()), terms.bool(false));
    }
    if (expression instanceof Expression.Read read) {
      return frame.lane(new StateKey.Named(read.register().name()));
    }
    if (expression instanceof Expression.Recurrence recurrence && !recurrence.isAffine()) {
      return frame.lane(new Ghost.Chain(recurrence));
    }
    List<LaneTerms> operands = values(expression.operands(), frame);
    LaneTerms result = operands.get(0);
    if (expression instanceof Expression.Cast cast) {
      Term bits = integers.cast(cast.opcode(), result.bits(), cast.width()).bits();
      return new LaneTerms(bits, result.poison());
    }
    if (expression instanceof Expression.Recurrence recurrence) {
      // The counter is at least as wide as the loop's recurrences.
      Term count =
          terms.extract(
              frame.get(new Ghost.Count(recurrence.loop())).bits(), 0, recurrence.width());
      return new LaneTerms(
          terms.add(result.bits(), terms.mul(count, operands.get(1).bits())), anyPoison(operands));
    }
    for (LaneTerms next : operands.subList(1, operands.size())) {
      result = apply(((Expression.Operation) expression).operator(), result, next);
    }
    return result;
  }

  List<LaneTerms> values(List<Expression> expressions, Frame frame) {
    return expressions.stream().map(expression -> value(expression, frame)).toList();
  }

  /** Returns when a statement is false of a value that has been computed. */
  Term brokenByValue(Statement statement, Frame frame) {
    ValueTerms subject = frame.get(statement.subject());
    LaneTerms value = number(subject);
    List<LaneTerms> lanes = Scope.isNumber(subject.type()) ? List.of(value) : subject.lanes();
    if (statement instanceof Statement.InRange inRange) {
      return terms.any(
          lanes.stream()
              .map(lane -> unless(lane, outside(terms, lane.bits(), inRange.range())))
              .toList());
    }
    if (statement instanceof Statement.HasBits hasBits) {
      return terms.any(
          lanes.stream()
              .map(lane -> unless(lane, lacks(terms, lane.bits(), hasBits.bits())))
              .toList());
    }
    if (statement instanceof Statement.NoWrap noWrap) {
      LaneTerms before = number(frame.get(new Ghost.Previous(statement.subject())));
      Term step = terms.sub(value.bits(), before.bits());
      return unless(
          value,
          unless(before, addWraps(before.bits(), step, noWrap.signed() ? Wrap.NSW : Wrap.NUW)));
    }
    if (statement instanceof Statement.Equal equal) {
      LaneTerms expected = value(equal.expression(), frame);
      return unless(value, unless(expected, terms.ne(value.bits(), expected.bits())));
    }
    return unless(value, brokenFlag((Statement.Flagged) statement, frame));
  }

  /** Returns when an iteration is past a bound. The counter is at least as wide as the bound. */
  Term brokenByIteration(Statement.Backedges bound, Frame frame) {
    return compareCount(bound, frame, (taken, count) -> terms.ult(count, taken));
  }

  /** Returns when a statement about a loop may be false as the loop is left. */
  Term brokenByExit(Statement statement, Frame frame) {
    if (statement instanceof Statement.Backedges backedges) {
      Term mayBeZero = terms.bool(backedges.relation() == Statement.Relation.EXACTLY_OR_ZERO);
      return compareCount(
          backedges,
          frame,
          (taken, count) ->
              terms.and(
                  terms.ne(taken, count), terms.not(terms.and(mayBeZero, terms.is(taken, 0)))));
    }
    if (!(statement instanceof Statement.TripMultiple multiple)) {
      return brokenFlag((Statement.Flagged) statement, frame);
    }
    // The counter is at least as wide as the factor, so its low bits settle a power of two.
    Term taken = frame.get(new Ghost.Count(statement.subject())).bits();
    Term rest = terms.binary(Op.UREM, taken, terms.constant(taken.width(), multiple.factor()));
    Term wrong =
        terms.ne(rest, terms.constant(taken.width(), multiple.factor().subtract(BigInteger.ONE)));
    return multiple.factor().bitCount() == 1
        ? wrong
        : terms.or(wrong, frame.get(new Ghost.Overflowed(statement.subject())).bits());
  }

  /** Returns when adding {@code step} to {@code a} wraps; for {@code NW}, as for {@code NUW}. */
  Term addWraps(Term a, Term step, Wrap wrap) {
    return wrap == Wrap.NUSW
        ? terms.xor(terms.ult(terms.add(a, step), a), terms.isNegative(step))
        : integers.overflows(Opcode.ADD, wrap == Wrap.NSW, a, step);
  }

  Term compare(Term a, Comparison comparison, Term b) {
    return integers.compare(comparison, a, b).bits();
  }

  /** Returns when a lane is not in a range. */
  public static Term outside(Terms terms, Term bits, Range range) {
    if (range.isFull()) {
      return terms.bool(false);
    }
    Term offset = terms.sub(bits, terms.constant(bits.width(), range.lower()));
    return terms.ule(terms.constant(bits.width(), range.size()), offset);
  }

  /** Returns when a lane does not have some bits. */
  public static Term lacks(Terms terms, Term bits, KnownBits known) {
    Term mask = terms.constant(bits.width(), known.zeros().or(known.ones()));
    return known.isEmpty()
        ? terms.bool(true)
        : terms.ne(terms.and(bits, mask), terms.constant(bits.width(), known.ones()));
  }

  /** Returns {@code condition} where {@code value} is not poison, and otherwise false. */
  Term unless(LaneTerms value, Term condition) {
    return terms.and(terms.not(value.poison()), condition);
  }

  Term anyPoison(List<LaneTerms> values) {
    return terms.any(values.stream().map(LaneTerms::poison).toList());
  }

  private Term compareCount(
      Statement.Backedges backedges, Frame frame, BinaryOperator<Term> wrong) {
    LaneTerms count = value(backedges.count(), frame);
    Term taken = frame.get(new Ghost.Count(backedges.subject())).bits();
    Term overflowed = frame.get(new Ghost.Overflowed(backedges.subject())).bits();
    Term broken =
        unless(
            count,
            terms.or(overflowed, wrong.apply(taken, terms.zext(count.bits(), taken.width()))));
    for (Premise premise : backedges.premises()) {
      broken = terms.and(broken, holds(premise, frame));
    }
    return broken;
  }

  private Term holds(Premise premise, Frame frame) {
    if (premise instanceof Premise.NoWrap noWrap) {
      LaneTerms wraps = wraps(noWrap.recurrence(), noWrap.wrap(), frame);
      return unless(wraps, terms.not(wraps.bits()));
    }
    List<LaneTerms> sides = values(premise.expressions(), frame);
    Comparison comparison = ((Premise.Compares) premise).comparison();
    return terms.and(
        terms.not(anyPoison(sides)), compare(sides.get(0).bits(), comparison, sides.get(1).bits()));
  }

  private Term brokenFlag(Statement.Flagged flagged, Frame frame) {
    LaneTerms wraps = wraps(flagged.expression(), flagged.wrap(), frame);
    return unless(wraps, wraps.bits());
  }

  private LaneTerms wraps(Expression expression, Wrap wrap, Frame frame) {
    if (expression instanceof Expression.Recurrence recurrence) {
      return frame.lane(new Ghost.Wrapped(recurrence, wrap));
    }
    List<LaneTerms> operands = values(expression.operands(), frame);
    boolean sum = ((Expression.Operation) expression).operator() == Expression.Operator.ADD;
    boolean signed = wrap == Wrap.NSW;
    if (operands.size() == 2) {
      Term wraps =
          integers.overflows(
              sum ? Opcode.ADD : Opcode.MUL,
              signed,
              operands.get(1).bits(),
              operands.get(0).bits());
      return new LaneTerms(wraps, anyPoison(operands));
    }
    int width = expression.width();
    int wide =
        sum ? width + BigInteger.valueOf(operands.size()).bitLength() : width * operands.size();
    UnaryOperator<Term> extend = bits -> signed ? terms.sext(bits, wide) : terms.zext(bits, wide);
    Term exact =
        operands.stream()
            .map(LaneTerms::bits)
            .map(extend)
            .reduce(sum ? terms::add : terms::mul)
            .orElseThrow();
    return new LaneTerms(
        terms.ne(exact, extend.apply(terms.extract(exact, 0, width))), anyPoison(operands));
  }

  private LaneTerms apply(Expression.Operator operator, LaneTerms left, LaneTerms right) {
    Term a = left.bits();
    Term b = right.bits();
    // Every other operator is named as its opcode is.
    Opcode opcode =
        operator == Expression.Operator.UMIN_SEQ ? Opcode.UMIN : Opcode.valueOf(operator.name());
    Term poison =
        switch (operator) {
          case UDIV -> terms.or(right.poison(), terms.is(b, 0));
          case UMIN_SEQ -> terms.and(right.poison(), terms.not(terms.is(a, 0)));
          case ADD, MUL, UMAX, SMAX, UMIN, SMIN -> right.poison();
        };
    return new LaneTerms(integers.bits(opcode, a, b), terms.or(left.poison(), poison));
  }
}
