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
 * <p>A no-wrap flag says that, whenever the value is not poison, the sum is exact in unbounded
 * integers. The flag belongs to the value, not to the recurrence: another value with the same start
 * and step but no flag on its add wraps where this value becomes poison.
 *
 * <p>If undef is involved, these facts hold at each use of the value, and each use may see other
 * steps.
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
  AddRecFacts withFlagsOf(AddRecFacts earlier) {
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
  Span totalStep(BigInteger count, boolean signed) {
    return new Span(BigInteger.ZERO, count).times(step.range().bounds(signed));
  }

  /** Returns the values within {@code count} back edges, which is right even if they wrap. */
  Range rangeWithin(BigInteger count) {
    return start
        .range()
        .add(totalStep(count, true).wrap(width()))
        .intersect(start.range().add(totalStep(count, false).wrap(width())));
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

  /** Returns the known low bits of the start that no step can change. */
  KnownBits bits() {
    return BitTransfer.lowBits(start.bounds.bits(), step.bounds.bits().trailingZeros());
  }
}
