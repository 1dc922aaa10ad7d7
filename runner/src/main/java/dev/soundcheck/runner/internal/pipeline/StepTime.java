package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.verify.Verifier;
import java.time.Duration;

/** How much of the time-out one step of a pipeline gets. */
public enum StepTime {
  /** All of it. */
  WHOLE,

  /**
   * A part that grows with the function. A pipeline has thousands of steps, and a small one that is
   * not proved soon seldom ever is.
   */
  BY_SIZE;

  private static final Duration LEAST = Duration.ofSeconds(2);
  private static final int INSTRUCTIONS_PER_SECOND = 400;

  /** Returns the verifier for a step from {@code source} to {@code target}. */
  Verifier limit(Verifier verifier, IrFunction source, IrFunction target) {
    int size = Math.max(source.instructions().size(), target.instructions().size());
    Duration earned = Duration.ofSeconds(size).dividedBy(INSTRUCTIONS_PER_SECOND);
    Duration time = earned.compareTo(LEAST) > 0 ? earned : LEAST;
    return this == BY_SIZE && time.compareTo(verifier.options().timeout()) < 0
        ? verifier.withOptions(verifier.options().toBuilder().timeout(time).build())
        : verifier;
  }
}
