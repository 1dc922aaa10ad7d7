package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Operation;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Predicate;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.rule.internal.Typing;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A rule at the types of the pair that it came from, and the ways to abstract from it. */
final class ConcreteRule {
  private final Rule rule;
  private final Typing typing;

  /** A value of the source for each of its integer types but i1, by width. */
  private final SortedMap<Integer, String> carriers = new TreeMap<>();

  ConcreteRule(Rule rule) {
    this.rule = rule;
    this.typing = rule.types().solve(Map.of(), Map.of()).orElseThrow();
    for (String name : sourceNames()) {
      if (typing.type(name) instanceof Type.Int type && type.width() > 1) {
        carriers.putIfAbsent(type.width(), name);
      }
    }
  }

  Rule rule() {
    return rule;
  }

  Typing typing() {
    return typing;
  }

  /** Returns the widths of the source's integer types but i1, ascending. */
  List<Integer> widths() {
    return List.copyOf(carriers.keySet());
  }

  String carrier(int width) {
    return Objects.requireNonNull(carriers.get(width));
  }

  /** Returns the operands of one side that are numbers. Each is known by its identity. */
  List<Expr> literals(boolean inTarget) {
    List<Expr> literals = new ArrayList<>();
    for (RuleStatement statement : inTarget ? rule.target() : rule.source()) {
      boolean hasMask =
          statement.operation() instanceof Operation.Apply apply
              && apply.opcode() == Opcode.IS_FPCLASS;
      statement.operands().stream()
          .filter(e -> !hasMask && e.isLiteral() && !(e instanceof Expr.Bool))
          .forEach(literals::add);
    }
    return literals;
  }

  /** Returns a literal's bits as an unsigned number. */
  BigInteger bits(Expr literal) {
    return Lane.of(typing.width(literal), typing.bits(literal)).unsigned();
  }

  /**
   * Returns a literal as it would be written for any width, if it is a value that plays a part of
   * its own: 0, 1 or -1, a width, or a bound of one of the source's types.
   */
  Optional<Expr> landmark(Expr literal) {
    if (!(literal instanceof Expr.Literal number) || rule.types().isFloat(literal)) {
      return Optional.empty();
    }
    if (number.value().abs().compareTo(BigInteger.ONE) <= 0) {
      return Optional.of(literal);
    }
    int width = typing.width(literal);
    if (!carriers.containsKey(width)) {
      return Optional.empty();
    }
    // The type's own width comes first, and then the others from the narrowest.

    Map<BigInteger, Expr> forms = new LinkedHashMap<>();
    for (int other :
        Stream.concat(Stream.of(width), carriers.keySet().stream()).distinct().toList()) {
      Expr bits = call(Builtin.WIDTH, Vocabulary.named(carrier(other)));
      Expr top = call(Builtin.SUB, bits, number(1));
      BigInteger half = BigInteger.ONE.shiftLeft(other - 1);
      forms.putIfAbsent(BigInteger.valueOf(other - 1L), top);
      forms.putIfAbsent(BigInteger.valueOf(other), bits);
      if (other == width) {
        forms.putIfAbsent(half.negate(), call(Builtin.SHL, number(1), top));
        forms.putIfAbsent(half.subtract(BigInteger.ONE), call(Builtin.LSHR, number(-1), number(1)));
      } else if (other < width) {
        forms.putIfAbsent(
            BigInteger.valueOf((long) width - other),
            call(Builtin.SUB, call(Builtin.WIDTH, Vocabulary.named(carrier(width))), bits));
        for (Expr shift : List.of(top, bits)) {
          BigInteger power = shift.equals(top) ? half : half.shiftLeft(1);
          forms.putIfAbsent(power, call(Builtin.SHL, number(1), shift));
          forms.putIfAbsent(power.negate(), call(Builtin.SHL, number(-1), shift));
          forms.putIfAbsent(
              power.subtract(BigInteger.ONE),
              call(Builtin.NOT, call(Builtin.SHL, number(-1), shift)));
        }
      }
    }
    return Optional.ofNullable(forms.get(number.value()));
  }

  /** Reads a number just below the width, or next to a signed bound, as that far from it. */
  Optional<Expr> nearLandmark(Expr literal) {
    int width = typing.width(literal);
    if (!(literal instanceof Expr.Literal number)
        || !carriers.containsKey(width)
        || rule.types().isFloat(literal)) {
      return Optional.empty();
    }
    Expr bits = call(Builtin.WIDTH, Vocabulary.named(carrier(width)));
    BigInteger size = number.value().signum() < 0 ? number.value().not() : number.value();
    BigInteger fromBound =
        BigInteger.ONE.shiftLeft(width - 1).subtract(BigInteger.ONE).subtract(size);
    if (fromBound.bitLength() <= 2 && width > 4) {
      return Optional.of(
          number.value().signum() < 0
              ? call(
                  Builtin.ADD,
                  call(Builtin.SHL, number(1), call(Builtin.SUB, bits, number(1))),
                  new Expr.Literal(fromBound))
              : call(
                  Builtin.SUB,
                  call(Builtin.LSHR, number(-1), number(1)),
                  new Expr.Literal(fromBound)));
    }
    BigInteger fromWidth = BigInteger.valueOf(width).subtract(number.value());
    return fromWidth.signum() > 0 && fromWidth.compareTo(number.value()) < 0
        ? Optional.of(call(Builtin.SUB, bits, new Expr.Literal(fromWidth)))
        : Optional.empty();
  }

  /**
   * Returns what holds of the pair's widths that a fold often needs: twice another, or a power of
   * 2.
   */
  List<Precondition> widthRelations() {
    List<Precondition> relations = new ArrayList<>();
    carriers.forEach(
        (width, name) -> {
          Expr bits = call(Builtin.WIDTH, Vocabulary.named(name));
          if (carriers.containsKey(2 * width)) {
            relations.add(
                new Precondition.Compare(
                    Comparison.EQ,
                    call(Builtin.WIDTH, Vocabulary.named(carrier(2 * width))),
                    call(Builtin.MUL, number(2), bits)));
          } else if (Integer.bitCount(width) == 1) {
            relations.add(new Precondition.Test(Predicate.POWER_OF_2, List.of(bits)));
          }
        });
    return relations;
  }

  /** Returns the rule with each literal replaced, and with one free type for each of its types. */
  Optional<Rule> abstracted(UnaryOperator<Expr> replacement, List<Precondition> more) {
    return replaced(replacement, more)
        .flatMap(
            typed ->
                RuleEdits.retyped(
                    typed, type -> type.equals("i1") || type.isEmpty() ? type : "Ty_" + type));
  }

  /** Returns the rule with each literal replaced, and further clauses. */
  Optional<Rule> replaced(UnaryOperator<Expr> replacement, List<Precondition> more) {
    UnaryOperator<Expr> edit = expr -> RuleEdits.replaceLiterals(expr, replacement);
    List<Precondition> clauses =
        new ArrayList<>(List.of(RuleEdits.map(rule.precondition(), edit, c -> c, p -> p)));
    clauses.addAll(more);
    return rule.with(
        Precondition.all(clauses),
        RuleEdits.mapOperands(rule.source(), edit),
        RuleEdits.mapOperands(rule.target(), edit));
  }

  /** Returns a rule that {@link #abstracted} made, at the pair's types again. */
  static Optional<Rule> atOwnTypes(Rule abstracted) {
    return RuleEdits.retyped(abstracted, type -> type.replace("Ty_", ""));
  }

  /** Returns the typing of a generalisation at which it has the pair's types, if there is one. */
  Optional<Typing> typingOf(Rule general) {
    Map<String, Type> types = new HashMap<>();
    sourceNames().forEach(name -> types.put(name, typing.type(name)));
    rule.target().forEach(s -> types.put("%" + s.name(), typing.type("%" + s.name())));
    return general.types().solveTypes(types, Map.of());
  }

  private List<String> sourceNames() {
    return Stream.of(
            rule.inputs().stream().map(input -> "%" + input),
            rule.symbols().stream(),
            rule.source().stream().map(s -> "%" + s.name()))
        .flatMap(names -> names)
        .toList();
  }

  static Expr call(Builtin function, Expr... arguments) {
    return new Expr.Call(function, List.of(arguments));
  }

  static Expr number(long value) {
    return new Expr.Literal(BigInteger.valueOf(value));
  }
}
