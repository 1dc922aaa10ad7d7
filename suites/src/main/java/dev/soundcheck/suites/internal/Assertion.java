package dev.soundcheck.suites.internal;

import dev.soundcheck.runner.internal.Checker;
import dev.soundcheck.runner.internal.Evidence;
import dev.soundcheck.runner.internal.Item;
import dev.soundcheck.runner.internal.Keeping;
import dev.soundcheck.runner.internal.OrderedExecutor;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Runs a property from a user's test. */
public final class Assertion {
  private Assertion() {}

  /**
   * Runs {@code property} on one thread, since the user's subject need not be fit for more.
   *
   * @param subject the name under which failures are reported, stored and found again
   * @throws AssertionError unless the property passed
   */
  public static void holds(
      String subject, Property<?> property, Budget budget, Options options, Keeping keeping) {
    Item item;
    List<String> warnings = new ArrayList<>();
    try (Verifier verifier = new Verifier(options)) {
      Memory memory = new Memory(keeping.store(), "", warnings::add);
      item =
          new PropertyRun<>(subject, property, new Checker(verifier, keeping), memory)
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
        item.label() + "  " + subject + qualifier + "\n  " + String.join("\n  ", lines));
  }
}
