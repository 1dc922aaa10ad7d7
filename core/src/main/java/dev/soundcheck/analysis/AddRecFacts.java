package dev.soundcheck.analysis;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.Loop;
import java.math.BigInteger;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one value that follows a recurrence: after k back edges it is poison, or the
 * start plus k steps.
 *
 * <p>A flag says that whenever this value is not poison, that sum is exact in unbounded integers.
 * It belongs to the value, not to the recurrence: a twin with the same start and step but no flag
 * on its add goes on, and wraps, where this value has turned to poison.
 *
 * <p>Where undef is involved, all this holds of each reading, with each step read afresh.
 *
 * @param nuw the rule that gave the unsigned flag, if any has
 * @param nsw the rule that gave the signed flag, if any has
 */
record AddRecFacts(
    Loop loop,
    Part start,
    Part step,
    Inference rule,
    @Nullable Inference nuw,
    @Nullable Inference nsw) {
  /** A start or a step, and what is known of it whenever the value is computed. */
  record Part(Invariant expression, Bounds bounds) {
    static Part zero(int width) {
      return new Part(new Invariant.Literal(width, BigInteger.ZERO), Bounds.of(Range.of(width, 0)));
    }

    Range range() {
      return bounds.range();
    }

    Part apply(Opcode opcode, Part other) {
      return new Part(
          Invariants.apply(opcode, expression, other.expression),
          Bounds.after(opcode, bounds.width(), bounds, other.bounds));
    }

    Part cast(Opcode opcode, int width) {
      return new Part(
          Invariants.cast(opcode, expression, width), Bounds.after(opcode, width, bounds));
    }
  }

  AddRecFacts(Loop loop, Part start, Part step, Inference rule) {
    this(loop, start, step, rule, null, null);
  }

  int width() {
    return start.bounds.width();
  }

  Recurrence recurrence() {
    return new Recurrence(start.expression, step.expression, loop.header());
  }

  Optional<Inference> flag(boolean signed) {
    return Optional.ofNullable(signed ? nsw : nuw);
  }

  boolean has(boolean signed) {
    return flag(signed).isPresent();
  }

  /** Adds each missing flag that {@code proves} accepts, given whether it is the signed one. */
  AddRecFacts flaggedIf(Inference by, Predicate<Boolean> proves) {
    return new AddRecFacts(
        loop,
        start,
        step,
        rule,
        nuw == null && proves.test(false) ? by : nuw,
        nsw == null && proves.test(true) ? by : nsw);
  }

  /** Keeps the flags, and their rules, that were found earlier for the same value. */
  AddRecFacts keeping(AddRecFacts earlier) {
    return recurrence().equals(earlier.recurrence())
        ? new AddRecFacts(
            loop,
            start,
            step,
            rule,
            earlier.nuw == null ? nuw : earlier.nuw,
            earlier.nsw == null ? nsw : earlier.nsw)
        : this;
  }

  /** Returns the sums, as unbounded integers, of up to {@code count} steps. */
  Span travel(BigInteger count, boolean signed) {
    return new Span(BigInteger.ZERO, count).times(step.range().bounds(signed));
  }

  /** Returns the values within {@code count} back edges, which is right even if they wrap. */
  Range rangeWithin(BigInteger count) {
    return start
        .range()
        .add(travel(count, true).wrap(width()))
        .intersect(start.range().add(travel(count, false).wrap(width())));
  }

  /** Returns the values that the flags allow. */
  Range rangeByFlags() {
    Range range = Range.full(width());
    Span steps = step.range().bounds(true);
    if (has(true) && steps.min().signum() >= 0) {
      range = Range.allowedBy(Comparison.SGE, start.range());
    } else if (has(true) && steps.max().signum() <= 0) {
      range = Range.allowedBy(Comparison.SLE, start.range());
    }
    return has(false) ? range.intersect(Range.allowedBy(Comparison.UGE, start.range())) : range;
  }

  /** Returns the start's bits below the lowest that a step may have. */
  KnownBits bits() {
    return BitTransfer.lowBits(start.bounds.bits(), step.bounds.bits().trailingZeros());
  }
}
