package dev.soundcheck.runner.internal.command;

import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.ModulePair;
import dev.soundcheck.runner.internal.check.PairTasks;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Remarks;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.internal.claim.rule.lift.LiftedPair;
import java.io.InputStream;
import java.util.List;
import java.util.function.BiFunction;

/** Finds the pairs that {@code infer} and {@code generalize} read, and starts their items. */
final class FoldTasks {
  /** The share of a pair's time that may go to its own verdict. */
  private static final int VERDICT_DIVISOR = 3;

  private FoldTasks() {}

  /** Returns a task for each pair in a file, or in a {@code .src.ll} and its sibling. */
  static List<Task> pairs(
      InputFile file,
      SourceText text,
      InputStream standardInput,
      NameFilter names,
      Remarks remarks,
      BiFunction<Origin, ModulePair, Item.Builder> work) {
    PairTasks pairs =
        new PairTasks((origin, claim) -> work.apply(origin, (ModulePair) claim), names);
    List<Task> tasks =
        ProveRun.isSibling(file)
            ? ProveRun.siblings(file, text, standardInput, pairs, remarks)
            : pairs.within(IrReader.read(text));
    return tasks.isEmpty()
        ? file.nothingToCheck("there is no @src with a @tgt", names, remarks)
        : tasks;
  }

  /** Checks the pair itself, as {@code prove} does, and leaves most of the time. */
  static Item.Builder check(Checker checker, Origin origin, ModulePair pair) {
    Options options = checker.verifier().options();
    Options shorter =
        options.toBuilder()
            .timeout(options.timeout().dividedBy(VERDICT_DIVISOR).plusNanos(1))
            .build();
    return new Checker(checker.verifier().withOptions(shorter), checker.keeping())
        .check(origin, pair);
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
}
