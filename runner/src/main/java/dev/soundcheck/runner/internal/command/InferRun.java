package dev.soundcheck.runner.internal.command;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.ModulePair;
import dev.soundcheck.runner.internal.check.RuleTasks;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import java.io.InputStream;
import java.util.List;

/** Finds what the rules and pairs in a set of files need, and what they can do without. */
public final class InferRun extends FoldRun {
  /** Prepares a run that gives each fold its own verdict, with the suggestions under it. */
  public InferRun(Checker checker, NameFilter names, InputStream standardInput) {
    super(checker, names, standardInput);
  }

  @Override
  List<Task> tasksOf(InputFile file, SourceText text, Cores cores) {
    boolean holdsPairs =
        file.name().endsWith(".ll")
            || (!ProveRun.holdsRules(file, text) && text.text().contains("define "));
    return holdsPairs
        ? pairs(file, text, cores, this::ofPair)
        : rules(file, text, cores, this::ofRule);
  }

  private Item.Builder ofRule(Origin origin, Rule rule, RuleProver prover) {
    Proof proof = prover.share(Suggestions.VERDICT_SHARE).prove(rule);
    Item.Builder item =
        RuleTasks.report(origin, rule, proof, prover.share(Suggestions.VERDICT_SHARE), checker);
    return Suggestions.forRule(item, rule, proof, prover);
  }

  private Item.Builder ofPair(Origin origin, ModulePair pair, RuleProver prover) {
    Item.Builder item = check(origin, pair);
    return item.build().verdict() == Verdict.UNSUPPORTED
        ? item
        : Suggestions.forPair(item, origin, pair, prover);
  }
}
