package dev.soundcheck.runner.internal.command;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.runner.internal.check.ModulePair;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.infer.Generalizer;
import dev.soundcheck.verify.internal.claim.rule.infer.RuleInference;
import dev.soundcheck.verify.internal.claim.rule.infer.Suggestion;
import dev.soundcheck.verify.internal.claim.rule.infer.Weakness;
import dev.soundcheck.verify.internal.claim.rule.lift.LiftedPair;
import dev.soundcheck.verify.internal.claim.rule.lift.NotARule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Puts what inference finds about a rule, or a pair restated as one, into an item's notes and
 * fields.
 */
final class Suggestions {
  /** The share of a rule's time that may go to its own verdict. */
  static final double VERDICT_SHARE = 0.25;

  private Suggestions() {}

  /** Adds to a pair's item the suggestions for the pair as a rule. */
  static Item.Builder forPair(
      Item.Builder item, Origin origin, ModulePair pair, RuleProver prover) {
    LiftedPair lifted;
    try {
      lifted = lift(origin, pair);
    } catch (NotARule e) {
      return item.note("no suggestion, as the pair is no rule: " + e.getMessage())
          .field("suggestions", List.of());
    }
    lifted.remarks().forEach(remark -> item.note("note     " + remark));
    Rule rule = Generalizer.concreteRule(prover, lifted);
    RuleProver asPair = prover;
    if (lifted.noundef() && !rule.inputs().isEmpty()) {
      asPair = prover.with(prover.options().toBuilder().undefInputs(false).poisonInputs(false));
      item.note("note     as in the pair, no input of a suggestion is undef or poison");
    }
    Proof proof = asPair.share(VERDICT_SHARE).prove(rule);
    boolean wrong = item.build().verdict() == Verdict.REFUTED;
    if (wrong && !(proof instanceof Proof.Refuted)) {
      return item.note("no suggestion, as the pair fails by what a rule cannot say")
          .field("suggestions", List.of());
    }
    if (!wrong && proof instanceof Proof.Refuted) {
      item.note(
          "note     as a rule, with no attributes and with inputs that may be partly undef, it is wrong");
    }
    return forRule(item, rule, proof, asPair);
  }

  static void describe(Item.Builder item, Weakness weakness) {
    item.note("the precondition is " + weakness.describe());
    fields(weakness).forEach(item::field);
  }

  /** Adds to a rule's item what would repair or improve the rule. */
  static Item.Builder forRule(Item.Builder item, Rule rule, Proof proof, RuleProver prover) {
    RuleInference.Advice advice = RuleInference.of(prover, rule, proof);
    advice.weakness().ifPresent(weakness -> describe(item, weakness));
    for (Suggestion suggestion : advice.suggestions()) {
      item.note("suggestion: " + suggestion.summary());
      show(item, suggestion.rule());
      item.note(
          "  proved at "
              + suggestion.widths()
              + (suggestion.complete()
                  ? ""
                  : "; " + suggestion.stop() + ", so it leaves out wider types"));
      suggestion
          .weakness()
          .ifPresent(weakness -> item.note("  its precondition is " + weakness.describe()));
    }
    if (advice.outOfTime()) {
      item.note("note: time ran out; a longer --timeout may find more");
    } else if (advice.suggestions().isEmpty() && !(proof instanceof Proof.Untyped)) {
      item.note(
          proof instanceof Proof.Refuted
              ? "no repair was found"
              : "no flag or clause was found to change");
    }
    return item.field(
        "suggestions", advice.suggestions().stream().map(Suggestions::fields).toList());
  }

  /** Restates a pair as a rule, named after its function or, for {@code @src}, its file. */
  static LiftedPair lift(Origin origin, ModulePair pair) {
    String file = origin.file().replaceAll(".*[/\\\\]|\\.[^.]*$", "");
    String name = origin.name().equals("src") ? file : origin.name().replaceFirst("^src[_.]", "");
    name = name.replaceAll("[^\\w.-]+", "_").replaceAll("^[_.-]+", "");
    return LiftedPair.of(
        name.isEmpty() ? "fold" : name, pair.source().function(), pair.target().function());
  }

  /** Adds a rule to an item's notes, without its name. */
  static void show(Item.Builder item, Rule rule) {
    rule.toString().lines().skip(1).forEach(line -> item.note("    " + line));
  }

  private static Map<String, Object> fields(Suggestion suggestion) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("kind", suggestion.kind().keyword());
    fields.put("summary", suggestion.summary());
    fields.put("precondition", suggestion.rule().precondition().toString());
    fields.put("rule", suggestion.rule().toString());
    fields.put("widths", suggestion.widths());
    fields.put("complete", suggestion.complete());
    suggestion.weakness().ifPresent(weakness -> fields.putAll(fields(weakness)));
    return fields;
  }

  private static Map<String, Object> fields(Weakness weakness) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("weakest", weakness.isWeakest());
    fields.put("weakness", weakness.describe());
    return fields;
  }
}
