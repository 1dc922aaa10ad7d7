package dev.soundcheck.runner.internal.command;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.ModulePair;
import dev.soundcheck.runner.internal.check.RuleTasks;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Remarks;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.infer.Generalizer;
import dev.soundcheck.verify.internal.claim.rule.infer.RuleInference;
import dev.soundcheck.verify.internal.claim.rule.infer.Suggestion;
import dev.soundcheck.verify.internal.claim.rule.infer.Weakness;
import dev.soundcheck.verify.internal.claim.rule.lift.LiftedPair;
import dev.soundcheck.verify.internal.claim.rule.lift.NotARule;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds what the rules and pairs in a set of files need, and what they can do without. */
public final class InferRun {
  /** The share of a rule's time that may go to its own verdict. */
  private static final double VERDICT_SHARE = 0.25;

  private final Checker checker;
  private final NameFilter names;
  private final InputStream standardInput;
  private final Remarks remarks = new Remarks();

  /** Prepares one run. */
  public InferRun(Checker checker, NameFilter names, InputStream standardInput) {
    this.checker = checker;
    this.names = names;
    this.standardInput = standardInput;
  }

  /** Gives each rule its own verdict, with the suggestions under it. */
  public void run(List<InputFile> files, OrderedExecutor executor, Sink sink) {
    Cores cores = new Cores(executor.threads());
    List<Task> tasks = new ArrayList<>();
    for (InputFile file : files) {
      tasks.add(Task.expanding(file.origin(), () -> tasksOf(file, cores)));
    }
    executor.run(tasks, sink);
    remarks.tell(sink);
  }

  private List<Task> tasksOf(InputFile file, Cores cores) {
    SourceText text = file.read(standardInput);
    if (file.name().endsWith(".ll")
        || (!ProveRun.holdsRules(file, text) && text.text().contains("define "))) {
      return FoldTasks.pairs(
          file,
          text,
          standardInput,
          names,
          remarks,
          (origin, pair) -> cores.using(() -> infer(origin, pair, cores)));
    }
    List<Task> tasks =
        RuleTasks.in(text, names, (origin, rule) -> cores.using(() -> infer(origin, rule, cores)));
    return tasks.isEmpty()
        ? file.nothingToCheck(
            "there is no rule; a rule is a source, a line with =>, and a target", names, remarks)
        : tasks;
  }

  private Item infer(Origin origin, Rule rule, Cores cores) {
    RuleProver prover = new RuleProver(checker.verifier(), cores);
    Proof proof = prover.share(VERDICT_SHARE).prove(rule);
    Item.Builder item = RuleTasks.report(origin, rule, proof, prover.share(VERDICT_SHARE), checker);
    return advise(item, rule, proof, prover).build();
  }

  private Item.Builder infer(Origin origin, ModulePair pair, Cores cores) {
    RuleProver prover = new RuleProver(checker.verifier(), cores);
    Item.Builder item = FoldTasks.check(checker, origin, pair);
    return item.build().verdict() == Verdict.UNSUPPORTED
        ? item
        : advise(item, origin, pair, prover);
  }

  /** Adds to a pair's item the suggestions for the pair as a rule. */
  static Item.Builder advise(Item.Builder item, Origin origin, ModulePair pair, RuleProver prover) {
    LiftedPair lifted;
    try {
      lifted = FoldTasks.lift(origin, pair);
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
    return advise(item, rule, proof, asPair);
  }

  static void describe(Item.Builder item, Weakness weakness) {
    item.note("the precondition is " + weakness.describe());
    fields(weakness).forEach(item::field);
  }

  private static Item.Builder advise(Item.Builder item, Rule rule, Proof proof, RuleProver prover) {
    RuleInference.Advice advice = RuleInference.of(prover, rule, proof);
    advice.weakness().ifPresent(weakness -> describe(item, weakness));
    for (Suggestion suggestion : advice.suggestions()) {
      item.note("suggestion: " + suggestion.summary());
      FoldTasks.show(item, suggestion.rule());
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
    return item.field("suggestions", advice.suggestions().stream().map(InferRun::fields).toList());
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
