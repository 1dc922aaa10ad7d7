package dev.soundcheck.runner.internal.audit;

import dev.soundcheck.verify.internal.scope.Scope;
import dev.soundcheck.verify.internal.statement.Expression;
import dev.soundcheck.verify.internal.statement.Statement;
import dev.soundcheck.verify.internal.syntax.Cursor;
import dev.soundcheck.verify.internal.syntax.Draft;
import dev.soundcheck.verify.internal.syntax.ExpressionReader;
import dev.soundcheck.verify.internal.syntax.SyntaxError;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Gathers the statements about one function, each once, and those that could not be read. */
final class Notes {
  private final Scope scope;
  private final Set<Said> said = new LinkedHashSet<>();

  Notes(Scope scope) {
    this.scope = scope;
  }

  List<Said> all() {
    return List.copyOf(said);
  }

  void add(Statement statement) {
    said.add(
        scope
            .problem(statement)
            .map(
                problem ->
                    new Said(statement.subject(), statement.toString(), Optional.empty(), problem))
            .orElseGet(() -> Said.of(statement)));
  }

  void unread(String subject, String words, String problem) {
    said.add(Said.unread(subject, words, problem));
  }

  /** Runs {@code reading}, and notes the words as unread if it fails. */
  void attempt(String subject, String words, Runnable reading) {
    try {
      reading.run();
    } catch (SyntaxError e) {
      unread(subject, words, e.reason());
    }
  }

  /** Reads text that is one expression. */
  Draft draft(String text) {
    Cursor cursor = new Cursor(text);
    Draft draft = new ExpressionReader(cursor, scope).expression();
    cursor.expectEnd();
    return draft;
  }

  /** Returns an expression, and notes each flag in it as a statement of its own. */
  Expression flagged(Draft draft, int width, String subject, boolean onExit) {
    List<Statement> flags = new ArrayList<>();
    Expression expression =
        draft.at(
            width, (part, wrap) -> flags.add(new Statement.Flagged(subject, onExit, part, wrap)));
    flags.forEach(this::add);
    return expression;
  }
}
