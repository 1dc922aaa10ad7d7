package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Comparison;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads operands and preconditions, by precedence climbing. */
final class ExpressionParser {
  /** Bounds the depth of a tree, and with it the recursion of all that walk one. */
  private static final int MOST_PARTS = 400;

  private static final int MOST_DIGITS = 2000;
  private static final List<Comparison> LONGEST_SIGN_FIRST =
      Arrays.stream(Comparison.values())
          .sorted(Comparator.comparingInt(c -> -RulePrinter.sign(c).length()))
          .toList();

  private final RuleCursor cursor;
  private int parts;

  ExpressionParser(RuleCursor cursor) {
    this.cursor = cursor;
  }

  /** Returns whether {@code word} names a symbolic constant. */
  static boolean isSymbol(String word) {
    return word.matches("C[A-Za-z0-9_]*");
  }

  static Optional<Builtin> function(String word) {
    return word.equals("lshr")
        ? Optional.of(Builtin.LSHR)
        : Arrays.stream(Builtin.values())
            .filter(f -> f.precedence() == 0 && f.spelling().equals(word))
            .findAny();
  }

  Precondition precondition() {
    Object whole = disjunction();
    if (!cursor.atEnd()) {
      throw cursor.unexpected(cursor.sees("=") ? "==" : "an operator");
    }
    return condition(whole);
  }

  Expr operand() {
    return expression(binary(1));
  }

  // Only the context tells whether a bracket holds a condition or an expression, so each level
  // returns either, and the operator that takes it checks which.
  private Object disjunction() {
    int start = cursor.here();
    Object left = conjunction();
    while (cursor.accept("||")) {
      left = cursor.read(start, new Precondition.Or(condition(left), condition(conjunction())));
    }
    return left;
  }

  private Object conjunction() {
    int start = cursor.here();
    Object left = negation();
    while (cursor.accept("&&")) {
      left = cursor.read(start, new Precondition.And(condition(left), condition(negation())));
    }
    return left;
  }

  private Object negation() {
    int start = cursor.here();
    if (cursor.accept("!")) {
      count();
      return cursor.read(start, new Precondition.Not(condition(negation())));
    }
    Object left = binary(1);
    for (Comparison comparison : LONGEST_SIGN_FIRST) {
      if (cursor.accept(RulePrinter.sign(comparison))) {
        return cursor.read(
            start, new Precondition.Compare(comparison, constant(left), constant(binary(1))));
      }
    }
    return left;
  }

  private Object binary(int loosest) {
    int start = cursor.here();
    Object left = unary();
    for (Builtin operator = operator();
        operator != null && operator.precedence() >= loosest;
        operator = operator()) {
      cursor.accept(operator.spelling());
      List<Expr> sides = List.of(constant(left), constant(binary(operator.precedence() + 1)));
      left = cursor.read(start, new Expr.Call(operator, sides));
    }
    return left;
  }

  private @Nullable Builtin operator() {
    if (cursor.sees("&&") || cursor.sees("||")) {
      return null;
    }
    for (Builtin operator : Builtin.values()) {
      if (operator.arity() == 2 && operator.precedence() > 0 && cursor.sees(operator.spelling())) {
        // In C1/umax(C2, C3) the u belongs to the function.
        if (!operator.spelling().endsWith("u")
            || !(cursor.peek(2) == 'm' && cursor.peek(5) == '(')) {
          return operator;
        }
      }
    }
    return null;
  }

  private Object unary() {
    count();
    int start = cursor.here();
    if (cursor.sees("-")
        && (Character.isDigit(cursor.peek(1)) || cursor.sees("-inf") || cursor.sees("-nan"))) {
      cursor.accept("-");
      return cursor.read(start, number("-"));
    }
    for (Builtin operator : List.of(Builtin.NOT, Builtin.NEG)) {
      if (cursor.accept(operator.spelling())) {
        return cursor.read(start, new Expr.Call(operator, List.of(constant(unary()))));
      }
    }
    if (cursor.accept("(")) {
      Object inner = disjunction();
      cursor.expect(")");
      return inner;
    }
    return cursor.read(start, primary());
  }

  private Object primary() {
    if (cursor.sees("%")) {
      return new Expr.Value(cursor.register());
    }
    if (Character.isDigit(cursor.peek(0))) {
      return number("");
    }
    RuleError.Span span = cursor.next();
    if (cursor.word().isEmpty()) {
      throw cursor.unexpected("an operand");
    }
    String word = cursor.takeWord();
    if (cursor.accept("(")) {
      return call(word, span);
    }
    if (isSymbol(word)) {
      return new Expr.Symbol(word);
    }
    return switch (word) {
      case "true", "false" -> new Expr.Bool(word.equals("true"));
      case "undef" -> new Expr.Undef();
      case "poison" -> new Expr.Poison();
      case "nan", "inf" -> new Expr.FloatLiteral(word);
      case "null" -> new Expr.Null();
      default -> {
        String near = Spelling.suggestion(word, List.of("true", "false", "undef", "poison"));
        throw RuleError.at(
            span,
            "unknown name "
                + word
                + (near.isEmpty() ? "; a register starts with %, and a constant with C" : near));
      }
    };
  }

  private Expr number(String sign) {
    int start = cursor.here();
    String word = cursor.takeWord();
    if (word.matches("[0-9.]+[eE]") && Character.isDigit(cursor.peek(1))) {
      word +=
          cursor.accept("-")
              ? "-" + cursor.takeWord()
              : cursor.accept("+") ? "+" + cursor.takeWord() : "";
    }
    RuleError.Span span = cursor.since(start);
    if (word.matches("0x[HRKLM]\\p{XDigit}+")) {
      throw RuleError.at(span, "write a rule's floats in decimal, or as inf or nan");
    }
    if (word.length() <= MOST_DIGITS && word.matches("[0-9]+|0x[0-9a-fA-F]+")) {
      return new Expr.Literal(
          word.startsWith("0x")
              ? new BigInteger(sign + word.substring(2), 16)
              : new BigInteger(sign + word));
    }
    if (word.length() > MOST_DIGITS
        || !word.matches("inf|nan|[0-9]+(\\.[0-9]*)?([eE][-+]?[0-9]{1,4})?")) {
      throw RuleError.at(span, "expected a number of at most " + MOST_DIGITS + " digits");
    }
    return new Expr.FloatLiteral(sign + word);
  }

  private Object call(String name, RuleError.Span span) {
    Optional<Builtin> function = function(name);
    Optional<Predicate> predicate =
        name.equals("fpsame")
            ? Optional.of(Predicate.FP_IDENTICAL)
            : Arrays.stream(Predicate.values()).filter(p -> p.spelling().equals(name)).findAny();
    if (name.equals("equivalentAddressValues")) {
      throw RuleError.unsupported(span, name);
    }
    if (function.isEmpty() && predicate.isEmpty()) {
      List<String> names = new ArrayList<>(List.of("lshr"));
      Arrays.stream(Predicate.values()).forEach(p -> names.add(p.spelling()));
      Arrays.stream(Builtin.values())
          .filter(f -> f.precedence() == 0)
          .forEach(f -> names.add(f.spelling()));
      throw RuleError.at(span, "unknown function " + name + Spelling.suggestion(name, names));
    }
    boolean takesValues = function.map(f -> f.isAnalysis() || f.isOfType()).orElse(true);
    List<Expr> arguments = new ArrayList<>();
    do {
      Expr argument = operand();
      arguments.add(takesValues && argument instanceof Expr.Value ? argument : constant(argument));
    } while (cursor.accept(","));
    cursor.expect(")");
    int arity = function.map(Builtin::arity).orElseGet(() -> predicate.orElseThrow().arity());
    if (arguments.size() != arity) {
      throw RuleError.at(
          cursor.since(span.start()),
          name
              + " takes "
              + (arity == 1 ? "1 argument" : "2 arguments")
              + ", not "
              + arguments.size());
    }
    return function.isPresent()
        ? new Expr.Call(function.get(), arguments)
        : new Precondition.Test(predicate.orElseThrow(), arguments);
  }

  private void count() {
    if (++parts > MOST_PARTS) {
      throw RuleError.at(cursor.next(), "a line may have at most " + MOST_PARTS + " operands");
    }
  }

  private static Precondition condition(Object part) {
    if (part instanceof Expr.Bool bool) {
      return new Precondition.Fixed(bool.value());
    }
    if (part instanceof Precondition condition) {
      return condition;
    }
    throw RuleError.at(part, part + " is a value, not a condition; compare it with something");
  }

  private static Expr expression(Object part) {
    if (part instanceof Expr expr) {
      return expr;
    }
    throw RuleError.at(part, part + " is a condition, not a value");
  }

  private static Expr constant(Object part) {
    Expr expr = expression(part);
    if (!expr.isConstant()) {
      throw RuleError.at(
          expr,
          expr
              + " is not a constant; only instructions, width and analyses such as"
              + " MaskedValueIsZero take it");
    }
    return expr;
  }
}
