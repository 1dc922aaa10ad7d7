package dev.soundcheck.suites.internal.shipped;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.soundcheck.counterexamples.Catalog;
import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.internal.Subject;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.StorePolicy;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.suites.internal.Budget;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.PropertyRun;
import dev.soundcheck.suites.internal.StoredFailures;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.SuiteRun;
import dev.soundcheck.verify.Engine;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs every property of every suite on its quick budget, and hunts every flaw. */
class SuitesTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().engine(Engine.BOTH).seed(1).build());

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @TestFactory
  List<DynamicTest> eachPropertyHolds() {
    List<DynamicTest> tests = new ArrayList<>();
    for (Suite suite : Suites.all()) {
      for (Property<?> property : suite.properties("")) {
        tests.add(
            dynamicTest(
                suite.name() + "/" + property.name(),
                () -> {
                  assumeTrue(suite.obstacle().isEmpty(), () -> suite.obstacle().orElseThrow());
                  Item item = run(suite, property, Budget.QUICK);
                  assertEquals(
                      Verdict.PASSED,
                      item.verdict(),
                      item + "\n" + String.join("\n", item.details()));
                }));
      }
    }
    return tests;
  }

  /** Otherwise a recheck could call a subject that is still wrong fixed, or a sound one wrong. */
  @TestFactory
  List<DynamicTest> eachFlawsEntryIsStillWrongWithTheFlawAndProvedWithoutIt() {
    List<Suite> all = Suites.all();
    Subject sound = new SuiteRun(all, List.of(), "").subject(VERIFIER);
    List<DynamicTest> tests = new ArrayList<>();
    for (Suite suite : all) {
      for (Suite.Flaw flaw : suite.flaws()) {
        tests.add(
            dynamicTest(
                flaw.name(),
                () -> {
                  Entry entry =
                      Catalog.files().stream()
                          .filter(f -> f.name().equals(flaw.name()))
                          .findFirst()
                          .orElseThrow()
                          .read();
                  Subject flawed = new SuiteRun(all, List.of(), flaw.name()).subject(VERIFIER);
                  assertEquals(Verdict.REFUTED, flawed.recheck(entry).orElseThrow().verdict());
                  assertEquals(Verdict.PROVED, sound.recheck(entry).orElseThrow().verdict());
                }));
      }
    }
    return tests;
  }

  @TestFactory
  List<DynamicTest> eachFlawIsCaught() {
    List<DynamicTest> tests = new ArrayList<>();
    for (Suite suite : Suites.all()) {
      for (Suite.Flaw flaw : suite.flaws()) {
        tests.add(
            dynamicTest(
                flaw.name(),
                () ->
                    assertTrue(
                        suite.properties(flaw.name()).stream()
                            .map(property -> run(suite, property, Budget.ofCases(10_000)))
                            .anyMatch(item -> item.verdict() == Verdict.REFUTED))));
      }
    }
    return tests;
  }

  private static Item run(Suite suite, Property<?> property, Budget budget) {
    Checker checker = new Checker(VERIFIER, new StorePolicy(false, Optional.empty()));
    try {
      StoredFailures none = new StoredFailures(Optional.empty(), "", warning -> {});
      return new PropertyRun<>(
              suite.name() + "/" + property.name(), "test", property, checker, none)
          .run(budget, new OrderedExecutor(2), (fraction, cases) -> {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
