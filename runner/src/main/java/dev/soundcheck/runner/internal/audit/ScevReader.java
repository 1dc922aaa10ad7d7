package dev.soundcheck.runner.internal.audit;

import dev.soundcheck.analysis.Range;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.syntax.ExpressionReader;
import dev.soundcheck.verify.internal.claim.value.syntax.LineCursor;
import dev.soundcheck.verify.internal.claim.value.syntax.UntypedExpression;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the lines about one function into statements. A line is never dropped unread. */
final class ScevReader {
  private static final Pattern DEFINITION = Pattern.compile("  %(\"[^\"]*\"|[^ \"]+) = .*");
  private static final Pattern CLASSIFIED = Pattern.compile("\\s*-->\\s+(.*?) U: (\\S+) S: (\\S+)");
  private static final Pattern EXITS =
      Pattern.compile("\\s+Exits: (.*?)(?=\\s+LoopDispositions: |\\s*$)");
  private static final Pattern QUOTED_NUMBER = Pattern.compile("%\"[0-9]+\"");
  private static final Pattern REST = Pattern.compile("(\\s+LoopDispositions: .*)?\\s*");

  private final Scope scope;
  private final ScevStatements notes;
  private final WidthInference widths;

  ScevReader(Scope scope) {
    this.scope = scope;
    this.notes = new ScevStatements(scope);
    this.widths = new WidthInference(scope);
  }

  List<ScevStatement> read(List<String> lines) {
    CountReader counts = new CountReader(scope, notes, widths);
    String subject = null;
    for (String printed : lines) {
      String line = QUOTED_NUMBER.matcher(printed).replaceAll(this::spelling);
      Matcher definition = DEFINITION.matcher(line);
      if (definition.matches()) {
        subject = LineCursor.unquoted(definition.group(1));
      } else if (subject != null && line.stripLeading().startsWith("-->")) {
        value(subject, line);
        subject = null;
      } else if (subject == null && !counts.read(line)) {
        // While there is a subject, other lines are the rest of its instruction.
        notes.unread("", line, "this line is not understood");
      }
    }
    counts.finish();
    return notes.all();
  }

  /** Where a function has both {@code %4} and {@code %"4"}, the second keeps its quotes. */
  private String spelling(MatchResult name) {
    String apart = name.group().substring(1);
    boolean isApart = scope.isLabel(apart) || scope.register(apart).isPresent();
    return Matcher.quoteReplacement(isApart ? Names.local(apart) : name.group());
  }

  private void value(String subject, String line) {
    Type type = scope.register(subject).map(Register::type).orElse(null);
    if (type == null || !Scope.isNumber(type)) {
      String problem =
          type == null
              ? scope.function() + " has no value of this name"
              : "only integers and pointers are modelled";
      String words =
          line.replaceFirst("\\s+LoopDispositions: .*", "")
              .replaceFirst("\\s+Exits: <<Unknown>>", "");
      if (type == null
          || !words.strip().equals("-->  " + Names.local(subject) + " U: full-set S: full-set")) {
        notes.unread(subject, words, problem);
      }
      return;
    }
    int position = 0;
    Matcher classified = CLASSIFIED.matcher(line);
    while (classified.region(position, line.length()).lookingAt()) {
      position = classified.end();
      equal(subject, scope.width(type), classified.group(1), false);
      range(subject, scope.width(type), classified.group(2));
      range(subject, scope.width(type), classified.group(3));
    }
    Matcher exits = EXITS.matcher(line).region(position, line.length());
    if (exits.lookingAt()) {
      position = exits.end();
      if (!exits.group(1).equals("<<Unknown>>")) {
        equal(subject, scope.width(type), exits.group(1), true);
      }
    }
    if (!REST.matcher(line.substring(position)).matches()) {
      notes.unread(subject, line.substring(position), "this text is not understood");
    }
  }

  private void equal(String subject, int width, String text, boolean onExit) {
    notes.attempt(
        subject,
        (onExit ? "on exit == " : "== ") + text,
        () -> {
          UntypedExpression draft = notes.draft(text);
          Expression expression = draft.at(width);
          if (!onExit) {
            widths.saw(subject, expression);
          }
          if (!expression.asRegister().map(Register::name).equals(Optional.of(subject))) {
            notes.add(new Statement.Equal(subject, onExit, expression));
          }
          notes.flagged(draft, width, subject, onExit);
        });
  }

  private void range(String subject, int width, String text) {
    notes.attempt(
        subject,
        "in " + text,
        () -> {
          LineCursor cursor = new LineCursor(text);
          Range range = new ExpressionReader(cursor, scope).range(width);
          cursor.expectEnd();
          if (!range.isFull()) {
            notes.add(new Statement.InRange(subject, range));
          }
        });
  }
}
