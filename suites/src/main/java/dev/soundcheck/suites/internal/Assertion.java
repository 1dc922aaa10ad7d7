package dev.soundcheck.suites.internal;

import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.StorePolicy;
import dev.soundcheck.runner.internal.result.Evidence;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** What the checks of a user's own code share: their settings, and how a property fails a test. */
public final class Assertion {
  private static final String SEED = "soundcheck.seed";

  private final String name;
  private final String subject;
  private long seed = defaultSeed();
  private Optional<Path> store = Optional.of(Path.of(".soundcheck", "counterexamples"));

  /**
   * Starts a check, whose failures are stored under the subject {@code kind} and {@code name}.
   *
   * @throws IllegalArgumentException if a stored entry would not give the name back as it is
   */
  public Assertion(String kind, String name) {
    if (!name.matches("[^\\p{C}\\p{Z}]++(?: ++[^\\p{C}\\p{Z}]++)*+")) {
      throw new IllegalArgumentException(
          "a "
              + kind
              + " needs a name on one line, with no space at either end, not '"
              + name
              + "'");
    }
    this.name = name;
    this.subject = kind + " " + name;
  }

  private static long defaultSeed() {
    String given = System.getProperty(SEED, "");
    try {
      return given.isEmpty()
          ? ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE)
          : Long.parseLong(given);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("the property " + SEED + " is no number: " + given, e);
    }
  }

  /** Returns {@code count}, if a property can be run on that many cases. */
  public static long cases(long count) {
    if (count < 1) {
      throw new IllegalArgumentException("there must be a case, not " + count);
    }
    return count;
  }

  /** Sets the seed. */
  public void seed(long value) {
    seed = value;
  }

  /** Sets where failures are kept, if anywhere. */
  public void store(Optional<Path> folder) {
    store = folder;
  }

  /**
   * Runs {@code property} on one thread, since the user's subject need not be fit for more.
   *
   * @throws AssertionError unless the property passed
   */
  public void holds(Property<?> property, Budget budget, Options options) {
    Item item;
    List<String> warnings = new ArrayList<>();
    try (Verifier verifier = new Verifier(options.toBuilder().seed(seed).build())) {
      StoredFailures memory = new StoredFailures(store, "", warnings::add);
      item =
          new PropertyRun<>(
                  name,
                  subject,
                  property,
                  new Checker(verifier, new StorePolicy(true, store)),
                  memory)
              .run(budget, new OrderedExecutor(1), (fraction, cases) -> {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    warnings.forEach(System.err::println);
    if (item.verdict() == Verdict.PASSED) {
      return;
    }
    List<String> lines = new ArrayList<>(List.of(item.reason()));
    lines.addAll(item.details());
    item.evidence()
        .map(Evidence::storedAt)
        .filter(path -> !path.isEmpty())
        .ifPresent(path -> lines.add("stored   " + path));
    lines.addAll(item.notes());
    String qualifier = item.qualifier().isEmpty() ? "" : ", " + item.qualifier();
    throw new AssertionError(
        item.label() + "  " + name + qualifier + "\n  " + String.join("\n  ", lines));
  }
}
