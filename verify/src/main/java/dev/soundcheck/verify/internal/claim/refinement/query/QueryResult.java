package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.verify.internal.term.Model;

/** What a search for a failure of refinement found. */
public sealed interface QueryResult {
  /** There is no failure. */
  record Proved(String engine) implements QueryResult {}

  /**
   * The terms show a failure on these inputs. The interpreter has yet to confirm it.
   *
   * @param doubt what stands in the way of a proof, if it may well be no failure; otherwise empty
   */
  record Broken(Inputs inputs, Model model, String engine, String doubt) implements QueryResult {
    public Broken(Inputs inputs, Model model, String engine) {
      this(inputs, model, engine, "");
    }
  }

  /** The search did not end. */
  record Unknown(String reason) implements QueryResult {}
}
