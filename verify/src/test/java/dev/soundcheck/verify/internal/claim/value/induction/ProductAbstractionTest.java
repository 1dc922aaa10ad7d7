package dev.soundcheck.verify.internal.claim.value.induction;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Evaluates the abstraction on every input, with each new variable at the value it stands for. */
class ProductAbstractionTest {
  @ParameterizedTest
  @CsvSource({"3, 3, true", "4, 3, true", "2, 2, true", "2, 3, true", "4, 3, false"})
  void everyLawHoldsAndEveryTermKeepsItsValue(int counterWidth, int width, boolean ordered) {
    Terms terms = new Terms();
    Term k = terms.variable("k", counterWidth);
    Term a = terms.variable("a", width);
    Term b = terms.variable("b", width);
    Term three = terms.constant(width, 3);
    Term now = terms.zext(k, width);
    Term before = terms.zext(terms.sub(k, terms.constant(counterWidth, 1)), width);
    List<List<Term>> queries =
        List.of(
            List.of(terms.mul(now, b), terms.mul(before, a), terms.binary(Op.UDIV, a, b)),
            List.of(terms.mul(before, three), terms.binary(Op.UREM, a, three), terms.mul(a, three)),
            List.of(terms.mul(k, terms.sext(b, counterWidth)), terms.mul(now, b), terms.mul(a, b)),
            List.of(terms.mul(terms.binary(Op.SDIV, a, b), b), terms.binary(Op.SREM, b, a), k),
            List.of(
                terms.binary(Op.UMUL_OVERFLOW, before, a),
                terms.binary(Op.UMUL_OVERFLOW, terms.add(now, three), b),
                terms.binary(Op.UMUL_OVERFLOW, now, b),
                terms.binary(Op.UMUL_OVERFLOW, a, b)));
    for (List<Term> query : queries) {
      Term all = query.stream().reduce(terms::concat).orElseThrow();
      Term result = terms.variable("result", all.width());
      Map<String, Term> conditions = new HashMap<>(Map.of("", terms.eq(all, result)));
      ProductAbstraction.Variables variables = new ProductAbstraction.Variables(terms);
      new ProductAbstraction(variables, Set.of(k), true, ordered).weaken(conditions);
      Term weaker = Objects.requireNonNull(conditions.get(""));
      assertFalse(ordered && variables.known.isEmpty(), query::toString);
      for (int input = 0; input < 1 << (counterWidth + 2 * width); input++) {
        Map<Term, BigInteger> values = new LinkedHashMap<>();
        int rest = input;
        for (Term variable : List.of(k, a, b)) {
          values.put(variable, Bits.wrap(BigInteger.valueOf(rest), variable.width()));
          rest >>= variable.width();
        }
        variables.known.forEach(
            (hidden, variable) ->
                values.put(variable, new Model(values).value(meaning(terms, hidden))));
        values.put(result, new Model(values).value(all));
        assertTrue(new Model(values).holds(weaker), () -> query + " at " + values);
      }
    }
  }

  private static Term meaning(Terms terms, ProductAbstraction.Hidden hidden) {
    Term a = hidden.a();
    Term b = hidden.b();
    return switch (hidden.operation()) {
      case "stepped", "product" -> terms.mul(terms.zext(a, b.width()), b);
      case "fits" -> terms.not(terms.binary(Op.UMUL_OVERFLOW, a, b));
      case "quotient" -> terms.binary(Op.UDIV, a, b);
      case "multiple" -> terms.sub(a, terms.binary(Op.UREM, a, b));
      default -> terms.binary(Op.valueOf(hidden.operation()), a, b);
    };
  }
}
