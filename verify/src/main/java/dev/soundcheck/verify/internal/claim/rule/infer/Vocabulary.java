package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The grammar for precondition inference: the unknowns that a precondition may mention, and the
 * candidate expressions over them.
 */
final class Vocabulary {
  private static final List<Builtin> COUNTS =
      List.of(Builtin.LOG2, Builtin.TRAILING_ZEROS, Builtin.LEADING_ZEROS);
  private static final List<Builtin> COMMUTATIVE =
      List.of(Builtin.AND, Builtin.OR, Builtin.XOR, Builtin.ADD, Builtin.MUL);
  private static final List<Builtin> ORDERED =
      List.of(Builtin.SUB, Builtin.SHL, Builtin.LSHR, Builtin.ASHR, Builtin.UREM, Builtin.SREM);

  private final List<String> unknowns = new ArrayList<>();

  /** For each type, the name of a value that has it. */
  private final List<String> types = new ArrayList<>();

  private final List<Typing> typings;
  private final List<Quantity> symbols = new ArrayList<>();
  private final List<Quantity> inputs = new ArrayList<>();
  private final List<Quantity> quantities = new ArrayList<>();

  /**
   * @param typings some of the rule's, which show the types that are always narrower than others
   * @param runTime whether the rule's inputs are unknowns too, for analyses to speak of
   */
  Vocabulary(Rule rule, List<Typing> typings, boolean runTime) {
    this(rule, rule.symbols(), typings, runTime);
  }

  /** Makes a vocabulary that has only some of the rule's symbols. */
  Vocabulary(Rule rule, List<String> known, List<Typing> typings, boolean runTime) {
    this.typings = typings;
    unknowns.addAll(known);
    rule.inputs().forEach(input -> unknowns.add("%" + input));
    Stream.concat(unknowns.stream(), rule.source().stream().map(s -> "%" + s.name()))
        .filter(name -> types.stream().noneMatch(type -> rule.types().same(type, name)))
        .forEachOrdered(types::add);
    unknowns.removeIf(name -> !runTime && name.startsWith("%"));
    for (String name : unknowns) {
      int index = unknowns.indexOf(name);
      int type = typeOf(rule, name);
      (name.startsWith("%") ? inputs : symbols)
          .add(new Quantity(named(name), type, 1, true, e -> e.values().get(index)));
    }
    for (int type = 0; type < types.size(); type++) {
      addType(type);
    }
    quantities.sort(Comparator.comparingInt(Quantity::cost));
  }

  /** Returns the names, as written, whose values an example holds. */
  List<String> unknowns() {
    return unknowns;
  }

  /** Returns the position of a value's type, or -1 if no value of the source has it. */
  int typeOf(Rule rule, String name) {
    return IntStream.range(0, types.size())
        .filter(i -> rule.types().same(types.get(i), name))
        .findFirst()
        .orElse(-1);
  }

  /**
   * Returns, as numbers of {@code type}, what is known of the other types: widths, casts and
   * counts.
   */
  List<Quantity> foreign(int type) {
    List<Quantity> counts = new ArrayList<>();
    for (int other = 0; other < types.size(); other++) {
      if (other != type) {
        counts.addAll(conversions(other, type));
      }
    }
    symbols.forEach(symbol -> COUNTS.forEach(count -> counts.add(symbol.as(count, type))));
    return counts;
  }

  /** Returns the inputs that are unknowns. */
  List<Quantity> inputs() {
    return inputs;
  }

  /** Returns the constant expressions, cheapest first. */
  List<Quantity> quantities() {
    return quantities;
  }

  /** Returns the widths of an example at {@code typing}, unless one is more than a long holds. */
  Optional<List<Integer>> widths(Typing typing) {
    List<Integer> widths = types.stream().map(typing::width).toList();
    return Collections.max(widths) <= Long.SIZE ? Optional.of(widths) : Optional.empty();
  }

  private void addType(int type) {
    List<Quantity> own = symbols.stream().filter(s -> s.type() == type).toList();
    Quantity one = Quantity.literal(type, 1);
    Quantity ones = Quantity.literal(type, -1);
    Quantity width = width(type, type);
    Quantity top = width.apply(Builtin.SUB, one).withCost(2);
    Quantity signBit = one.apply(Builtin.SHL, top).withCost(2);
    quantities.addAll(own);
    quantities.addAll(List.of(Quantity.literal(type, 0), one, ones, width, top, signBit));
    quantities.add(ones.apply(Builtin.LSHR, one).withCost(2));
    List<Quantity> unary = new ArrayList<>();
    for (Quantity symbol : own) {
      unary.addAll(unary(symbol));
      COUNTS.forEach(count -> unary.add(symbol.as(count, type)));
      quantities.add(width.apply(Builtin.SUB, symbol));
      quantities.add(symbol.apply(Builtin.NEG).apply(Builtin.AND, symbol).withCost(3));
    }
    for (int other = 0; other < types.size(); other++) {
      if (other != type && !own.isEmpty()) {
        unary.addAll(conversions(other, type));
      }
    }
    quantities.addAll(unary);
    for (int i = 0; i < own.size(); i++) {
      Quantity left = own.get(i);
      for (int j = 0; j < own.size(); j++) {
        for (Builtin operator : i < j ? COMMUTATIVE : List.<Builtin>of()) {
          quantities.add(left.apply(operator, own.get(j)));
        }
        for (Builtin operator : i != j ? ORDERED : List.<Builtin>of()) {
          quantities.add(left.apply(operator, own.get(j)));
        }
      }
      for (Quantity right : unary) {
        for (Builtin operator : List.of(Builtin.AND, Builtin.OR, Builtin.UREM, Builtin.SREM)) {
          quantities.add(left.apply(operator, right));
        }
      }
    }
  }

  private static List<Quantity> unary(Quantity symbol) {
    Quantity one = Quantity.literal(symbol.type(), 1);
    Quantity ones = Quantity.literal(symbol.type(), -1);
    return Stream.of(
            symbol.apply(Builtin.NOT),
            symbol.apply(Builtin.NEG),
            symbol.apply(Builtin.ADD, one),
            symbol.apply(Builtin.SUB, one),
            one.apply(Builtin.SHL, symbol),
            ones.apply(Builtin.SHL, symbol),
            ones.apply(Builtin.LSHR, symbol),
            symbol.apply(Builtin.ABS))
        .map(quantity -> quantity.withCost(2))
        .toList();
  }

  /**
   * Returns expressions of {@code type} built from the width and the symbols of the type {@code
   * other}.
   */
  private List<Quantity> conversions(int other, int type) {
    Set<Integer> orders = new HashSet<>();
    for (Typing typing : typings) {
      orders.add(Integer.signum(typing.width(types.get(other)) - typing.width(types.get(type))));
    }
    List<Quantity> converted = new ArrayList<>();
    Quantity width = width(other, type);
    Quantity ones = Quantity.literal(type, -1);
    converted.add(width.withCost(2));
    converted.add(ones.apply(Builtin.SHL, width).withCost(2));
    converted.add(ones.apply(Builtin.SHL, width).apply(Builtin.NOT).withCost(3));
    converted.add(width(type, type).apply(Builtin.SUB, width));
    List<Builtin> casts =
        orders.equals(Set.of(-1))
            ? List.of(Builtin.ZEXT, Builtin.SEXT)
            : orders.equals(Set.of(1)) ? List.of(Builtin.TRUNC) : List.of();
    for (Quantity symbol : symbols) {
      for (Builtin cast : symbol.type() == other ? casts : List.<Builtin>of()) {
        converted.add(symbol.as(cast, type));
        unary(symbol).subList(0, 4).forEach(near -> quantities.add(near.as(cast, type)));
      }
    }
    return converted;
  }

  private Quantity width(int of, int type) {
    return new Quantity(named(types.get(of)), of, 0, true, e -> 0).as(Builtin.WIDTH, type);
  }

  static Expr named(String name) {
    return name.startsWith("%") ? new Expr.Value(name.substring(1)) : new Expr.Symbol(name);
  }
}
