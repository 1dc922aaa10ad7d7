package dev.soundcheck.generators.internal;

import org.apache.commons.math3.distribution.BetaDistribution;

/** What a run of random cases says about the cases that were not run. */
public final class Statistics {
  private Statistics() {}

  /**
   * Returns the one-sided Clopper-Pearson bound: the highest failure rate under which so few
   * failures are still as likely as {@code 1 - confidence}. No failure in 1,000 cases gives 0.3% at
   * a confidence of 0.95.
   */
  public static double failureRateBound(long failures, long cases, double confidence) {
    if (failures < 0 || failures > cases || !(confidence > 0 && confidence < 1)) {
      throw new IllegalArgumentException(
          "no bound for " + failures + " failures in " + cases + " at confidence " + confidence);
    }
    // Commons Math's own ClopperPearsonInterval answers [0,0] when there is no failure.
    return failures == cases
        ? 1
        : new BetaDistribution(failures + 1.0, (double) (cases - failures), 1e-15)
            .inverseCumulativeProbability(confidence);
  }
}
