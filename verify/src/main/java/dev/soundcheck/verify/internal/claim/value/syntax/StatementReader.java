package dev.soundcheck.verify.internal.claim.value.syntax;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Premise;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.statement.Wrap;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the text that follows {@code ; claim:}. */
public final class StatementReader {
  private static final Pattern BITS = Pattern.compile("[01?!]+");
  private static final Pattern COUNT = Pattern.compile("[0-9]{1,20000}");

  private final LineCursor cursor;
  private final Scope scope;
  private final ExpressionReader expressions;

  private StatementReader(String text, Scope scope) {
    this.cursor = new LineCursor(text);
    this.scope = scope;
    this.expressions = new ExpressionReader(cursor, scope);
  }

  /**
   * Returns a statement that makes sense in {@code scope}.
   *
   * @throws SyntaxError if the text is not one
   */
  public static Statement read(String text, Scope scope) {
    StatementReader reader = new StatementReader(text, scope);
    int start = reader.cursor.position();
    Statement statement = reader.statement();
    if (!reader.cursor.sees(";")) {
      reader.cursor.expectEnd();
    }
    Optional<String> problem = scope.problem(statement);
    if (problem.isPresent()) {
      throw reader.cursor.errorFrom(start, problem.get());
    }
    return statement;
  }

  private Statement statement() {
    String subject = cursor.name();
    if (scope.isLabel(subject)) {
      return ofLoop(subject);
    }
    Register value =
        scope
            .register(subject)
            .orElseThrow(
                () ->
                    cursor.error(
                        scope.function() + " has no value or block " + Names.local(subject)));
    if (!(Scope.isNumber(value.type()) || value.type() instanceof Type.Vector)) {
      throw cursor.error(value + " is " + value.type() + ", not an integer or a pointer");
    }
    return ofValue(subject, scope.width(value.type()));
  }

  private Statement ofValue(String subject, int width) {
    if (cursor.accept("in")) {
      return new Statement.InRange(subject, expressions.range(width));
    }
    if (cursor.accept("is")) {
      boolean signed = cursor.accept("nsw");
      if (!signed && !cursor.accept("nuw")) {
        throw cursor.expected("nuw or nsw");
      }
      return new Statement.NoWrap(subject, signed);
    }
    if (cursor.accept("has")) {
      cursor.expect("bits");
      return new Statement.HasBits(subject, bits(width));
    }
    boolean onExit = cursor.accept("on");
    if (onExit) {
      cursor.expect("exit");
    }
    if (cursor.accept("==")) {
      return new Statement.Equal(subject, onExit, flagless(expressions.expression(), width));
    }
    if (cursor.accept(":")) {
      return flagged(subject, onExit);
    }
    throw cursor.expected(
        onExit ? "'==' or ':'" : "'in', 'is', 'has bits', '==', 'on exit' or ':' after a value");
  }

  private KnownBits bits(int width) {
    String digits = cursor.accept(BITS).orElseThrow(() -> cursor.expected("bits such as 0?10"));
    if (digits.length() != width) {
      throw cursor.error("expected " + width + " bits, not " + digits.length());
    }
    return KnownBits.of(
        width,
        new BigInteger(digits.replaceAll("[0!]", "x").replaceAll("[1?]", "0").replace('x', '1'), 2),
        new BigInteger(digits.replace('!', '1').replace('?', '0'), 2));
  }

  private Statement ofLoop(String header) {
    if (cursor.accept("trips")) {
      cursor.expect("multiple");
      cursor.expect("of");
      BigInteger factor = cursor.number();
      if (factor.signum() <= 0) {
        throw cursor.error("the factor must be positive");
      }
      return new Statement.TripMultiple(header, factor);
    }
    if (cursor.accept(":")) {
      return flagged(header, false);
    }
    if (!cursor.accept("backedges")) {
      throw cursor.expected("'backedges', 'trips multiple of' or ':' after a block");
    }
    Statement.Relation relation =
        cursor.accept("<=") ? Statement.Relation.AT_MOST : Statement.Relation.EXACTLY;
    if (relation == Statement.Relation.EXACTLY && !cursor.accept("==")) {
      throw cursor.expected("'<=' or '=='");
    }
    if (cursor.sees("-")) {
      throw cursor.expected("a count that is not negative");
    }
    Expression count =
        cursor
            .accept(COUNT)
            .<Expression>map(digits -> Expression.Literal.natural(new BigInteger(digits)))
            .orElseGet(this::expression);
    if (relation == Statement.Relation.EXACTLY && cursor.accept("or")) {
      cursor.expect("0");
      relation = Statement.Relation.EXACTLY_OR_ZERO;
    }
    Optional<String> exiting =
        cursor.accept("from") ? Optional.of(cursor.name()) : Optional.empty();
    List<Premise> premises = new ArrayList<>();
    while (cursor.accept(premises.isEmpty() ? "if" : "and")) {
      premises.add(premise());
    }
    return new Statement.Backedges(header, relation, count, exiting, premises);
  }

  private Premise premise() {
    Expression left = expression();
    if (left instanceof Expression.Recurrence recurrence && cursor.accept("is")) {
      return new Premise.NoWrap(recurrence, wrap());
    }
    Comparison comparison =
        cursor
            .accept(Comparison.values(), Comparison::keyword)
            .orElseThrow(() -> cursor.expected("a comparison such as eq or ult"));
    return new Premise.Compares(left, comparison, flagless(expressions.expression(), left.width()));
  }

  private Statement flagged(String subject, boolean onExit) {
    Expression expression = expression();
    cursor.expect("is");
    return new Statement.Flagged(subject, onExit, expression, wrap());
  }

  private Wrap wrap() {
    return cursor
        .accept(Wrap.values(), Wrap::toString)
        .orElseThrow(() -> cursor.expected("nuw, nsw, nw or nusw"));
  }

  private Expression expression() {
    UntypedExpression untyped = expressions.expression();
    return flagless(untyped, untyped.width());
  }

  /** A flag inside an expression would look as if it were checked too, so it is refused. */
  private Expression flagless(UntypedExpression untyped, int width) {
    return untyped.at(
        width,
        (part, wrap) -> {
          throw cursor.errorFrom(
              untyped.offset(),
              "a flag is a claim of its own: write '%name: "
                  + part.typedText()
                  + " is "
                  + wrap
                  + "'");
        });
  }
}
