package dev.soundcheck.runner.internal.audit;

import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.syntax.ExpressionReader;
import dev.soundcheck.verify.internal.claim.value.syntax.LineCursor;
import dev.soundcheck.verify.internal.claim.value.syntax.SyntaxError;
import dev.soundcheck.verify.internal.claim.value.syntax.UntypedExpression;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Gathers the statements about one function, without repeats, and the text that could not be read.
 */
final class ScevStatements {
  private final Scope scope;
  private final Set<ScevStatement> said = new LinkedHashSet<>();

  ScevStatements(Scope scope) {
    this.scope = scope;
  }

  List<ScevStatement> all() {
    return List.copyOf(said);
  }

  void add(Statement statement) {
    said.add(
        scope
            .problem(statement)
            .map(
                problem ->
                    new ScevStatement(
                        statement.subject(), statement.toString(), Optional.empty(), problem))
            .orElseGet(() -> ScevStatement.of(statement)));
  }

  void unread(String subject, String words, String problem) {
    said.add(ScevStatement.unread(subject, words, problem));
  }

  /** Runs {@code parser}, and notes the words as unread if it fails. */
  void attempt(String subject, String words, Runnable parser) {
    try {
      parser.run();
    } catch (SyntaxError e) {
      unread(subject, words, e.reason());
    }
  }

  /** Reads text that is one expression. */
  UntypedExpression draft(String text) {
    LineCursor cursor = new LineCursor(text);
    UntypedExpression draft = new ExpressionReader(cursor, scope).expression();
    cursor.expectEnd();
    return draft;
  }

  /** Returns an expression, and notes each flag in it as a statement of its own. */
  Expression flagged(UntypedExpression draft, int width, String subject, boolean onExit) {
    List<Statement> flags = new ArrayList<>();
    Expression expression =
        draft.at(
            width, (part, wrap) -> flags.add(new Statement.Flagged(subject, onExit, part, wrap)));
    flags.forEach(this::add);
    return expression;
  }
}
