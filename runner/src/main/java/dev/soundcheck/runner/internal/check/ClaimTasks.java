package dev.soundcheck.runner.internal.check;

import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.internal.claim.value.ClaimComment;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;

/** Makes tasks of the {@code ; claim:} comments in a module. */
public final class ClaimTasks {
  private static final Pattern OWN_LINE =
      Pattern.compile("(?md)^[ \\t]*+(;++[ \\t]*+claim[ \\t]*+:)[ \\t]*+%");

  private ClaimTasks() {}

  /** Returns a task for each valid function that has claims, since they are checked together. */
  public static List<Task> within(IrModule module, Checker checker, NameFilter names) {
    if (!module.source().text().contains("claim")) {
      return List.of();
    }
    List<Task> tasks = new ArrayList<>(names.isEmpty() ? strays(module) : List.of());
    for (IrModule.Definition definition : module.definitions()) {
      if (names.matches(definition.name())
          && definition.error().isEmpty()
          && ClaimComment.areIn(definition)) {
        Origin origin = new Origin(module.source().name(), definition.line(), definition.name());
        tasks.add(Task.expanding(origin, () -> check(module, definition, checker)));
      }
    }
    return tasks;
  }

  /** A claim outside every function would be passed over, as if it had been proved. */
  private static List<Task> strays(IrModule module) {
    SourceText source = module.source();
    if (source.text().stripLeading().startsWith(Document.MAGIC)) {
      return List.of(); // A stored entry has a header field of that name.
    }
    BitSet inside = new BitSet();
    module.definitions().forEach(d -> d.comments().forEach(comment -> inside.set(comment.line())));
    return OWN_LINE
        .matcher(source.text())
        .results()
        .filter(mark -> !inside.get(source.lineOf(mark.start())))
        .map(
            mark ->
                source.error(
                    mark.start(1),
                    mark.group(1).length(),
                    "this claim is in no function; move it between a function's braces"))
        .map(error -> Task.done(Item.error("", error)))
        .toList();
  }

  private static List<Task> check(
      IrModule module, IrModule.Definition definition, Checker checker) {
    List<ClaimComment> comments = ClaimComment.read(module, definition);
    List<Statement> statements =
        comments.stream().flatMap(comment -> comment.statement().stream()).toList();
    long start = System.nanoTime();
    Iterator<Result> results =
        ValueClaim.checkAll(checker.verifier(), definition.function(), statements).iterator();
    double seconds = (System.nanoTime() - start) / 1e9 / Math.max(1, statements.size());
    List<Task> tasks = new ArrayList<>();
    for (ClaimComment comment : comments) {
      Origin origin = new Origin(module.source().name(), comment.line(), definition.name());
      comment
          .error()
          .ifPresent(error -> tasks.add(Task.done(Item.error(definition.name(), error))));
      if (comment.statement().isPresent()) {
        Result result = results.next();
        String claim = comment.statement().get().toString();
        tasks.add(
            Task.of(
                origin,
                () -> checker.report(origin, result).claim(claim).seconds(seconds).build()));
      }
    }
    return tasks;
  }
}
