package dev.soundcheck.suites.internal.fuzz;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What one unit found.
 *
 * @param counts of functions, and of claims by their verdicts
 * @param shapes how many functions had each feature
 * @param faults what went wrong in soundcheck itself, each with the function that showed it
 */
public record UnitReport(
    long unit,
    Map<String, Long> counts,
    Map<String, Long> shapes,
    List<OptFailure> findings,
    List<String> faults)
    implements Serializable {}
