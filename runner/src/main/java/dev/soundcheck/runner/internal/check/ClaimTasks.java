package dev.soundcheck.runner.internal.check;

import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.schedule.Outbox;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.internal.claim.value.ClaimComment;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;

/** Makes tasks of the {@code ; claim:} comments in a module. */
public final class ClaimTasks {

  private ClaimTasks() {}

  /** Returns a task for each valid function that has claims, since they are checked together. */
  public static List<Task> within(IrModule module, Checker checker, NameFilter names) {
    if (!ClaimComment.mayBeIn(module)) {
      return List.of();
    }
    List<Task> tasks = new ArrayList<>(names.isEmpty() ? strays(module) : List.of());
    for (IrModule.Definition definition : module.definitions()) {
      if (names.matches(definition.name())
          && definition.error().isEmpty()
          && ClaimComment.areIn(definition)) {
        Origin origin = new Origin(module.source().name(), definition.line(), definition.name());
        tasks.add(Task.streaming(origin, outbox -> check(module, definition, checker, outbox)));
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
    return ClaimComment.misplaced(module).stream()
        .map(error -> Task.done(Item.error("", error)))
        .toList();
  }

  private static List<Task> check(
      IrModule module, IrModule.Definition definition, Checker checker, Outbox<Item> outbox) {
    Deque<ClaimComment> comments = new ArrayDeque<>(ClaimComment.read(module, definition));
    List<Statement> statements =
        comments.stream().flatMap(comment -> comment.statement().stream()).toList();
    IntFunction<Origin> at = line -> new Origin(module.source().name(), line, definition.name());
    Runnable passOnErrors =
        () -> {
          while (!comments.isEmpty() && comments.getFirst().statement().isEmpty()) {
            comments
                .removeFirst()
                .error()
                .ifPresent(error -> outbox.result(Item.error(definition.name(), error)));
          }
        };
    ResultStream stream = new ResultStream(outbox, at.apply(definition.line()), statements.size());
    passOnErrors.run();
    ValueClaim.checkAll(
        checker.verifier(),
        ValueClaim.inputs(checker.verifier().options()),
        definition.function(),
        statements,
        result -> {
          Origin origin = at.apply(comments.removeFirst().line());
          String claim = statements.get(stream.next()).toString();
          stream.add(origin, result, () -> checker.report(origin, result).claim(claim));
          passOnErrors.run();
        },
        stream::settled);
    return List.of();
  }
}
