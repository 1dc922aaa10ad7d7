package dev.soundcheck.verify.internal.engine.algebra;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.RandomTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Evaluates each polynomial, atom by atom, on every input. {@code -Dterms=N} tries N formulas. */
class IntegerLiftingTest {
  private static final int FORMULAS = Integer.getInteger("terms", 300);
  private static final List<Op> COMPARISONS =
      List.of(Op.EQ, Op.ULT, Op.ULT, Op.SLT, Op.SLT, Op.UMUL_OVERFLOW, Op.SMUL_OVERFLOW);

  private final Set<Object> kinds = new HashSet<>();

  @Test
  void eachPolynomialHasItsTermsValueAndKeepsItsBoundsWhereTheFactsHold() {
    for (int seed = 0; seed < FORMULAS; seed++) {
      check(seed);
    }
    assertTrue(
        kinds.containsAll(List.of("floor", "/", "=", "&", "is 0", "CTPOP")), kinds::toString);
  }

  private void check(int seed) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    int width = 1 + random.nextInt(7);
    Terms terms = seed % 2 == 0 ? new Terms() : new Terms().verbatim();
    RandomTerms generator = new RandomTerms(terms, seed, width, width > 4 ? 1 : 2);
    List<Term> roots = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      roots.add(generator.next(1));
      roots.add(generator.nextArithmetic());
    }
    List<Model> inputs = List.of(new Model(Map.of()));
    for (Term variable : generator.variables()) {
      inputs = inputs.stream().flatMap(model -> withEachValue(model, variable)).toList();
    }
    // The facts hold on one input at least, so a contradiction is a failure.
    Model planted = inputs.get(random.nextInt(inputs.size()));
    List<Term> facts = new ArrayList<>();
    for (int i = random.nextInt(4); i > 0; i--) {
      Term atom = generator.apply(COMPARISONS.get(random.nextInt(COMPARISONS.size())));
      atom = random.nextInt(5) == 0 ? terms.is(generator.nextArithmetic(), 0) : atom;
      facts.add(planted.holds(atom) ? atom : terms.not(atom));
    }
    facts.removeIf(fact -> !IntegerLifting.isFact(fact) || !planted.holds(fact));
    IntegerAlgebra algebra = new IntegerAlgebra();
    IntegerLifting lifting = new IntegerLifting(terms, algebra);
    for (int pass = random.nextInt(3); pass >= 0; pass--) {
      lifting.restart();
      facts.forEach(lifting::assume);
    }
    List<Term> all = Dag.postOrder(roots, term -> false);
    all.forEach(lifting::lift);
    for (Model input : inputs) {
      Evaluation evaluation = new Evaluation(input);
      for (Term term : facts.stream().allMatch(input::holds) ? all : List.<Term>of()) {
        BigInteger value = evaluation.of(lifting.lift(term));
        Supplier<String> where = () -> "seed " + seed + ": " + term + " given " + facts;
        assertEquals(
            input.value(term), term.width() == 1 ? value : Bits.wrap(value, term.width()), where);
        assertTrue(Interval.of(value).isWithin(algebra.bounds(lifting.lift(term))), where);
      }
    }
  }

  private static Stream<Model> withEachValue(Model model, Term variable) {
    return IntStream.range(0, 1 << variable.width())
        .mapToObj(value -> model.with(Map.of(variable, BigInteger.valueOf(value))));
  }

  /** Gives each atom the meaning that its name states. */
  private final class Evaluation {
    private final Model input;
    private final Map<Atom, BigInteger> atoms = new HashMap<>();

    Evaluation(Model input) {
      this.input = input;
    }

    BigInteger of(Object polynomial) {
      BigInteger sum = ZERO;
      for (var entry : ((IntPolynomial) polynomial).monomials().entrySet()) {
        BigInteger product = entry.getValue();
        for (Atom atom : entry.getKey()) {
          if (!atoms.containsKey(atom)) {
            atoms.put(atom, named(atom.name).subtract(atom.offset));
          }
          product = product.multiply(atoms.get(atom));
        }
        sum = sum.add(product);
      }
      return sum;
    }

    private BigInteger named(List<?> name) {
      if (name.get(0) instanceof Term variable) {
        return input.value(variable);
      }
      kinds.add(name.get(0));
      Object a = name.get(1);
      Object b = name.get(name.size() - 1);
      return switch ((String) name.get(0)) {
        case "floor" -> of(a).subtract(of(a).mod((BigInteger) b)).divide((BigInteger) b);
        case "*" -> of(a).multiply(of(b));
        case "/" -> of(b).signum() == 0 ? ZERO : of(a).divide(of(b));
        case "is 0" -> of(a).signum() == 0 ? ONE : ZERO;
        case "=" -> Bits.wrap(of(a), (Integer) b).signum() == 0 ? ONE : ZERO;
        case "&" ->
            ((Set<?>) a).stream().map(this::of).reduce(Bits.mask((Integer) b), BigInteger::and);
        default -> operator(name);
      };
    }

    private BigInteger operator(List<?> name) {
      Terms terms = new Terms().verbatim();
      List<Term> x = new ArrayList<>();
      for (int i = 3; i < name.size(); i += 2) {
        x.add(terms.constant((Integer) name.get(i), of(name.get(i + 1))));
      }
      Op op = Op.valueOf((String) name.get(0));
      int width = (Integer) name.get(1);
      return new Model(Map.of())
          .value(
              switch (op) {
                case NOT, CTPOP, CTLZ, CTTZ -> terms.unary(op, x.get(0));
                case ITE -> terms.ite(x.get(0), x.get(1), x.get(2));
                case EXTRACT -> terms.extract(x.get(0), (Integer) name.get(2), width);
                case CONCAT -> terms.concat(x.get(0), x.get(1));
                case ZEXT -> terms.zext(x.get(0), width);
                case SEXT -> terms.sext(x.get(0), width);
                default -> terms.binary(op, x.get(0), x.get(1));
              });
    }
  }
}
