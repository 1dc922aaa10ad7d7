package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.ir.internal.ValueText;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleSemantics;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The claim that a rule is right: at each typing within the verifier's widths, wherever its
 * precondition holds, its target refines its source. A refutation is a {@link RuleRefutation} at
 * the narrowest typing that fails.
 */
public final class RuleClaim implements Claim {
  private final Rule rule;

  /** Claims that {@code rule} is right. */
  public RuleClaim(Rule rule) {
    this.rule = rule;
  }

  /** Returns the rule. */
  public Rule rule() {
    return rule;
  }

  @Override
  public Result checkWith(Verifier verifier) {
    Optional<String> obstacle = RuleSemantics.obstacle(rule);
    if (obstacle.isPresent()) {
      return Result.unsupported(obstacle.get());
    }
    Cores cores = new Cores(Runtime.getRuntime().availableProcessors());
    RuleProver prover = new RuleProver(verifier, cores);
    return cores.using(() -> result(prover, prover.prove(rule)));
  }

  /** Converts {@code proof} to a result, and adds warnings. */
  public Result result(RuleProver prover, Proof proof) {
    if (proof instanceof Proof.Untyped) {
      return Result.unknown("the rule has no typing, so nothing was checked")
          .withNote(noTyping(prover.options()));
    }
    Result result;
    if (proof instanceof Proof.Proved proved) {
      RuleProver.Remarks remarks = prover.remarks(rule);
      result = remarks.vacuous() ? Result.vacuous(proved.engine()) : Result.proved(proved.engine());
      result = result.withLicence(proved.licensedBy());
      for (String warning : remarks.warnings()) {
        result = result.withNote(warning);
      }
    } else if (proof instanceof Proof.Refuted refuted) {
      RuleRefutation refutation = new RuleRefutation(this, refuted.witness());
      result = Result.refuted(refuted.engine(), refuted.failure().reason(), refutation);
    } else {
      result = Result.unknown(((Proof.Open) proof).describe());
    }
    Optional<RuleWitness> fault = prover.faultInPrecondition(rule);
    return fault.isPresent() ? result.withNote(divides(fault.get())) : result;
  }

  private String noTyping(Options options) {
    String widths =
        "i"
            + options.minWidth()
            + (options.minWidth() < options.maxWidth() ? " to i" + options.maxWidth() : "");
    Optional<Typing> narrowest = rule.types().solve(Map.of(), Map.of());
    return narrowest
        .map(t -> "warning: no typing has its free types at " + widths + "; the narrowest is " + t)
        .orElse("warning: the rule has no typing at any width, as no widths suit all its casts");
  }

  private String divides(RuleWitness witness) {
    return "warning: the precondition can divide by zero, and is false there, as at "
        + witness.typing()
        + rule.symbols().stream()
            .map(
                name ->
                    ", "
                        + name
                        + " = "
                        + ValueText.of(Objects.requireNonNull(witness.values().get(name))))
            .collect(Collectors.joining());
  }

  @Override
  public String toString() {
    return rule.toString();
  }
}
