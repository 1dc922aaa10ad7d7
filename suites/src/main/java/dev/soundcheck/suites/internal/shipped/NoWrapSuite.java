package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.analysis.Analyzer;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.analysis.VaryingStartRule;
import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Recurrences;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Suite;
import java.util.List;

/** The analyses on loops that count. */
final class NoWrapSuite implements Suite {
  static final String SKIPS_LIMIT_CHECK = "nowrap-skips-limit-check";
  static final String SKIPS_NEIGHBOUR_FLAG = "nowrap-skips-neighbour-flag";

  @Override
  public String name() {
    return "no-wrap";
  }

  @Override
  public String description() {
    return "recurrences, their flags and their loops' trip counts are true in every iteration";
  }

  @Override
  public List<Flaw> flaws() {
    return List.of(
        new Flaw(
            SKIPS_LIMIT_CHECK,
            "the nearby recurrence plus the distance is not checked for overflow"),
        new Flaw(SKIPS_NEIGHBOUR_FLAG, "the nearby recurrence is not itself known not to wrap"));
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    Analyzer analyzer = Analyzer.standard().withVaryingStartRule(rule(flaw));

    Property<?> nearby =
        AnalysisProperties.facts(
            "nearby",
            AnalysisProperties.atMixedWidths(Recurrences::nearby),
            analyzer,
            "varying-start");
    return flaw.isEmpty()
        ? List.of(
            nearby,
            AnalysisProperties.facts(
                "counting",
                AnalysisProperties.atMixedWidths(Functions::counting),
                analyzer,
                "exit-test"))
        : List.of(nearby);
  }

  static VaryingStartRule rule(String flaw) {
    return switch (flaw) {
      case SKIPS_LIMIT_CHECK -> (signed, distance, hasFlag, range) -> hasFlag;
      case SKIPS_NEIGHBOUR_FLAG -> NoWrapSuite::withoutNeighbourFlag;
      default -> VaryingStartRule.standard();
    };
  }

  private static boolean withoutNeighbourFlag(
      boolean signed, int distance, boolean hasFlag, Range range) {
    return VaryingStartRule.standard().proves(signed, distance, true, range);
  }
}
