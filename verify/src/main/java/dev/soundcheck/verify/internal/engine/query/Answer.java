package dev.soundcheck.verify.internal.engine.query;

import dev.soundcheck.verify.internal.term.Model;

/** Whether a condition can hold. */
public sealed interface Answer {
  /** It holds in {@code model}, as evaluating it there has confirmed. */
  record Sat(Model model, String engine) implements Answer {}

  /** It holds for no values at all. */
  record Unsat(String engine) implements Answer {}

  /** No engine could tell. */
  record Unknown(String reason) implements Answer {}
}
