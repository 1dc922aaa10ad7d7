package dev.soundcheck.analysis;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;

/**
 * Finds ranges, known bits, recurrences and trip counts. It is immutable and may be shared between
 * threads.
 *
 * <pre>{@code
 * Range range = Analyzer.standard().withPhiCycleLimit(16).analyze(function).range(operand);
 * }</pre>
 */
public final class Analyzer {
  /** The most phis in a cycle that is treated as a whole, unless another limit is set. */
  public static final int DEFAULT_PHI_CYCLE_LIMIT = 8;

  private final int phiCycleLimit;
  private final boolean undefArguments;
  private final PhiCycleRule phiCycleRule;
  private final VaryingStartRule varyingStartRule;

  private Analyzer(
      int phiCycleLimit,
      boolean undefArguments,
      PhiCycleRule phiCycleRule,
      VaryingStartRule varyingStartRule) {
    this.phiCycleLimit = phiCycleLimit;
    this.undefArguments = undefArguments;
    this.phiCycleRule = phiCycleRule;
    this.varyingStartRule = varyingStartRule;
  }

  /** Returns the analyzer with soundcheck's own rules and the default settings. */
  public static Analyzer standard() {
    return new Analyzer(
        DEFAULT_PHI_CYCLE_LIMIT, true, PhiCycleRule.standard(), VaryingStartRule.standard());
  }

  /**
   * Returns an analyzer that takes each phi alone in a cycle of more than {@code limit} phis.
   *
   * @throws IllegalArgumentException if the limit is negative
   */
  public Analyzer withPhiCycleLimit(int limit) {
    if (limit < 0) {
      throw new IllegalArgumentException("the limit on a phi cycle must not be negative: " + limit);
    }
    return new Analyzer(limit, undefArguments, phiCycleRule, varyingStartRule);
  }

  /** Returns an analyzer for which an argument without {@code noundef} may, or cannot, be undef. */
  public Analyzer withUndefArguments(boolean possible) {
    return new Analyzer(phiCycleLimit, possible, phiCycleRule, varyingStartRule);
  }

  /** Returns an analyzer with another rule for phi cycles. */
  public Analyzer withPhiCycleRule(PhiCycleRule rule) {
    return new Analyzer(phiCycleLimit, undefArguments, rule, varyingStartRule);
  }

  /** Returns an analyzer with another rule for nearby recurrences. */
  public Analyzer withVaryingStartRule(VaryingStartRule rule) {
    return new Analyzer(phiCycleLimit, undefArguments, phiCycleRule, rule);
  }

  /**
   * Analyses a function, which may hold instructions that are not modelled.
   *
   * @throws IllegalArgumentException if it is not valid
   */
  public FunctionAnalysis analyze(IrFunction function) {
    Validator.requireValid(function);
    Addresses addresses = new Addresses(function);
    Definitions definitions = new Definitions(addresses.function());
    MustExecute mustExecute = new MustExecute(definitions);
    Definedness definedness = new Definedness(definitions, mustExecute, addresses, undefArguments);
    FunctionFacts knownFacts = new FunctionFacts(definitions);
    PhiCycleRanges cycles =
        new PhiCycleRanges(definitions, knownFacts, phiCycleLimit, phiCycleRule);
    VaryingStartProof neighbours = new VaryingStartProof(definedness, knownFacts, varyingStartRule);
    RecurrenceAnalysis recurrences = new RecurrenceAnalysis(definitions, knownFacts, neighbours);
    TripCounts trips = new TripCounts(definitions, addresses, definedness, knownFacts);
    new FactPropagation(
            definitions, mustExecute, definedness, knownFacts, cycles, recurrences, trips)
        .run();
    return new FunctionAnalysis(definitions, addresses, definedness, knownFacts);
  }
}
