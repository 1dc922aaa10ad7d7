package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.analysis.Analyzer;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Suite;
import java.util.Collections;
import java.util.List;

/** The analyses on loops whose phis hand values round, with assumes and side exits between. */
final class PhiCyclesSuite implements Suite {
  static final String SHARES_ASSUMED_RANGE = "scc-shares-assumed-range";

  @Override
  public String name() {
    return "phi-cycles";
  }

  @Override
  public String description() {
    return "what is said of phis that pass values round is true in every iteration";
  }

  @Override
  public List<Flaw> flaws() {
    return List.of(
        new Flaw(
            SHARES_ASSUMED_RANGE,
            "a range that an assume gave one phi is copied to its whole cycle"));
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    Analyzer analyzer = analyzer(flaw);

    Generator<IrFunction> functions = AnalysisProperties.atMixedWidths(Functions::phiCycles);
    Generator<IrFunction> graphs =
        AnalysisProperties.atMixedWidths(
            profile ->
                Generator.oneOf(
                    List.of(
                        Functions.branching(profile),
                        Functions.looping(profile),
                        Functions.irreducible(profile))));
    // A hunt for the flaw ends at its first find, and the miscompile says more than the false fact.
    return List.of(
        AnalysisProperties.folds("folded-comparisons", functions, analyzer),
        AnalysisProperties.facts("facts", functions, analyzer, "phi-cycle", "assume"),
        AnalysisProperties.facts("any-graph", graphs, analyzer, "incoming", "irreducible"));
  }

  static Analyzer analyzer(String flaw) {
    return flaw.isEmpty()
        ? Analyzer.standard()
        : Analyzer.standard().withPhiCycleRule(PhiCyclesSuite::shareAssumedRange);
  }

  private static List<Range> shareAssumedRange(Range entering, List<Range> assumed) {
    return Collections.nCopies(assumed.size(), assumed.stream().reduce(entering, Range::intersect));
  }
}
