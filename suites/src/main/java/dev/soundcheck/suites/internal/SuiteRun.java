package dev.soundcheck.suites.internal;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.internal.Subject;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A run of the {@code suite} command. */
public final class SuiteRun {
  /** A flaw is known to be there, so the default is to look until it is found, but not for ever. */
  private static final Budget HUNT = Budget.ofCases(Long.MAX_VALUE).within(Duration.ofMinutes(1));

  private final List<Suite> suites;
  private final boolean named;
  private final String flaw;

  /**
   * Chooses among {@code all}.
   *
   * @param names none for every suite, or for every suite that has the flaw
   * @param flaw empty for the sound subjects
   * @throws UsageException if a name or the flaw is not known
   */
  public SuiteRun(List<Suite> all, List<String> names, String flaw) {
    List<String> known = all.stream().map(Suite::name).toList();
    for (String name : names) {
      if (!known.contains(name)) {
        throw new UsageException(
            "there is no suite " + name + "; there are " + String.join(", ", known));
      }
    }
    this.flaw = flaw;
    this.named = !names.isEmpty();
    this.suites =
        all.stream()
            .filter(
                suite -> named ? names.contains(suite.name()) : flaw.isEmpty() || hasFlaw(suite))
            .toList();
    if (!flaw.isEmpty() && suites.stream().noneMatch(this::hasFlaw)) {
      List<String> owners = all.stream().filter(this::hasFlaw).map(Suite::name).toList();
      throw new UsageException(
          owners.isEmpty()
              ? "there is no flaw " + flaw + "; suite --list shows them"
              : "the flaw " + flaw + " belongs to the suite " + String.join(" and ", owners));
    }
  }

  private boolean hasFlaw(Suite suite) {
    return suite.flaws().stream().anyMatch(known -> known.name().equals(flaw));
  }

  /** Returns the chosen suites. */
  public List<Suite> suites() {
    return suites;
  }

  /** Returns the budget for a user who gave none. */
  public Budget defaultBudget() {
    return flaw.isEmpty() ? Budget.USUAL : HUNT;
  }

  /**
   * Runs the properties in order. Each gets the budget's cases, and they share the budget's time.
   */
  public void run(Budget budget, Checker checker, OrderedExecutor executor, Sink sink)
      throws IOException {
    long seed = checker.verifier().options().seed();
    sink.remark("seed " + seed + "; repeat this run with --seed " + seed);
    Map<String, Property<?>> properties = properties(sink);
    StoredFailures memory = new StoredFailures(checker.keeping().store(), flaw, sink::remark);
    long start = System.nanoTime();
    int done = 0;
    for (Map.Entry<String, Property<?>> entry : properties.entrySet()) {
      int before = done++;
      Duration spent = Duration.ofNanos(System.nanoTime() - start);
      // An exhaustive property passes only if it ends, so it may take half of the time that is
      // left.
      int left = properties.size() - before;
      int parts = entry.getValue().generator().isPresent() ? left : Math.min(left, 2);
      Budget share =
          budget.time().map(all -> budget.within(all.minus(spent).dividedBy(parts))).orElse(budget);
      PropertyRun.Progress progress =
          (fraction, cases) ->
              sink.progress((before + fraction) / properties.size(), entry.getKey() + " " + cases);
      Item item;
      try {
        item =
            new PropertyRun<>(
                    entry.getKey(), subjectOf(entry.getKey()), entry.getValue(), checker, memory)
                .run(share, executor, progress);
      } catch (IOException | RuntimeException e) {
        item = Item.failure(Origin.named(entry.getKey()), e);
      }
      sink.accept(item);
      if (item.verdict() == Verdict.REFUTED && budget.equals(HUNT) && suites.size() == 1) {
        return;
      }
    }
  }

  /**
   * Returns what rechecks an entry that a suite stored: its property, with this run's flaw or none.
   */
  public Subject subject(Verifier verifier) {
    Map<String, Property<?>> bySubject = new HashMap<>();
    for (Suite suite : suites) {
      for (Property<?> property : suite.properties(hasFlaw(suite) ? flaw : "")) {
        bySubject.put(subjectOf(suite.name() + "/" + property.name()), property);
      }
    }
    return entry ->
        entry.subject().map(bySubject::get).flatMap(property -> recheck(property, entry, verifier));
  }

  /** Returns the subject of the entries that a property stores, whatever the flaw. */
  private static String subjectOf(String property) {
    return "suite " + property;
  }

  private static <T> Optional<Result> recheck(
      Property<T> property, Entry entry, Verifier verifier) {
    return property
        .recall(entry.refutation())
        .map(value -> property.recheck(value, verifier).result(entry.refutation()));
  }

  private Map<String, Property<?>> properties(Sink sink) {
    Map<String, Property<?>> properties = new LinkedHashMap<>();
    for (Suite suite : suites) {
      Optional<String> obstacle = suite.obstacle();
      if (obstacle.isEmpty()) {
        for (Property<?> property : suite.properties(hasFlaw(suite) ? flaw : "")) {
          properties.put(suite.name() + "/" + property.name(), property);
        }
      } else if (named) {
        sink.accept(
            Item.builder(Origin.named(suite.name()), Verdict.UNSUPPORTED)
                .reason(obstacle.get())
                .build());
      } else {
        sink.remark("skipped the suite " + suite.name() + ": " + obstacle.get());
      }
    }
    return properties;
  }
}
