package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.rule.internal.Typing;
import java.util.Set;

/** The result of checking a rule at some typings. */
public sealed interface Proof {
  /**
   * The rule holds at each typing, and there is at least one typing.
   *
   * @param licensedBy the rewrite flags that the proof rests on
   */
  record Proved(String engine, Coverage coverage, Set<Flag> licensedBy) implements Proof {}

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
   * @param proved each n such that it holds at all typings whose widest free integer is n bits; or,
   *     if no integer is free, the same of the largest free format
   * @param engine what proved those
   * @param licensedBy the rewrite flags on which those proofs rest
   */
  record Open(Typing at, String reason, Coverage proved, String engine, Set<Flag> licensedBy)
      implements Proof {
    /** Makes the result for a single typing. */
    Open(Typing at, String reason) {
      this(at, reason, Coverage.NONE, "none", Set.of());
    }

    /** Returns whether more time might decide the rule. */
    public boolean ranOutOfTime() {
      return reason.startsWith("time ran out");
    }

    /** Returns why and where the proof stopped. */
    public String stop() {
      // What follows a semicolon is a remark on the cause.
      int end = (reason + ";").indexOf(';');
      return reason.substring(0, end) + " at " + at + reason.substring(end);
    }

    /** Returns why and where the proof stopped, and the widths that were proved. */
    public String describe() {
      String covered = proved.isEmpty() ? "" : "; proved at " + proved;
      return stop() + covered;
    }
  }

  /** There is no typing. */
  record Untyped() implements Proof {}
}
