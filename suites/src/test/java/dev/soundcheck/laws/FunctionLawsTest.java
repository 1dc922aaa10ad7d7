package dev.soundcheck.laws;

import static dev.soundcheck.jqwik.IrAssertions.assertHolds;
import static dev.soundcheck.jqwik.IrAssertions.assertRefines;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.analysis.Fact;
import dev.soundcheck.analysis.FunctionAnalysis;
import dev.soundcheck.analysis.Inference;
import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.Shrinker;
import dev.soundcheck.counterexamples.Store;
import dev.soundcheck.counterexamples.internal.shrink.Size;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.Recurrences;
import dev.soundcheck.generators.Slips;
import dev.soundcheck.generators.internal.rewrite.RewriteInputs;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.jqwik.Covers;
import dev.soundcheck.jqwik.Ir;
import dev.soundcheck.jqwik.Ir.Flow;
import dev.soundcheck.jqwik.Verification;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.region.Node;
import dev.soundcheck.region.RegionGraph;
import dev.soundcheck.region.Traversal;
import dev.soundcheck.region.WholeRegions;
import dev.soundcheck.rewrite.internal.Rewriter;
import dev.soundcheck.rewrite.internal.Rewritten;
import dev.soundcheck.rewrite.internal.ShippedRewrites;
import dev.soundcheck.suites.internal.OwnSteps;
import dev.soundcheck.suites.internal.SameCode;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;

/** The laws of the reader and printer, the shrinker, the store, and core's algorithms. */
@PropertyDefaults(tries = 40)
@Verification(store = "")
class FunctionLawsTest {
  @Property(seed = "1", tries = 150)
  @Covers({"float", "loop", "vector"})
  void readingUndoesPrinting(@ForAll @Ir(flow = Flow.ANY, floats = true) IrFunction function) {
    String text = IrPrinter.print(function);
    IrFunction read = IrReader.function(text);
    assertTrue(SameCode.in(function, read));
    assertEquals(text, IrPrinter.print(read));
  }

  @Property(seed = "1", tries = 15)
  void everyStepOfTheShrinkerIsValidAndNoLarger(
      @ForAll @Ir(flow = Flow.ANY, maxSize = 4) IrFunction function) {
    List<IrFunction> steps = new OwnSteps().smaller(function).toList();
    assertFalse(steps.isEmpty());
    for (IrFunction smaller : steps) {
      assertEquals(Optional.empty(), Validator.check(smaller));
      assertTrue(Size.of(smaller).compareTo(Size.of(function)) <= 0);
    }
  }

  @Property(seed = "1", tries = 15)
  void shrinkingKeepsTheFailureAndEndsAtAFixedPoint(@ForAll IrFunction function) {
    Opcode first = function.instructions().get(0).opcode();
    Predicate<IrFunction> fails = f -> f.instructions().stream().anyMatch(i -> i.opcode() == first);
    IrFunction small = Shrinker.shrinkInput(function, fails);
    assertTrue(fails.test(small));
    assertEquals(IrPrinter.print(small), IrPrinter.print(Shrinker.shrinkInput(small, fails)));
  }

  @Property(seed = "1", tries = 25)
  void theStoreGivesBackAFailureOnce(
      @ForAll
          @Ir(
              widths = {2, 8},
              flow = Flow.STRAIGHT_LINE,
              maxSize = 3)
          IrFunction source,
      @ForAll long seed)
      throws IOException {
    Optional<Refutation> found;
    try (Verifier verifier = new Verifier()) {
      found = verifier.check(new Refinement(source, Slips.in(source).sample(seed, 0))).refutation();
    }
    Assume.that(found.isPresent());
    Path folder = Files.createTempDirectory("store");
    Store store = new Store(folder);
    Path file = store.add(Entry.builder(found.get()).seed(seed).build());
    try {
      assertEquals(file, store.add(Entry.builder(found.get()).seed(~seed).build()));
      assertEquals(found.get().reproduce(), store.files().get(0).read().refutation().reproduce());
    } finally {
      Files.delete(file);
      Files.delete(folder);
    }
  }

  @Property(seed = "1", tries = 8)
  @Verification(store = "", timeoutMillis = 10_000, maxUndecidedPercent = 30)
  @Tag("slow")
  void whatIsSaidOfAPhiCycleHolds(
      @ForAll
          @Ir(
              flow = Flow.PHI_CYCLES,
              widths = 3,
              opcodes = {Opcode.AND, Opcode.ICMP})
          IrFunction function) {
    List<Fact> facts = factsBy(Inference.PHI_CYCLE, function);
    Assume.that(!facts.isEmpty());
    facts.forEach(fact -> assertHolds(function, fact));
  }

  @Provide
  Arbitrary<IrFunction> varyingStarts() {
    return Recurrences.nearby(Profile.everything().withWidths(4, 32))
        .arbitrary()
        .filter(function -> !factsBy(Inference.VARYING_START, function).isEmpty());
  }

  @Property(seed = "1", tries = 8)
  @Verification(store = "", timeoutMillis = 10_000, maxUndecidedPercent = 30)
  @Tag("slow")
  void whatIsSaidOfAVaryingStartHolds(@ForAll("varyingStarts") IrFunction function) {
    factsBy(Inference.VARYING_START, function).forEach(fact -> assertHolds(function, fact));
  }

  private static List<Fact> factsBy(Inference rule, IrFunction function) {
    return FunctionAnalysis.of(function).facts().stream()
        .filter(fact -> fact.rule() == rule)
        .toList();
  }

  @Provide
  Arbitrary<IrFunction> foldsAndMultiplies() {
    return Arbitraries.oneOf(
        RewriteInputs.matching(ShippedRewrites.rules()).arbitrary(),
        RewriteInputs.multiplies().arbitrary());
  }

  @Property(seed = "1", tries = 30)
  @Verification(store = "", timeoutMillis = 10_000)
  void theShippedRewritesRefineAndEnd(@ForAll("foldsAndMultiplies") IrFunction function) {
    Rewritten run = Rewriter.of(ShippedRewrites.all()).run(function);
    assertEquals(Rewritten.Stop.FIXED_POINT, run.stop());
    assertRefines(function, run.function());
  }

  @Property(seed = "1", tries = 200)
  void everyOrderOfRegionsHasEachNodeOnce(@ForAll @Ir(maxSize = 30) RegionGraph graph) {
    Traversal traversal = Traversal.throughRegions();
    for (List<Node> order :
        List.of(
            traversal.depthFirst(graph), traversal.postOrder(graph), WholeRegions.order(graph))) {
      assertEquals(graph.nodes().size(), order.size());
      assertEquals(Set.copyOf(graph.nodes()), Set.copyOf(order));
    }
    assertEquals(graph, RegionGraph.parse(graph.toString()));
  }
}
