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
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs every property of every suite on its quick budget, and hunts every flaw, whose failure must
 * state its claim and the rule that made it.
 */
class SuitesTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().engine(Engine.BOTH).seed(1).build());

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @TestFactory
  List<DynamicTest> printRead() {
    return propertiesOf("print-read");
  }

  @TestFactory
  List<DynamicTest> softFloat() {
    return propertiesOf("soft-float");
  }

  @TestFactory
  List<DynamicTest> encoder() {
    return propertiesOf("encoder");
  }

  @TestFactory
  List<DynamicTest> simplifier() {
    return propertiesOf("simplifier");
  }

  @TestFactory
  List<DynamicTest> refinement() {
    return propertiesOf("refinement");
  }

  @TestFactory
  List<DynamicTest> memory() {
    return propertiesOf("memory");
  }

  @TestFactory
  List<DynamicTest> llvm() {
    return propertiesOf("llvm");
  }

  @TestFactory
  @Tag("slow")
  List<DynamicTest> reader() {
    return propertiesOf("reader");
  }

  @TestFactory
  List<DynamicTest> ranges() {
    return propertiesOf("ranges");
  }

  @TestFactory
  List<DynamicTest> phiCycles() {
    return propertiesOf("phi-cycles");
  }

  @TestFactory
  List<DynamicTest> noWrap() {
    return propertiesOf("no-wrap");
  }

  @TestFactory
  List<DynamicTest> rewrites() {
    return propertiesOf("rewrites");
  }

  @TestFactory
  List<DynamicTest> placement() {
    return propertiesOf("placement");
  }

  @TestFactory
  List<DynamicTest> regions() {
    return propertiesOf("regions");
  }

  /** A method is what an IDE can run alone. */
  @Test
  void eachSuiteHasAMethod() {
    Set<String> methods =
        Stream.of(SuitesTest.class.getDeclaredMethods())
            .map(method -> method.getName().toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    assertEquals(
        List.of(),
        Suites.all().stream()
            .map(Suite::name)
            .filter(name -> !methods.contains(name.replace("-", "")))
            .toList());
  }

  private static List<DynamicTest> propertiesOf(String name) {
    Suite suite =
        Suites.all().stream().filter(each -> each.name().equals(name)).findFirst().orElseThrow();
    return suite.properties("").stream()
        .map(
            property ->
                dynamicTest(name + "/" + property.name(), () -> assertPasses(suite, property)))
        .toList();
  }

  private static void assertPasses(Suite suite, Property<?> property) {
    assumeTrue(suite.obstacle().isEmpty(), () -> suite.obstacle().orElseThrow());
    Item item = run(suite, property, Budget.QUICK);
    assertEquals(Verdict.PASSED, item.verdict(), item + "\n" + String.join("\n", item.details()));
    if (List.of("phi-cycles", "no-wrap").contains(suite.name())) {
      assertTrue(
          4 * item.coverage().get(FactChecks.TO_PROVER) >= item.coverage().get("has-facts"),
          item.coverage()::toString);
    }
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
                            .anyMatch(
                                item ->
                                    item.verdict() == Verdict.REFUTED
                                        && item.fields()
                                            .keySet()
                                            .containsAll(List.of("claim", "made_by"))))));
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
