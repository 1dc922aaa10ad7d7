package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.Shrinker;
import dev.soundcheck.llvm.IrModule.Definition;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.DeletedFunction;
import dev.soundcheck.runner.internal.check.ModulePair;
import dev.soundcheck.runner.internal.check.PassScope;
import dev.soundcheck.runner.internal.check.PrivateVariables;
import dev.soundcheck.runner.internal.opt.OptPasses;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.text.InputException;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.interprocedural.ModuleChange;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Gives steps their verdicts. Many threads may share one. */
final class StepChecker {
  private static final Pattern LINE = Pattern.compile(" \\(line \\d+\\)");

  private final Checker checker;
  private final Pipeline pipeline;
  private final PassNames passNames;
  private final StepTime time;
  private final Predicate<String> isChecked;

  /** The verdict on each pair that has been met, by its digest. Refutations alone are large. */
  private final Map<String, FutureTask<Result>> verdicts = new ConcurrentHashMap<>();

  /**
   * Makes a checker.
   *
   * @param isChecked whether the steps of the function with some name get verdicts in this run
   */
  StepChecker(
      Checker checker,
      Pipeline pipeline,
      PassNames passNames,
      StepTime time,
      Predicate<String> isChecked) {
    this.checker = checker;
    this.pipeline = pipeline;
    this.passNames = passNames;
    this.time = time;
    this.isChecked = isChecked;
  }

  /** Checks a step, and shrinks and stores its refutation. */
  Item.Builder item(Step step, Origin origin) {
    Result result = verdict(step);
    return naming(
        step,
        result.refutation().isPresent()
            ? refuted(step, origin, result)
            : Item.builder(origin, result));
  }

  /** Adds to an item the step that it is about. */
  static Item.Builder naming(Step step, Item.Builder item) {
    return item.qualifier("step " + step.number() + ": " + step.pass())
        .field("pass", step.pass())
        .field("step", step.number());
  }

  /** Checks a step, unless an equal pair has been checked, or is being checked. */
  Result verdict(Step step) {
    if (!step.isOfFunction()) {
      return Result.unknown(
          "a change of a global variable cannot be judged one function at a time");
    }
    Transition transition = step.transition();
    Transition.Texts texts = transition.texts(step.subject());
    if (transition.scope() == PassScope.MODULE || !transition.after().defines(step.subject())) {
      return check(step, texts);
    }
    FutureTask<Result> verdict =
        verdicts.computeIfAbsent(
            transition.scope() + texts.digest(),
            unused -> new FutureTask<>(() -> check(step, texts)));
    verdict.run();
    try {
      return verdict.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Result.unknown("the run was interrupted");
    } catch (ExecutionException e) {
      // The schedule tries a task again that ran out of memory.
      verdicts.values().remove(verdict);
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) Objects.requireNonNull(e.getCause());
    }
  }

  private Result check(Step step, Transition.Texts texts) {
    Transition transition = step.transition();
    try {
      ModuleChange modules = transition.read(texts, isChecked);
      Definition source = modules.before().definition(step.name()).orElseThrow();
      Definition target = modules.after().definition(step.name()).orElse(null);
      if (target == null) {
        return DeletedFunction.verdict(modules.before(), source, modules.after());
      }
      Verifier verifier = time.limit(checker.verifier(), source.function(), target.function());
      return withoutLines(
          verifier.check(new ModulePair(modules, source, target, transition.scope())));
    } catch (InputException e) {
      return Result.unsupported("what " + pipeline.opt() + " printed is not read: " + e.reason());
    }
  }

  /** The lines of a dump are in no file that the user can open. */
  private static Result withoutLines(Result result) {
    String reason = LINE.matcher(result.reason()).replaceAll("");
    if (reason.equals(result.reason()) || result.verdict() == Verdict.REFUTED) {
      return result;
    }
    return result.verdict() == Verdict.UNSUPPORTED
        ? Result.unsupported(reason)
        : Result.unknown(reason);
  }

  /**
   * A pass may need its parameters to fail, or analyses that earlier passes left. If it does not
   * fail alone, the pair is shrunk as it stands, and only the whole pipeline reproduces it.
   */
  private Item.Builder refuted(Step step, Origin origin, Result result) {
    Refutation found = result.refutation().orElseThrow();
    Verifier verifier = checker.verifier();
    Optional<String> alone =
        passNames.waysToRun(step.pass()).stream()
            .filter(way -> new OptPasses(pipeline.opt(), way, verifier).repeats(found))
            .findFirst();
    // Earlier passes may have left an analysis of the module's variables.
    Optional<String> excuse = alone.isEmpty() ? PrivateVariables.excuse(result) : Optional.empty();
    if (excuse.isPresent()) {
      return Item.builder(origin, Result.unknown(excuse.get()));
    }
    OptPasses subject = new OptPasses(pipeline.opt(), alone.orElse(step.pass()), verifier);
    Item.Builder item =
        checker.report(
            origin,
            result,
            alone.isPresent()
                ? subject::shrink
                : own -> Entry.builder(Shrinker.shrink(own, verifier)).subject(subject.name()),
            subject.name());
    String command =
        alone
            .flatMap(
                way ->
                    item.build()
                        .evidence()
                        .flatMap(
                            evidence ->
                                ReproducingCommand.ofPass(
                                    new Pipeline(pipeline.opt(), way), evidence)))
            .orElseGet(() -> ReproducingCommand.ofPipeline(pipeline, origin));
    return item.note("again    " + command).field("reproduce", command);
  }
}
