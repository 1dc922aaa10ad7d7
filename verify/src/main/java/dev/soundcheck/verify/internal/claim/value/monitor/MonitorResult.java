package dev.soundcheck.verify.internal.claim.value.monitor;

import java.util.Map;
import java.util.Set;

/**
 * What one execution showed. Statements are named by their index.
 *
 * @param breaches the statements that it breaks
 * @param unfinished the statements that were false at some point, after which the execution reached
 *     no defined end
 * @param complete whether the execution ended and was deterministic, except that calls might not
 *     have returned
 * @param defined whether it came to an end that is not undefined
 * @param cut whether it was still running at its limit
 */
public record MonitorResult(
    Map<Integer, Violation> breaches,
    Set<Integer> unfinished,
    boolean complete,
    boolean defined,
    boolean cut,
    long steps) {}
