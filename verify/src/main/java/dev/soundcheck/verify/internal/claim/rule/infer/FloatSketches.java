package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Predicate;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.verify.internal.claim.rule.RuleWitness;
import dev.soundcheck.verify.internal.claim.rule.RuleWitnessChecker;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes the float constants of a source symbolic. No precondition is learnt for floats, so such a
 * rule is of use only if it holds for all constants.
 */
final class FloatSketches {
  private static final int MOST = 8;

  private FloatSketches() {}

  /** Returns rules in which each constant of the target is an expression with the pair's value. */
  static List<Rule> of(ConcreteRule concrete) {
    Map<Expr, Expr> symbols = new LinkedHashMap<>();
    Map<String, BigInteger> anchor = new HashMap<>();
    List<Expr> floats =
        concrete.literals(false).stream()
            .filter(concrete.rule().types()::isFloat)
            .distinct()
            .toList();
    for (Expr literal : floats) {
      String name = floats.size() == 1 ? "C" : "C" + (symbols.size() + 1);
      symbols.put(literal, new Expr.Symbol(name));
      anchor.put(name, concrete.bits(literal));
    }
    List<IdentityHashMap<Expr, Expr>> fillings = List.of(new IdentityHashMap<>());
    for (Expr hole :
        concrete.literals(true).stream().filter(concrete.rule().types()::isFloat).toList()) {
      List<IdentityHashMap<Expr, Expr>> longer = new ArrayList<>();
      for (Expr candidate : candidates(List.copyOf(symbols.values()))) {
        if (gives(concrete, symbols, anchor, hole, candidate)) {
          fillings.forEach(earlier -> longer.add(with(earlier, hole, candidate)));
        }
      }
      fillings.forEach(earlier -> longer.add(with(earlier, hole, hole)));
      fillings = longer.subList(0, Math.min(MOST, longer.size()));
    }
    return fillings.stream()
        .filter(unused -> !symbols.isEmpty())
        .flatMap(
            filling ->
                concrete
                    .abstracted(
                        literal ->
                            filling.getOrDefault(literal, symbolFor(concrete, symbols, literal)),
                        List.of())
                    .stream())
        .toList();
  }

  private static List<Expr> candidates(List<Expr> symbols) {
    List<Expr> candidates = new ArrayList<>(symbols);
    for (Expr a : symbols) {
      candidates.add(ConcreteRule.call(Builtin.NEG, a));
      candidates.add(ConcreteRule.call(Builtin.SDIV, ConcreteRule.number(1), a));
      for (Builtin operator : List.of(Builtin.ADD, Builtin.SUB, Builtin.MUL, Builtin.SDIV)) {
        symbols.stream()
            .filter(b -> !b.equals(a))
            .forEach(b -> candidates.add(ConcreteRule.call(operator, a, b)));
        candidates.add(ConcreteRule.call(operator, a, ConcreteRule.number(1)));
      }
    }
    return candidates;
  }

  /** Evaluates a candidate in the place of {@code hole}, at the pair's types and constants. */
  private static boolean gives(
      ConcreteRule concrete,
      Map<Expr, Expr> symbols,
      Map<String, BigInteger> anchor,
      Expr hole,
      Expr candidate) {
    Precondition same = new Precondition.Test(Predicate.FP_IDENTICAL, List.of(candidate, hole));
    return concrete
        .replaced(literal -> symbolFor(concrete, symbols, literal), List.of(same))
        .flatMap(
            rule ->
                concrete
                    .typingOf(rule)
                    .map(
                        typing -> {
                          Map<String, Constant> values = new HashMap<>();
                          anchor.forEach(
                              (name, bits) ->
                                  values.put(name, Constant.of(typing.type(name), bits)));
                          List<Precondition> clauses = rule.precondition().clauses();
                          return RuleWitnessChecker.evaluator(
                                  new RuleWitness(typing, values, Map.of(), List.of()))
                              .holds(clauses.get(clauses.size() - 1));
                        }))
        .orElse(false);
  }

  private static Expr symbolFor(ConcreteRule concrete, Map<Expr, Expr> symbols, Expr literal) {
    return concrete.rule().types().isFloat(literal)
        ? symbols.getOrDefault(literal, literal)
        : concrete.landmark(literal).orElse(literal);
  }

  private static IdentityHashMap<Expr, Expr> with(
      IdentityHashMap<Expr, Expr> earlier, Expr hole, Expr value) {
    IdentityHashMap<Expr, Expr> more = new IdentityHashMap<>(earlier);
    more.put(hole, value);
    return more;
  }
}
