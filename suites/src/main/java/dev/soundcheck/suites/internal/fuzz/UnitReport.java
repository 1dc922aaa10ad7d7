package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.verify.Verdict;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one unit found.
 *
 * @param counts of functions, and of claims by their verdicts
 * @param shapes how many functions had each feature
 * @param faults what went wrong in soundcheck itself, each with the function that showed it
 * @param undecided the first functions with a claim that got no verdict
 */
public record UnitReport(
    long unit,
    Map<String, Long> counts,
    Map<String, Long> shapes,
    List<OptFailure> findings,
    List<String> faults,
    List<Undecided> undecided)
    implements Serializable {
  /** The most undecided functions that a unit, and a whole campaign, keeps for the reports. */
  static final int MOST_UNDECIDED = 200;

  /**
   * A function with a claim that got no verdict.
   *
   * @param number the function's number in the campaign
   * @param text a module that {@code prove}, or in an audit {@code audit}, can try with more time
   */
  public record Undecided(long number, Verdict verdict, String reason, String text)
      implements Serializable {}

  /** Returns a report of nothing, to which a run adds. */
  static UnitReport empty(long unit) {
    return new UnitReport(
        unit,
        new TreeMap<>(),
        new TreeMap<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>());
  }

  void count(String what) {
    counts.merge(what, 1L, Long::sum);
  }
}
