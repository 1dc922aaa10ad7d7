package dev.soundcheck.suites.internal.shipped;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.analysis.Fact;
import dev.soundcheck.analysis.FunctionAnalysis;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.counterexamples.Catalog;
import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.Shrinker;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Each step of the story that the catalog's entry tells in its header. */
class AssumedRangeStoryTest {
  private static final String FLAW = PhiCyclesSuite.SHARES_ASSUMED_RANGE;

  @Test
  void theFalseRangeFoldsTheTestOfTheSideExitAndNothingSmallerDoes() throws IOException {
    Entry entry =
        Catalog.files().stream()
            .filter(f -> f.name().equals(FLAW))
            .findFirst()
            .orElseThrow()
            .read();
    Refinement pair = (Refinement) entry.refutation().claim();
    IrFunction source = pair.source();
    Register phi = new Register("v0", Type.I1);
    FunctionAnalysis flawed = PhiCyclesSuite.analyzer(FLAW).analyze(source);
    assertEquals(Range.of(1, 1), flawed.range(phi));
    assertEquals(Range.full(1), FunctionAnalysis.of(source).range(phi));
    assertTrue(entry.field("range").orElseThrow().startsWith("%v0 in " + flawed.range(phi)));

    Fact.InRange decided =
        AnalysisProperties.decided(source, flawed.facts()).stream()
            .filter(fact -> fact.subject().equals("v1"))
            .findFirst()
            .orElseThrow();
    assertEquals(
        pair.target().instructions().toString(),
        AnalysisProperties.fold(source, decided).instructions().toString());
    assertTrue(entry.refutation().reproduce().isPresent());

    try (Verifier verifier = new Verifier()) {
      assertEquals(
          Verdict.REFUTED, verifier.check(ValueClaim.read(source, "%v0 in [-1,0)")).verdict());
      assertEquals(
          Verdict.PROVED, verifier.check(ValueClaim.read(source, "%v2 in [-1,0)")).verdict());
      Property<IrFunction> property = folds(FLAW, source);
      IrFunction shrunk =
          Shrinker.shrinkInput(source, f -> property.failureOn(f, verifier).isPresent());
      assertEquals(IrPrinter.print(source), IrPrinter.print(shrunk));
      assertEquals(Optional.empty(), folds("", source).failureOn(source, verifier));
    }
  }

  private static Property<IrFunction> folds(String flaw, IrFunction function) {
    return AnalysisProperties.folds("folds", random -> function, PhiCyclesSuite.analyzer(flaw));
  }
}
