package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.rule.internal.Typing;
import java.util.List;

/** The result of checking a rule at some typings. */
public sealed interface Proof {
  /**
   * The rule holds at each typing, and there is at least one typing.
   *
   * @param widths the {@link Typing#widest()} of those typings, ascending
   */
  record Proved(String engine, List<Integer> widths) implements Proof {}

  /**
   * The rule fails, as the interpreter has confirmed.
   *
   * @param narrowest whether it was proved at every typing before the witness's
   */
  record Refuted(
      RuleWitness witness, RuleWitnessChecker.Failure failure, String engine, boolean narrowest)
      implements Proof {}

  /**
   * The rule was not decided.
   *
   * @param at the first undecided typing
   * @param provedWidths each n such that it holds at all typings whose widest free type is n bits
   */
  record Open(Typing at, String reason, List<Integer> provedWidths) implements Proof {
    /** Returns why and where the proof stopped. */
    public String stop() {
      // What follows a semicolon is a remark on the cause.
      int end = (reason + ";").indexOf(';');
      return reason.substring(0, end) + " at " + at + reason.substring(end);
    }

    /** Returns why and where the proof stopped, and the widths that were proved. */
    public String describe() {
      String covered =
          provedWidths.isEmpty() ? "" : "; proved at " + WidthsText.describe(provedWidths);
      return stop() + covered;
    }
  }

  /** There is no typing. */
  record Untyped() implements Proof {}
}
