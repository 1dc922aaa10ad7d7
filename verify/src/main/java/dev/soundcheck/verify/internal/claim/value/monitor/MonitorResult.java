package dev.soundcheck.verify.internal.claim.value.monitor;

import java.util.Map;
import java.util.Set;

/**
 * What one execution showed. Statements are named by their index.
 *
 * @param breaches the statements that it breaks
 * @param unfinished those that were false in it, though it came to no proper end afterwards
 * @param complete whether it ended, having met nothing that could have gone otherwise but for calls
 *     that need not have returned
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
