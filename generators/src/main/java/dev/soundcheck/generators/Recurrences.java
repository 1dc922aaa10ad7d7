package dev.soundcheck.generators;

import dev.soundcheck.analysis.Invariant;
import dev.soundcheck.analysis.Recurrence;
import dev.soundcheck.ir.IrFunction;

/** Add recurrences, and loops that run several of them a short distance apart. */
public final class Recurrences {
  private Recurrences() {}

  /**
   * Returns recurrences in {@code %loop} with constant starts near the edges, and short steps.
   *
   * @throws IllegalArgumentException unless the width is from 1 to 65,536
   */
  public static Generator<Recurrence> constants(int width) {
    Values.requireWidth(width);
    return random ->
        new Recurrence(
            new Invariant.Literal(width, NearbyRecurrences.start(new Dice(random), width)),
            new Invariant.Literal(width, NearbyRecurrences.step(new Dice(random), width)),
            "loop");
  }

  /**
   * Returns functions of one loop, in which values with one step start up to three apart. They
   * differ in their flags, in whether their poison reaches a branch, and in whether each is a phi
   * of its own or is computed from another. The profile's size does not apply.
   */
  public static Generator<IrFunction> nearby(Profile profile) {
    return Functions.loops(profile, random -> new NearbyRecurrences(random, profile).generate());
  }
}
