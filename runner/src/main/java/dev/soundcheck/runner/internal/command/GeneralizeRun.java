package dev.soundcheck.runner.internal.command;

import dev.soundcheck.counterexamples.internal.format.AtomicFiles;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.ModulePair;
import dev.soundcheck.runner.internal.check.RuleTasks;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.infer.Generalization;
import dev.soundcheck.verify.internal.claim.rule.infer.Generalizer;
import dev.soundcheck.verify.internal.claim.rule.infer.Variant;
import dev.soundcheck.verify.internal.claim.rule.lift.LiftedPair;
import dev.soundcheck.verify.internal.claim.rule.lift.NotARule;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns each right pair in a set of files into the most general rule that is proved. */
public final class GeneralizeRun extends FoldRun {
  /**
   * The share of a pair's time that is kept for the variants of its rule, and the most they take.
   */
  private static final double VARIANT_SHARE = 0.15;

  /** Prepares a run that reports each pair with its rule, or with its refutation and repairs. */
  public GeneralizeRun(Checker checker, NameFilter names, InputStream standardInput) {
    super(checker, names, standardInput);
  }

  /** Runs, and writes the rules to {@code output} if there are any. It must not be an input. */
  public void run(List<InputFile> files, OrderedExecutor executor, Sink sink, Path output)
      throws IOException {
    if (InputFile.isAmong(output, files)) {
      throw new UsageException(output + " is an input; give --output another file");
    }
    List<String> rules = new ArrayList<>();
    run(
        files,
        executor,
        sink.peek(
            item ->
                Optional.ofNullable(item.fields().get("rule"))
                    .ifPresent(rule -> rules.add(rule.toString()))));
    if (!rules.isEmpty()) {
      AtomicFiles.writeOutput(output, String.join("\n", rules));
    }
  }

  @Override
  List<Task> tasksOf(InputFile file, SourceText text, Cores cores) {
    if (ProveRun.holdsRules(file, text)) {
      throw new UsageException("generalize reads a @src and a @tgt; to improve a rule, use infer");
    }
    return pairs(file, text, cores, this::generalize);
  }

  private Item.Builder generalize(Origin origin, ModulePair pair, RuleProver prover) {
    long variantMillis = (long) (prover.options().timeout().toMillis() * VARIANT_SHARE);
    RuleProver searching = prover.share(1 - VARIANT_SHARE);
    Item.Builder own = check(origin, pair);
    Verdict verdict = own.build().verdict();
    if (verdict != Verdict.PROVED) {
      return verdict == Verdict.REFUTED ? Suggestions.forPair(own, origin, pair, prover) : own;
    }
    LiftedPair lifted;
    try {
      lifted = Suggestions.lift(origin, pair);
    } catch (NotARule e) {
      return Item.builder(
          origin, Result.unsupported("the pair is proved, but is no rule: " + e.getMessage()));
    }
    List<String> failures = new ArrayList<>();
    Generalization found = Generalizer.of(searching, lifted, failures::add).orElse(null);
    if (found == null) {
      Item.Builder item =
          Item.builder(origin, Result.unknown("the pair is proved, but no rule for it is"));
      Suggestions.show(item, Generalizer.concreteRule(prover, lifted));
      failures.forEach(failure -> item.note("tried    " + failure));
      return item.field("tried", failures);
    }
    Item.Builder item =
        RuleTasks.report(origin, found.rule(), found.proof(), prover.share(0.2), checker);
    item.details(found.rule().toString().lines().map(line -> "  " + line).toList());
    item.field("rule", found.rule().toString()).field("generalized", found.isGeneral());
    lifted.remarks().forEach(remark -> item.note("note     " + remark));
    if (!lifted.assumed().isEmpty() && lifted.rule().inputs().equals(found.rule().inputs())) {
      item.note(
          "note     "
              + String.join(", ", lifted.assumed())
              + " must be constant, as no analysis answers what the pair assumes");
    }
    if (!found.isGeneral()) {
      item.note("note     nothing was generalised, so this is the pair's own rule");
    }
    found.weakness().ifPresent(weakness -> Suggestions.describe(item, weakness));
    found.tried().forEach(failure -> item.note("tried    " + failure));
    List<Variant> variants = Variant.of(prover.atMost(variantMillis), found.rule(), found.proof());
    variants.forEach(variant -> item.note(describe(variant)));
    return item.field("tried", found.tried())
        .field("variants", variants.stream().map(GeneralizeRun::fields).toList());
  }

  private static String describe(Variant variant) {
    if (variant.proof() instanceof Proof.Proved) {
      return "holds    with " + variant.summary();
    }
    return variant.proof() instanceof Proof.Open open
        ? "unknown  with " + variant.summary() + ": " + open.describe()
        : "fails    with " + variant.summary();
  }

  private static Map<String, Object> fields(Variant variant) {
    Proof proof = variant.proof();
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("summary", variant.summary());
    fields.put(
        "verdict",
        (proof instanceof Proof.Proved
                ? Verdict.PROVED
                : proof instanceof Proof.Refuted ? Verdict.REFUTED : Verdict.UNKNOWN)
            .toString());
    fields.put("rule", variant.rule().toString());
    return fields;
  }
}
