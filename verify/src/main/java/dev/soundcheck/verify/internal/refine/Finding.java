package dev.soundcheck.verify.internal.refine;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.verify.internal.term.Model;

/** What a search for a failure of refinement found. */
public sealed interface Finding {
  /** There is no failure. */
  record Proved(String engine) implements Finding {}

  /** The terms show a failure on these inputs. The interpreter has yet to confirm it. */
  record Broken(Inputs inputs, Model model, String engine) implements Finding {}

  /** The search did not end. */
  record Unknown(String reason) implements Finding {}
}
