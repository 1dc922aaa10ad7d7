package dev.soundcheck.runner.internal.audit;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Premise;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.statement.Wrap;
import dev.soundcheck.verify.internal.claim.value.syntax.ExpressionReader;
import dev.soundcheck.verify.internal.claim.value.syntax.LineCursor;
import dev.soundcheck.verify.internal.claim.value.syntax.UntypedExpression;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the lines about loops: counts, their predicates, and trip multiples. */
final class CountReader {
  private static final Pattern LOOP =
      Pattern.compile("Loop %(\"[^\"]*\"|[^ \"]+): (?:<multiple exits> )?(.*)");
  private static final Pattern COUNT =
      Pattern.compile(
          "(?:Predicated )?((?:constant |symbolic )?max )?backedge-taken count is (.*?)(, actual taken count either this or zero\\.)?\\s*");
  private static final Pattern EXIT =
      Pattern.compile("\\s+(predicated )?(symbolic max )?exit count for (.*): (.*?)\\s*");
  private static final Pattern MULTIPLE =
      Pattern.compile("Trip multiple is ([1-9][0-9]{0,30})\\s*");
  private static final Pattern WRAPS =
      Pattern.compile("\\s+(.*) Added Flags: ((?:<nusw>|<nssw>){1,2})\\s*");
  private static final Pattern COMPARES = Pattern.compile("\\s+(?:Equal|Compare) predicate: (.*)");
  private static final Pattern NATURAL = Pattern.compile("[0-9]{1,2000}");

  private final Scope scope;
  private final ScevStatements notes;
  private final WidthInference widths;
  private final List<String> predicates = new ArrayList<>();
  private String header = "";
  private int exitsSeen;
  private @Nullable Count pending;

  /** A count whose predicates may still follow. */
  private record Count(
      String words, String text, Statement.Relation relation, @Nullable String exiting) {}

  CountReader(Scope scope, ScevStatements notes, WidthInference widths) {
    this.scope = scope;
    this.notes = notes;
    this.widths = widths;
  }

  /** Takes the next line, and returns whether it is about a loop. */
  boolean read(String line) {
    Matcher loop = LOOP.matcher(line);
    Matcher exit = EXIT.matcher(line);
    if (loop.matches()) {
      finish();
      header = LineCursor.unquoted(loop.group(1));
      exitsSeen = 0;
      ofLoop(loop.group(2));
    } else if (exit.matches() && !header.isEmpty()) {
      finish();
      exitsSeen += exit.group(1) == null ? 1 : 0;
      if (!exit.group(4).equals("***COULDNOTCOMPUTE***")) {
        pending =
            new Count(
                line,
                exit.group(4),
                exit.group(2) == null ? Statement.Relation.EXACTLY : Statement.Relation.AT_MOST,
                exit.group(3));
      }
    } else if (!line.strip().equals("Predicates:")) {
      // Whatever is indented under a count may be a condition on it.
      boolean belongs = pending != null && line.startsWith("   ");
      if (belongs) {
        predicates.add(line);
      }
      return belongs;
    }
    return true;
  }

  /** Notes the last count, now that no more predicates follow. */
  void finish() {
    Count count = pending;
    if (count != null) {
      notes.attempt(header, count.words, () -> note(count));
    }
    pending = null;
    predicates.clear();
  }

  private void ofLoop(String words) {
    Matcher count = COUNT.matcher(words);
    Matcher multiple = MULTIPLE.matcher(words);
    if (count.matches()) {
      Statement.Relation most =
          count.group(3) == null ? Statement.Relation.AT_MOST : Statement.Relation.EXACTLY_OR_ZERO;
      pending =
          new Count(
              words,
              count.group(2),
              count.group(1) == null ? Statement.Relation.EXACTLY : most,
              null);
    } else if (multiple.matches()) {
      if (!multiple.group(1).equals("1")) {
        notes.add(new Statement.TripMultiple(header, new BigInteger(multiple.group(1))));
      }
    } else if (!words.startsWith("Unpredictable")) {
      notes.unread(header, words, "this line is not understood");
    }
  }

  private void note(Count count) {
    Loop loop = scope.forest().headedBy(header).orElse(null);
    if (loop == null) {
      notes.unread(header, count.words, scope.function() + " has no loop with this header");
      return;
    }
    List<Premise> premises = new ArrayList<>();
    predicates.forEach(line -> premises(line, loop, premises));
    UntypedExpression draft = notes.draft(count.text);
    Expression expression;
    if (NATURAL.matcher(count.text).matches()) {
      expression = Expression.Literal.natural(new BigInteger(count.text));
    } else {
      expression = notes.flagged(draft, widths.ofCount(draft, loop), header, false);
    }
    Optional<String> exiting =
        Optional.ofNullable(count.exiting)
            .filter(label -> count.relation != Statement.Relation.AT_MOST)
            .map(label -> label.isEmpty() ? nthExiting(loop) : label);
    notes.add(new Statement.Backedges(header, count.relation, expression, exiting, premises));
  }

  /** LLVM prints no label for a numbered block, but lists the exits in reverse post-order. */
  private String nthExiting(Loop loop) {
    Set<String> exiting = loop.exits().stream().map(Loop.Edge::from).collect(Collectors.toSet());
    return scope.flow().reversePostOrder().stream()
        .map(Block::label)
        .filter(exiting::contains)
        .skip(Math.max(0, exitsSeen - 1))
        .findFirst()
        .orElse("");
  }

  private void premises(String line, Loop loop, List<Premise> premises) {
    Matcher wraps = WRAPS.matcher(line);
    Matcher compares = COMPARES.matcher(line);
    LineCursor cursor = new LineCursor(compares.matches() ? compares.group(1) : line);
    if (wraps.matches()) {
      UntypedExpression draft = notes.draft(wraps.group(1));
      if (!(draft.at(widths.ofRecurrence(draft, loop))
          instanceof Expression.Recurrence recurrence)) {
        throw cursor.expected("a recurrence");
      }
      if (wraps.group(2).contains("nusw")) {
        premises.add(new Premise.NoWrap(recurrence, Wrap.NUSW));
      }
      if (wraps.group(2).contains("nssw")) {
        premises.add(new Premise.NoWrap(recurrence, Wrap.NSW));
      }
      return;
    }
    if (!compares.matches()) {
      throw cursor.expected("a predicate");
    }
    ExpressionReader reader = new ExpressionReader(cursor, scope);
    UntypedExpression left = reader.expression();
    Comparison comparison =
        cursor.accept("==")
            ? Comparison.EQ
            : cursor
                .accept(Comparison.values(), Comparison::keyword)
                .orElseThrow(() -> cursor.expected("a comparison"));
    cursor.accept(")"); // LLVM prints one that closes nothing.
    UntypedExpression right = reader.expression();
    cursor.expectEnd();
    int width = right.width() == 0 ? widths.ofCount(left, loop) : right.width();
    premises.add(new Premise.Compares(left.at(width), comparison, right.at(width)));
  }
}
