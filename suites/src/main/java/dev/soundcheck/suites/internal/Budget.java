package dev.soundcheck.suites.internal;

import java.time.Duration;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * How long a property runs: until it has had its cases or its time, whichever comes first. A time
 * of zero or less is spent, and allows no case. An exhaustive property heeds only the time.
 *
 * @param quick whether an exhaustive property heeds the count of cases too, as in the tests
 */
public record Budget(ToLongFunction<Property<?>> cases, Optional<Duration> time, boolean quick) {
  /** What {@code suite} runs by default. */
  public static final Budget USUAL = new Budget(Property::usualCases, Optional.empty(), false);

  /** What the tests run. */
  public static final Budget QUICK = new Budget(Property::quickCases, Optional.empty(), true);

  /** Returns a budget of {@code count} cases. */
  public static Budget ofCases(long count) {
    return new Budget(property -> count, Optional.empty(), false);
  }

  /** Returns this budget with a limit on time. */
  public Budget within(Duration limit) {
    return new Budget(cases, Optional.of(limit), quick);
  }

  long casesOf(Property<?> property) {
    return property.generator().isPresent() || quick ? cases.applyAsLong(property) : Long.MAX_VALUE;
  }
}
