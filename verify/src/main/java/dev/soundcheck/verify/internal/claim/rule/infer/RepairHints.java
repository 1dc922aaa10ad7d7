package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.claim.rule.Coverage;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Hints that are cheap to find and are printed beside the witness of a wrong rule. Each hint has
 * been proved.
 */
public final class RepairHints {
  private RepairHints() {}

  /**
   * Describes the other widths at which the rule holds, as far as they are proved before the
   * deadline.
   */
  public static Optional<String> extent(RuleProver prover, Rule rule, Proof.Refuted refuted) {
    Typing typing = refuted.witness().typing();
    if (refuted.narrowest() && typing.widths().isEmpty() && !typing.formats().isEmpty()) {
      return otherFormats(prover, rule, typing);
    }
    if (!refuted.narrowest() || typing.widths().isEmpty()) {
      return Optional.empty();
    }
    boolean single = typing.widths().size() == 1;
    boolean atBit = typing.widths().containsValue(1);
    Proof rest =
        prover.prove(
            rule,
            prover
                .typings(rule)
                .filter(t -> atBit ? !t.widths().containsValue(1) : t.widest() > typing.widest()));
    String there =
        single
            ? "at i" + typing.widest()
            : atBit ? "where a type is i1" : "where the widest type is i" + typing.widest();
    if (rest instanceof Proof.Proved) {
      return Optional.of(
          "fails only "
              + there
              + ", and holds at every other width up to i"
              + prover.options().maxWidth());
    }
    return rest instanceof Proof.Open open && !open.proved().isEmpty()
        ? Optional.of(
            "fails " + there + ", and otherwise holds at " + open.proved() + "; " + open.stop())
        : Optional.empty();
  }

  /** Names the formats in which a rule with one free type is proved, though it fails in another. */
  private static Optional<String> otherFormats(RuleProver prover, Rule rule, Typing failed) {
    List<Type.Floating> proved = new ArrayList<>();
    for (List<Type.Floating> format :
        prover.typings(rule).map(Typing::formats).distinct().toList()) {
      if (failed.free().size() == 1
          && !format.equals(failed.formats())
          && prover
                  .share(0.3)
                  .prove(rule, prover.typings(rule).filter(t -> t.formats().equals(format)))
              instanceof Proof.Proved) {
        proved.addAll(format);
      }
    }
    return proved.isEmpty()
        ? Optional.empty()
        : Optional.of("holds at " + new Coverage(List.of(), proved));
  }

  /** Returns the first change of flags, or freeze, that makes the rule right. */
  public static Optional<String> repair(RuleProver prover, Rule rule, Proof.Refuted refuted) {
    if (rule.hasMemory()) {
      return Optional.empty();
    }
    for (Supplier<Optional<CandidateRule>> search : repairs(prover, rule, refuted)) {
      Optional<Suggestion> found =
          search.get().flatMap(c -> c.supportedBy(prover, prover.prove(c.rule())));
      if (found.isPresent()) {
        return found.map(
            s -> s.summary() + (s.complete() ? "" : " (proved at " + s.widths() + ")"));
      }
    }
    return Optional.empty();
  }

  static List<Supplier<Optional<CandidateRule>>> repairs(
      RuleProver prover, Rule rule, Proof.Refuted refuted) {
    boolean defined =
        refuted.witness().values().values().stream()
            .noneMatch(value -> value.hasUndef() || value.hasPoison());
    List<Supplier<Optional<CandidateRule>>> searches = new ArrayList<>(flagRepairs(prover, rule));
    searches.add(() -> defined ? Optional.empty() : Freezing.repair(prover, rule));
    return searches;
  }

  static List<Supplier<Optional<CandidateRule>>> flagRepairs(RuleProver prover, Rule rule) {
    FlagSearch flags = new FlagSearch(prover);
    return List.of(() -> flags.dropFromTarget(rule), () -> flags.requireOfSource(rule));
  }
}
