package dev.soundcheck.runner.internal;

import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.internal.claim.ClaimComment;
import dev.soundcheck.verify.internal.claim.ValueClaim;
import dev.soundcheck.verify.internal.statement.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Makes tasks of the {@code ; claim:} comments in a module. */
final class Claims {
  private Claims() {}

  /** Returns a task for each valid function that has claims, since they are checked together. */
  static List<Task> within(IrModule module, Checker checker, NameFilter names) {
    List<Task> tasks = new ArrayList<>();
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
