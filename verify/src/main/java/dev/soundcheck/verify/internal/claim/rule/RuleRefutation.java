package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.engine.Solver;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A rule, with a typing and values at which it fails. */
public final class RuleRefutation implements Refutation {
  private final RuleClaim claim;
  private final RuleWitness witness;

  /** Makes a refutation without checking the witness. */
  public RuleRefutation(RuleClaim claim, RuleWitness witness) {
    this.claim = claim;
    this.witness = witness;
  }

  @Override
  public RuleClaim claim() {
    return claim;
  }

  /** Returns the typing at which the rule fails. */
  public Typing typing() {
    return witness.typing();
  }

  public RuleWitness witness() {
    return witness;
  }

  @Override
  public Map<String, String> inputs() {
    return RuleExplanation.inputs(claim.rule(), witness);
  }

  @Override
  public int instructions() {
    return Math.max(claim.rule().source().size(), claim.rule().target().size());
  }

  @Override
  public Optional<String> reproduce() {
    return failure().map(RuleWitnessChecker.Failure::reason);
  }

  @Override
  public List<String> explain() {
    List<String> lines = new ArrayList<>(RuleExplanation.lines(claim.rule(), witness));
    failure()
        .map(RuleWitnessChecker.Failure::choices)
        .filter(how -> !how.isEmpty())
        .ifPresent(how -> lines.add("choices  no choice of the source helps: " + how));
    return lines;
  }

  private Optional<RuleWitnessChecker.Failure> failure() {
    // A new verifier is cheap: it loads Z3 only for a query that needs it.
    try (Verifier verifier = new Verifier()) {
      return new RuleWitnessChecker(claim.rule(), witness).failure(() -> Solver.of(verifier));
    }
  }
}
