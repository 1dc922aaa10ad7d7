package dev.soundcheck.runner.internal.command;

import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.PairTasks;
import dev.soundcheck.runner.internal.check.PassScope;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptOutput;
import dev.soundcheck.runner.internal.opt.OptPasses;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.runner.internal.pipeline.Bisection;
import dev.soundcheck.runner.internal.pipeline.Pipeline;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Remarks;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Checks that each function after a transformation refines the original of the same name. */
public final class ValidateRun {

  private final NameFilter names;
  private final InputStream standardInput;
  private final Checker checker;
  private final Remarks remarks = new Remarks();

  /** Prepares one run. */
  public ValidateRun(Checker checker, NameFilter names, InputStream standardInput) {
    this.names = names;
    this.standardInput = standardInput;
    this.checker = checker;
  }

  /** Compares two files. */
  public void compare(InputFile before, InputFile after, OrderedExecutor executor, Sink sink) {
    Task task = Task.expanding(before.origin(), () -> tasksOf(before, after));
    executor.run(List.of(task), sink);
    remarks.tell(sink);
  }

  /** Compares each file with what {@code opt} makes of it. */
  public void transform(
      List<InputFile> files, Pipeline pipeline, OrderedExecutor executor, Sink sink) {
    List<Task> tasks = new ArrayList<>();
    for (InputFile file : files) {
      tasks.add(Task.expanding(file.origin(), () -> tasksOf(file, pipeline)));
    }
    executor.run(tasks, sink);
    remarks.tell(sink);
  }

  private List<Task> tasksOf(InputFile before, InputFile after) {
    IrModule source = IrReader.read(before.read(standardInput));
    IrModule target = before.equals(after) ? source : IrReader.read(after.read(standardInput));
    if (source.definitions().isEmpty() || target.definitions().isEmpty()) {
      return (source.definitions().isEmpty() ? before : after)
          .nothingToCheck(InputFile.NO_FUNCTION, names, remarks);
    }
    if (source.definitions().stream().allMatch(d -> target.definition(d.name()).isEmpty())) {
      String reason = "no function has the same name as one in " + after.name();
      return before.nothingToCheck(reason + "; give both the same name", names, remarks);
    }
    return new PairTasks(checker::check, names).across(source, target, remarks);
  }

  private List<Task> tasksOf(InputFile file, Pipeline pipeline) {
    Opt opt = pipeline.opt();
    IrModule source = IrReader.read(pipeline.read(file, standardInput));
    if (source.definitions().stream().noneMatch(definition -> names.matches(definition.name()))) {
      return file.nothingToCheck(InputFile.NO_FUNCTION, names, remarks);
    }
    OptResult result = opt.transform(source.source().text(), pipeline.passes());
    if (result.succeeded()) {
      SourceText target = SourceText.of(result.out(), file.name() + " after " + opt);
      BiFunction<Origin, Claim, Item.Builder> check =
          (origin, claim) ->
              report(
                  pipeline,
                  source.source(),
                  origin,
                  OptOutput.quoting(
                      checker.verifier().check(claim),
                      source.function(origin.name()).orElseThrow(),
                      target));
      // Only a function of local linkage can be changed to suit its callers, so only then is opt
      // asked.
      boolean interprocedural =
          source.definitions().stream().anyMatch(d -> d.linkage().matches("internal|private"))
              && !pipeline.isOnFunctions();
      return new PairTasks(check, names)
          .across(
              source,
              IrReader.read(target),
              remarks,
              interprocedural ? PassScope.MODULE : PassScope.FUNCTION,
              true);
    }
    List<Task> tasks = new ArrayList<>();
    for (IrModule.Definition definition : source.definitions()) {
      definition.error().ifPresent(e -> tasks.add(Task.done(Item.error(definition.name(), e))));
    }
    tasks.add(Task.done(result.failure(file.origin())));
    return tasks;
  }

  /** A refutation names one pass: the only one, or else the one that bisection finds. */
  private Item.Builder report(Pipeline pipeline, SourceText module, Origin origin, Result result) {
    boolean isRefuted = result.verdict() == Verdict.REFUTED;
    String trouble = "no single step could be refuted";
    if (isRefuted && !pipeline.isOnePass()) {
      try {
        Optional<Item.Builder> step = new Bisection(checker, pipeline).guiltyStep(module, origin);
        if (step.isPresent()) {
          return step.get();
        }
      } catch (IOException | InputException | UsageException e) {
        trouble = String.valueOf(e.getMessage());
      }
    }
    OptPasses whole = new OptPasses(pipeline.opt(), pipeline.passes(), checker.verifier());
    Item.Builder item = checker.report(origin, result, whole::shrink, whole.name());
    if (!isRefuted) {
      return item;
    }
    return pipeline.isOnePass()
        ? item.field("pass", pipeline.passes())
        : item.note("no pass is named: " + trouble);
  }
}
