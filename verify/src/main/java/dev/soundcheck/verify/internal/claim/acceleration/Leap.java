package dev.soundcheck.verify.internal.claim.acceleration;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import java.math.BigInteger;
import java.util.Map;
import java.util.Set;

/**
 * Where a proved jump lands.
 *
 * @param phis the values of the header's phis after the iterations
 * @param closesCycle whether those are the values before them, so that the loop may never end
 * @param forgotten the {@link InertPhis} that are poison here only because their values are unknown
 */
public record Leap(
    String header,
    BigInteger iterations,
    Map<Instruction, Constant> phis,
    boolean closesCycle,
    Set<String> forgotten) {}
