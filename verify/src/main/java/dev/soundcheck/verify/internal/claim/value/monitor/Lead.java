package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.ir.Constant;
import java.util.List;
import java.util.Map;

/**
 * Candidate inputs for an execution that breaks a statement, usually from a solver's model.
 *
 * @param answers by the name of a call, load or freeze, what it yields each time that it runs. The
 *     last answer is repeated.
 */
public record Lead(List<Constant> arguments, Map<String, List<Constant>> answers) {}
