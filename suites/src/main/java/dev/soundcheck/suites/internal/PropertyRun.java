package dev.soundcheck.suites.internal;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.generators.internal.Statistics;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.result.Evidence;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.IoErrors;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One run of one property. Results are taken in the order of the cases and the run ends at the
 * first failure, so what it reports does not depend on the number of threads.
 */
public final class PropertyRun<T> {
  /** Hears how far a run is: the fraction, and the cases so far. */
  public interface Progress {
    /** Is told after each case. */
    void at(double fraction, long cases);
  }

  /** With fewer cases, a failure rate of one in ten could not be ruled out. */
  public static final long FEWEST_CASES = 30;

  /** A budget of time shortens the time-out of a case, but not below this. */
  private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(1);

  private final String name;
  private final String subject;
  private final Property<T> property;
  private final Checker checker;
  private final StoredFailures memory;
  private final long seed;
  private final Map<String, Long> shapes = new TreeMap<>();
  private final Map<String, String> remarks = new LinkedHashMap<>();
  private boolean timeRanOut;
  private long drawn;
  private long passed;
  private long undecided;
  private String firstDoubt = "";
  private Item.@Nullable Builder failed;

  /** A batch, and either its trial or what its check threw. */
  private record Attempt<T>(List<T> batch, @Nullable Trial trial, @Nullable Throwable thrown) {}

  /**
   * Prepares a run under {@code name}, with the seed of the checker's verifier.
   *
   * @param subject under which failures are stored, and found again
   */
  public PropertyRun(
      String name, String subject, Property<T> property, Checker checker, StoredFailures memory) {
    this.memory = memory;
    this.name = name;
    this.subject = subject;
    this.property = property;
    this.checker = checker;
    this.seed = checker.verifier().options().seed();
  }

  /** Checks the stored failures again, and then new cases. Call it once. */
  public Item run(Budget budget, OrderedExecutor executor, Progress progress) throws IOException {
    long start = System.nanoTime();
    for (T stored : memory.recall(subject, property)) {
      Optional<Trial.Failure> failure = property.recheck(stored, checker.verifier()).failure();
      if (failure.isPresent()) {
        return refuted(stored, failure.get())
            .qualifier("as in an earlier run")
            .field("cases", 0)
            .build();
      }
    }
    long limit = budget.casesOf(property);
    if (budget.time().filter(time -> time.isNegative() || time.isZero()).isPresent()) {
      timeRanOut = true;
    } else {
      tryCases(limit, budget.time(), start, executor, progress);
    }
    Item.Builder item = failed == null ? summary(limit) : failed;
    shapes.forEach(item::coverage);
    return item.field("seed", seed).seconds((double) (System.nanoTime() - start) / 1e9).build();
  }

  private void tryCases(
      long limit,
      Optional<Duration> time,
      long start,
      OrderedExecutor executor,
      Progress progress) {
    double nanos = time.map(all -> (double) all.toNanos()).orElse(Double.POSITIVE_INFINITY);
    Verifier verifier = time.map(this::verifierWithin).orElse(checker.verifier());
    Iterator<List<T>> batches = batches(limit);
    executor.<List<T>, Attempt<T>>map(
        batches,
        batch -> new Attempt<>(batch, property.attempt(batch, verifier), null),
        (batch, thrown) -> new Attempt<>(batch, null, thrown),
        attempt -> {
          take(attempt);
          double spent = (double) (System.nanoTime() - start) / nanos;
          long cases = passed + undecided;
          progress.at(Math.min(1, Math.max(spent, (double) cases / (double) limit)), cases);
          timeRanOut = spent >= 1 && (cases < drawn || batches.hasNext());
          return failed == null && !timeRanOut;
        });
  }

  /** Returns a verifier on which no single query outlasts a budget of {@code time} by much. */
  private Verifier verifierWithin(Duration time) {
    Options options = checker.verifier().options();
    Duration longest = Collections.max(List.of(time, SHORTEST_TIMEOUT));
    Duration timeout = Collections.min(List.of(longest, options.timeout()));
    return checker.verifier().withOptions(options.toBuilder().timeout(timeout).build());
  }

  private Iterator<List<T>> batches(long limit) {
    // Each property has its own sequence, so properties that share a generator get different cases.
    Iterator<T> cases = property.cases(seed * 31 + name.hashCode()).limit(limit).iterator();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return cases.hasNext();
      }

      @Override
      public List<T> next() {
        List<T> batch = new ArrayList<>();
        while (batch.size() < property.batchSize() && cases.hasNext()) {
          batch.add(cases.next());
        }
        drawn += batch.size();
        return batch;
      }
    };
  }

  private void take(Attempt<T> attempt) {
    Trial trial = attempt.trial();
    if (trial == null) {
      failed = Item.failure(origin(), Objects.requireNonNull(attempt.thrown())).toBuilder();
      failed.details(property.print(attempt.batch().get(0)).lines().toList());
      failed.note("in case " + (passed + undecided + 1) + " of seed " + seed);
      return;
    }
    trial.shapes().forEach((shape, count) -> shapes.merge(shape, count, Long::sum));
    trial.remarks().forEach(remarks::putIfAbsent);
    if (trial.failure().isPresent()) {
      long position = passed + undecided + attempt.batch().size();
      failed = refuted(culprit(attempt.batch()), trial.failure().get());
      failed.qualifier("within " + count(position) + " of seed " + seed).field("cases", position);
    } else if (trial.doubt().isEmpty()) {
      passed += attempt.batch().size();
    } else {
      undecided += attempt.batch().size();
      firstDoubt = firstDoubt.isEmpty() ? trial.doubt() : firstDoubt;
    }
  }

  private T culprit(List<T> batch) {
    List<T> suspects = batch;
    while (suspects.size() > 1) {
      List<T> half = suspects.subList(0, suspects.size() / 2);
      suspects = failure(half).isPresent() ? half : suspects.subList(half.size(), suspects.size());
    }
    return suspects.get(0);
  }

  private Optional<Trial.Failure> failure(List<T> batch) {
    return property.attempt(batch, checker.verifier()).failure();
  }

  private Item.Builder refuted(T found, Trial.Failure first) {
    T small =
        checker.keeping().shrink()
            ? property
                .shrinking()
                .shrink(
                    found,
                    candidate ->
                        property
                            .shrinkingAttempt(candidate, checker.verifier())
                            .failure()
                            .isPresent())
            : found;
    Trial.Failure failure =
        property.shrinkingAttempt(small, checker.verifier()).failure().orElse(first);
    Optional<Result> result =
        failure.result().filter(r -> r.refutation().flatMap(Kinds::of).isPresent());
    return result.isPresent()
        ? withWitness(small, result.get(), failure.madeBy())
        : withoutWitness(small, failure);
  }

  private Item.Builder withWitness(T small, Result result, String madeBy) {
    Refutation found = result.refutation().orElseThrow();
    Refutation refutation = checker.keeping().shrink() ? Kinds.shrinkWitness(found) : found;
    Entry entry = memory.entry(subject, refutation, seed);
    String reason = refutation.reproduce().orElse(result.reason());
    Item.Builder item = Item.builder(origin(), Result.refuted(result.engine(), reason, refutation));
    item.note("claim    " + entry.claim()).field("claim", entry.claim());
    if (!madeBy.isEmpty()) {
      item.note("made by  " + madeBy).field("made_by", madeBy);
    }
    result.notes().forEach(item::note);
    if (property.keepsCases()) {
      item.details(List.of("on the input")).details(property.print(small).lines().toList());
      keep(property.print(small), item);
    }
    return checker.keep(item, entry);
  }

  private Item.Builder withoutWitness(T small, Trial.Failure failure) {
    String text = property.print(small);
    Item.Builder item = Item.builder(origin(), Verdict.REFUTED).reason(failure.reason());
    item.details(text.lines().toList());
    keep(text, item);
    int instructions = small instanceof IrFunction function ? function.instructions().size() : 0;
    return item.evidence(Evidence.of(text, instructions, Map.of()));
  }

  private void keep(String text, Item.Builder item) {
    try {
      memory.keep(subject, text).ifPresent(file -> item.note("stored   " + file));
    } catch (IOException e) {
      item.note("warning  not stored: " + IoErrors.describe(e));
    }
  }

  private Item.Builder summary(long limit) {
    List<String> missing =
        property.expectedShapes().stream().filter(s -> shapes.getOrDefault(s, 0L) == 0).toList();
    long judged =
        property.judgedShape().map(s -> shapes.getOrDefault(s, 0L)).orElse(passed + undecided);
    long needed = Math.min(limit, Math.max(FEWEST_CASES, property.quickCases()));
    Item.Builder item;
    if (timeRanOut && (property.generator().isEmpty() || passed + undecided < needed)) {
      item = Item.builder(origin(), Verdict.UNKNOWN);
      item.reason(
          "time ran out after "
              + count(passed + undecided)
              + ", and a pass needs "
              + (property.generator().isEmpty() ? "them all" : count(needed))
              + "; give more --seconds");
    } else if (passed == 0 || (undecided > 0 && 2 * undecided >= judged)) {
      item = Item.builder(origin(), Verdict.UNKNOWN);
      item.reason(
          undecided == 0
              ? "there was no case"
              : undecided + " of " + count(judged) + " had no verdict");
    } else if (!missing.isEmpty()) {
      item = Item.builder(origin(), Verdict.UNKNOWN).label("failed").status(ExitStatus.REFUTED);
      item.reason("no case had the shape " + String.join(", or ", missing) + ", so run more cases");
    } else {
      item = Item.builder(origin(), Verdict.PASSED);
    }
    if (property.generator().isPresent()) {
      double bound = Statistics.failureRateBound(0, passed, 0.95);
      item.engine("sampling").field("failure_rate_bound", bound);
      if (passed > 0) {
        item.qualifier(
            count(passed) + ", failure rate below " + percent(bound) + " (95% confidence)");
      }
    } else {
      boolean whole = passed < limit && undecided == 0 && !timeRanOut;
      item.engine("enumeration").qualifier((whole ? "all " : "") + count(passed));
    }
    if (!shapes.isEmpty()) {
      item.details(Shapes.lines("shapes", shapes));
    }
    item.details(List.copyOf(remarks.values()));
    if (undecided > 0) {
      item.note("undecided " + count(undecided) + " more; the first: " + firstDoubt);
    }
    return item.field("cases", passed).field("undecided", undecided);
  }

  private Origin origin() {
    return Origin.named(name);
  }

  private static String count(long cases) {
    return String.format(Locale.ROOT, "%,d %s", cases, cases == 1 ? "case" : "cases");
  }

  /** Rounds up, so that what is printed is still a bound. */
  private static String percent(double rate) {
    MathContext twoDigits = new MathContext(2, RoundingMode.UP);
    return BigDecimal.valueOf(100 * rate).round(twoDigits).toPlainString() + "%";
  }
}
