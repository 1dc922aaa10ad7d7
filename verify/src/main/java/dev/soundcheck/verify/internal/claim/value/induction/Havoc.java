package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.encode.State;
import java.util.ArrayList;
import java.util.List;

/** The loop policy that replaces each loop by one {@link HavockedIteration}. */
final class Havoc extends VcGenerator {
  final List<HavockedIteration> iterations = new ArrayList<>();
  private final int level;

  /** Prepares to execute code that lies {@code level} iterations before the main execution. */
  Havoc(VcContext context, int level) {
    super(context, true);
    this.level = level;
  }

  @Override
  List<State> pass(Region loop, List<State> entries) {
    return new HavockedIteration(this, loop, entries, level, null).exits();
  }
}
