package dev.soundcheck.runner.internal.command;

import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.ModulePair;
import dev.soundcheck.runner.internal.check.PairTasks;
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
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** A run that works on each fold in a set of files, as {@code infer} and {@code generalize} do. */
public abstract class FoldRun {
  /** The share of a pair's time that may go to its own verdict. */
  private static final int VERDICT_DIVISOR = 3;

  final Checker checker;

  private final NameFilter names;
  private final InputStream standardInput;
  private final Remarks remarks = new Remarks();

  FoldRun(Checker checker, NameFilter names, InputStream standardInput) {
    this.checker = checker;
    this.names = names;
    this.standardInput = standardInput;
  }

  /** Reports on each fold in {@code files}. */
  public void run(List<InputFile> files, OrderedExecutor executor, Sink sink) {
    Cores cores = new Cores(executor.threads());
    List<Task> tasks = new ArrayList<>();
    for (InputFile file : files) {
      tasks.add(
          Task.expanding(file.origin(), () -> tasksOf(file, file.read(standardInput), cores)));
    }
    executor.run(tasks, sink);
    remarks.tell(sink);
  }

  abstract List<Task> tasksOf(InputFile file, SourceText text, Cores cores);

  /** What is done with one rule or pair. The prover's time starts with the work. */
  interface Work<F> {
    Item.Builder on(Origin origin, F fold, RuleProver prover);
  }

  /** Returns a task for each pair in a file, or in a {@code .src.ll} and its sibling. */
  List<Task> pairs(InputFile file, SourceText text, Cores cores, Work<ModulePair> work) {
    PairTasks pairs =
        new PairTasks((origin, claim) -> perform(work, origin, (ModulePair) claim, cores), names);
    List<Task> tasks =
        ProveRun.isSibling(file)
            ? ProveRun.siblings(file, text, standardInput, pairs, remarks)
            : pairs.within(IrReader.read(text));
    return tasks.isEmpty()
        ? file.nothingToCheck("there is no @src with a @tgt", names, remarks)
        : tasks;
  }

  /** Returns a task for each rule in a file. */
  List<Task> rules(InputFile file, SourceText text, Cores cores, Work<Rule> work) {
    List<Task> tasks =
        RuleTasks.in(text, names, (origin, rule) -> perform(work, origin, rule, cores).build());
    return tasks.isEmpty()
        ? file.nothingToCheck(
            "there is no rule; a rule is a source, a line with =>, and a target", names, remarks)
        : tasks;
  }

  /** Checks the pair itself, as {@code prove} does, and leaves most of the time. */
  Item.Builder check(Origin origin, ModulePair pair) {
    Options options = checker.verifier().options();
    Options shorter =
        options.toBuilder()
            .timeout(options.timeout().dividedBy(VERDICT_DIVISOR).plusNanos(1))
            .build();
    return new Checker(checker.verifier().withOptions(shorter), checker.keeping())
        .check(origin, pair);
  }

  private <F> Item.Builder perform(Work<F> work, Origin origin, F fold, Cores cores) {
    return cores.using(() -> work.on(origin, fold, new RuleProver(checker.verifier(), cores)));
  }
}
