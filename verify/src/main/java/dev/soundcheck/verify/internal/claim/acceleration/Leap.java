package dev.soundcheck.verify.internal.claim.acceleration;

import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import java.math.BigInteger;
import java.util.Locale;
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
    Set<String> forgotten) {
  /** Moves an interpreter, which is where the jump starts, and tells a tracer of the new values. */
  public void apply(Interpreter interpreter, Tracer tracer) {
    String note = String.format(Locale.ROOT, "after a jump over %,d iterations", iterations);
    for (Map.Entry<Instruction, Constant> phi : phis.entrySet()) {
      interpreter.assign(phi.getKey().result(), phi.getValue());
      tracer.computed(
          phi.getKey(),
          phi.getValue(),
          forgotten.contains(phi.getKey().name())
              ? "stands for a value that is not computed"
              : note);
    }
  }
}
