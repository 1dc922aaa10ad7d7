package dev.soundcheck.runner.internal.rewriting;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.rewrite.internal.Rewrite;
import dev.soundcheck.rewrite.internal.Rewriter;
import dev.soundcheck.rewrite.internal.Rewritten;
import dev.soundcheck.rewrite.internal.ShippedRewrites;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.runner.internal.schedule.Outbox;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.text.InputException;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.internal.claim.structure.RewriteTermination;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Rewrites the functions of one file, and perhaps checks each step. */
public final class OptimizeRun {
  /** How many steps are checked of a run that does not end. */
  private static final int STEPS_OF_ENDLESS_RUN = 32;

  private final Checker checker;
  private final NameFilter names;
  private final InputStream standardInput;
  private final boolean verify;
  private final Map<Rewrite, Rule> rules = new HashMap<>();
  private final Map<String, IrFunction> rewritten = new ConcurrentHashMap<>();

  /** Prepares one run. */
  public OptimizeRun(Checker checker, NameFilter names, InputStream standardInput, boolean verify) {
    this.checker = checker;
    this.names = names;
    this.standardInput = standardInput;
    this.verify = verify;
  }

  /**
   * Gives {@code sink} an item for each function.
   *
   * @param ruleFiles the rules to apply, or none for soundcheck's own rewrites
   * @return the file's text with the rewritten functions in it, unless it cannot be read
   */
  public Optional<String> run(
      InputFile file, List<InputFile> ruleFiles, OrderedExecutor executor, Sink sink) {
    IrModule module;
    try {
      module = IrReader.read(file.read(standardInput));
    } catch (InputException e) {
      sink.accept(Item.error("", e));
      return Optional.empty();
    }
    List<Rewrite> rewrites =
        new ArrayList<>(ruleFiles.isEmpty() ? ShippedRewrites.all() : List.of());
    for (RuleFiles.Loaded loaded :
        RuleFiles.read(ruleFiles, standardInput, checker.verifier().options(), sink)) {
      rewrites.add(loaded.rewrite());
      rules.put(loaded.rewrite(), loaded.rule());
    }
    Rewriter rewriter = Rewriter.of(rewrites);
    List<Task> tasks = new ArrayList<>();
    for (IrModule.Definition definition : module.definitions()) {
      Origin origin = new Origin(file.name(), definition.line(), definition.name());
      if (names.matches(definition.name())) {
        tasks.add(
            Task.reporting(
                origin, outbox -> rewrite(origin, definition.function(), rewriter, outbox)));
      }
    }
    executor.run(tasks, sink);
    return Optional.of(IrPrinter.print(module, List.copyOf(rewritten.values())));
  }

  private Item rewrite(Origin origin, IrFunction function, Rewriter rewriter, Outbox<Item> outbox) {
    Rewritten run = rewriter.run(function);
    int count = run.applied().size();
    boolean ended = run.stop() == Rewritten.Stop.FIXED_POINT;
    // What an endless run has made so far is of no use to anyone.
    if (ended) {
      rewritten.put(function.name(), run.function());
    }
    StepChecks checks =
        new StepChecks(
            checker.verifier(),
            origin,
            ended ? count : Math.min(count, STEPS_OF_ENDLESS_RUN),
            outbox);
    if (verify && count > 0) {
      (ended ? rewriter : rewriter.withStepLimit(STEPS_OF_ENDLESS_RUN)).run(function, checks);
    }
    Item.Builder item;
    if (!ended && checks.verdict() != Verdict.REFUTED) {
      item = endless(origin, function, run).note("left as it was");
    } else if (verify && count > 0) {
      item = checks.report(checker);
    } else {
      item = Item.builder(origin, Verdict.PASSED).label(count == 0 ? "unchanged" : "rewritten");
      item.qualifier(count == 0 ? "" : run.toString());
    }
    Map<String, Integer> counts = new LinkedHashMap<>();
    run.applied().forEach(rewrite -> counts.merge(rewrite.name(), 1, Integer::sum));
    return item.field("stop", run.stop().name().toLowerCase(Locale.ROOT).replace('_', '-'))
        .field("rewrites", count)
        .field("applied", counts)
        .build();
  }

  private Item.Builder endless(Origin origin, IrFunction function, Rewritten run) {
    List<Rule> looping =
        run.loop().stream().distinct().filter(rules::containsKey).map(rules::get).toList();
    if (!looping.isEmpty() && function.unmodelled().isEmpty()) {
      Result result = checker.verifier().check(new RewriteTermination(looping, function));
      if (result.verdict() == Verdict.REFUTED) {
        return checker.report(origin, result);
      }
    }
    return Item.builder(origin, Verdict.UNKNOWN).reason(run.toString());
  }
}
