package dev.soundcheck.verify.internal.engine.query;

import dev.soundcheck.verify.internal.term.Model;

/** Whether a condition is satisfiable. */
public sealed interface Answer {
  /** It is, by {@code model}, as evaluation has confirmed. */
  record Sat(Model model, String engine) implements Answer {}

  /** It is not. */
  record Unsat(String engine) implements Answer {}

  /** No engine could tell. */
  record Unknown(String reason) implements Answer {}
}
