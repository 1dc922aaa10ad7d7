package dev.soundcheck.suites.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.soundcheck.generators.Generator;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.StorePolicy;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.SoundcheckFault;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PropertyRunTest {
  private static final Generator<Integer> NUMBERS = random -> random.nextInt(1000);

  @TempDir Path store;

  private Item run(Property<?> property, Budget budget, int threads, long seed) throws IOException {
    try (Verifier verifier = new Verifier(Options.builder().seed(seed).build())) {
      Checker checker = new Checker(verifier, new StorePolicy(true, Optional.of(store)));
      return new PropertyRun<>(
              "p",
              "suite p",
              property,
              checker,
              new StoredFailures(Optional.of(store), "", w -> {}))
          .run(budget, new OrderedExecutor(threads), (fraction, cases) -> {});
    }
  }

  private static Property.Builder<Integer> numbers() {
    return Property.sampled("numbers", NUMBERS).shapes(n -> List.of(n % 2 == 0 ? "even" : "odd"));
  }

  private static BiConsumer<Integer, Trial> below(int limit) {
    return (number, trial) -> {
      if (number >= limit) {
        trial.fail(number + " is too large");
      }
    };
  }

  @Test
  void aPassReportsItsCasesItsBoundAndItsShapes() throws IOException {
    Item item = run(numbers().expecting("odd").check(below(1000)), Budget.ofCases(1000), 1, 1);
    assertEquals(Verdict.PASSED, item.verdict());
    assertEquals("1,000 cases, failure rate below 0.30% (95% confidence)", item.qualifier());
    assertEquals(1000, item.coverage().get("even") + item.coverage().get("odd"));
  }

  @Test
  void aShapeThatNeverOccursFailsTheProperty() throws IOException {
    Item item = run(numbers().expecting("odd", "prime").check(below(1000)), Budget.QUICK, 1, 1);
    assertEquals("failed", item.label());
    assertEquals(ExitStatus.REFUTED, item.status());
    assertEquals("no case had the shape prime, so run more cases", item.reason());
  }

  @Test
  void undecidedCasesDoNotCountAsPassed() throws IOException {
    Property<Integer> timid =
        numbers().check((number, trial) -> trial.accept(Result.unknown("hard")));
    Item item = run(timid, Budget.ofCases(10), 1, 1);
    assertEquals(Verdict.UNKNOWN, item.verdict());
    assertEquals(0L, item.fields().get("cases"));
  }

  @Test
  void theResultDependsOnTheSeedAndNotOnTheThreads() throws IOException {
    Property<Integer> property = numbers().check(below(995));
    Item alone = run(property, Budget.ofCases(100_000), 1, 7);
    Item together = run(property, Budget.ofCases(100_000), 4, 7);
    assertEquals(Verdict.REFUTED, alone.verdict());
    assertEquals(
        alone.qualifier() + alone.reason() + alone.coverage(),
        together.qualifier() + together.reason() + together.coverage());
    assertNotEquals(alone.coverage(), run(property, Budget.ofCases(100_000), 1, 8).coverage());
  }

  @Test
  void aFailureIsShrunkStoredAndTriedFirst() throws IOException {
    Property.Builder<Integer> cases =
        numbers()
            .shrinking(Shrinking.bySteps(n -> Stream.of(n / 2, n - 1)))
            .reading(Integer::valueOf);
    assertEquals(
        "900 is too large", run(cases.check(below(900)), Budget.ofCases(500), 1, 1).reason());
    Item again = run(cases.check(below(900)), Budget.ofCases(1), 1, 2);
    assertEquals("as in an earlier run", again.qualifier());
    assertEquals(Verdict.PASSED, run(cases.check(below(1000)), Budget.ofCases(1), 1, 2).verdict());
  }

  @Test
  void theCulpritOfABatchIsFound() throws IOException {
    Property<Integer> property =
        Property.exhaustive("batches", () -> IntStream.range(0, 100).boxed())
            .checkBatches(64, (batch, trial) -> batch.forEach(n -> below(77).accept(n, trial)));
    assertEquals(List.of("77"), run(property, Budget.USUAL, 2, 1).details());
  }

  @Test
  void anExhaustivePropertyIgnoresTheCountButNotTheTime() throws IOException {
    Property<Integer> property =
        Property.exhaustive("all", () -> IntStream.range(0, 100).boxed()).check(below(100));
    assertEquals("all 100 cases", run(property, Budget.ofCases(3), 1, 1).qualifier());
    Item cut = run(property, Budget.ofCases(3).within(Duration.ofNanos(1)), 1, 1);
    assertEquals(
        "time ran out after 1 case, and a pass needs them all; give more --seconds", cut.reason());
    assertEquals("1 case", cut.qualifier());
  }

  @Test
  void tooFewCasesAreUnknownUnlessNoMoreWereAskedFor() throws IOException {
    Property<Integer> property = numbers().check(below(1000));
    Duration instant = Duration.ofNanos(1);
    Item cut = run(property, Budget.ofCases(Long.MAX_VALUE).within(instant), 1, 1);
    assertEquals(ExitStatus.UNDECIDED, cut.status());
    assertEquals(
        "time ran out after 1 case, and a pass needs 40 cases; give more --seconds", cut.reason());
    assertEquals(Verdict.PASSED, run(property, Budget.ofCases(1).within(instant), 1, 1).verdict());
  }

  @Test
  void aSpentBudgetAllowsNoCase() throws IOException {
    for (Duration spent : List.of(Duration.ZERO, Duration.ofSeconds(-1))) {
      Item item =
          run(numbers().check(below(0)), Budget.ofCases(Long.MAX_VALUE).within(spent), 1, 1);
      assertEquals(Verdict.UNKNOWN, item.verdict());
    }
  }

  @Test
  void aBudgetOfTimeEndsAnEndlessRun() throws IOException {
    Budget budget = Budget.ofCases(Long.MAX_VALUE).within(Duration.ofMillis(20));
    Item item = run(numbers().check(below(1000)), budget, 2, 1);
    boolean enough = (Long) item.fields().get("cases") >= 40;
    assertEquals(enough ? Verdict.PASSED : Verdict.UNKNOWN, item.verdict());
  }

  @Test
  void aCheckThatThrowsIsAFault() throws IOException {
    Property<Integer> broken =
        numbers()
            .check(
                (number, trial) -> {
                  throw new SoundcheckFault("the engines differ");
                });
    assertEquals(ExitStatus.FAULT, run(broken, Budget.QUICK, 1, 1).status());
  }
}
