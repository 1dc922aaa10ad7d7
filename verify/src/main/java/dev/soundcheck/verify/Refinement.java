package dev.soundcheck.verify;

import dev.soundcheck.ir.IrFunction;

/**
 * The claim that {@code target} may replace {@code source}: wherever the source has no undefined
 * behaviour, the target has none, makes the same calls with refined arguments, and returns a
 * refined value. Both functions must be valid.
 */
public record Refinement(IrFunction source, IrFunction target) implements Claim {
  @Override
  public Result checkWith(Verifier verifier) {
    return Result.unknown("no engine has been asked");
  }
}
