package dev.soundcheck.verify.internal.encode;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.softfloat.internal.MathFunction;
import dev.soundcheck.softfloat.internal.SoftFloat;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.FloatSort;
import dev.soundcheck.verify.internal.term.FloatTerms;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The laws never exclude the correctly rounded result, which is what makes a proof sound. */
class MathLawsTest {
  private final Terms terms = new Terms();

  /** Returns a model in which each uninterpreted function is the correctly rounded one. */
  static Model withCorrectLibrary(List<Term> roots, Map<Term, BigInteger> assigned) {
    Model model = new Model(assigned);
    for (Term term : Dag.postOrder(roots, unused -> false)) {
      if (term.op() == Op.UNINTERPRETED) {
        List<BigInteger> given = term.operands().stream().map(model::value).toList();
        model = model.with(Map.of(term, correctValue(term, given)));
      }
    }
    return model;
  }

  private static BigInteger correctValue(Term term, List<BigInteger> given) {
    int exponentBits = term.low() % 16;
    SoftFloat.Encoding format = new SoftFloat.Encoding(exponentBits, term.width() - exponentBits);
    SoftFloat x = format.of(given.get(0));
    BigInteger last = given.get(given.size() - 1);
    return (term.low() / 16 < MathFunction.values().length
            ? List.of(MathFunction.values()).get(term.low() / 16).apply(x, format.of(last))
            : MathFunction.powi(x, BigInteger.valueOf(last.intValue())))
        .bits();
  }

  @ParameterizedTest
  @EnumSource(MathFunction.class)
  void allowTheCorrectResultAtEveryArgumentOfASmallFormat(MathFunction function) {
    SoftFloat.Encoding format =
        function.isBinary() ? new SoftFloat.Encoding(3, 2) : new SoftFloat.Encoding(3, 3);
    Term x = terms.variable("x", format.width());
    Term y = terms.variable("y", format.width());
    List<Term> results =
        List.of(
            laws(format, true).apply(function, x, y), laws(format, false).apply(function, x, y));
    for (SoftFloat a : all(format)) {
      for (SoftFloat b : function.isBinary() ? all(format) : List.of(a)) {
        for (Term result : results) {
          compare(function.apply(a, b), result, Map.of(x, a.bits(), y, b.bits()));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 2, -1, 0.5, 16, 0.25, 10, -3})
  void theIdentitiesOfPowHoldAtEveryArgument(double value) {
    SoftFloat.Encoding format = new SoftFloat.Encoding(4, 3);
    SoftFloat c = SoftFloat.of(value).convert(format);
    Term x = terms.variable("x", format.width());
    Term constant = terms.constant(format.width(), c.bits());
    MathLaws laws = laws(format, true);
    Term ofBase = laws.apply(MathFunction.POW, constant, x);
    Term toPower = laws.apply(MathFunction.POW, x, constant);
    Term toInteger = laws.powi(x, terms.constant(16, (long) value));
    for (SoftFloat a : all(format)) {
      Map<Term, BigInteger> at = Map.of(x, a.bits());
      SoftFloat power = MathFunction.powi(a, BigInteger.valueOf((long) value));
      compare(MathFunction.POW.apply(c, a), ofBase, at);
      compare(MathFunction.POW.apply(a, c), toPower, at);
      compare(power, toInteger, at);
    }
  }

  @Test
  void exp2OfAConvertedIntegerIsRightEvenWhereTheConversionRounds() {
    for (int precision = 2; precision <= 5; precision++) {
      SoftFloat.Encoding format = new SoftFloat.Encoding(4, precision);
      Term n = terms.variable("n", 9);
      Term x = floats(format).fromInteger(n, true);
      Term result = laws(format, true).apply(MathFunction.EXP2, x, x);
      for (int i = -70; i < 70; i++) {
        SoftFloat a = format.nearest(BigInteger.valueOf(i));
        compare(MathFunction.EXP2.apply(a, a), result, Map.of(n, BigInteger.valueOf(i & 511)));
      }
    }
  }

  @Test
  void theTangentOfAHalfMayOverflow() {
    SoftFloat.Encoding half = new SoftFloat.Encoding(5, 11);
    Term x = terms.variable("x", 16);
    compare(
        half.infinity(true),
        laws(half, true).apply(MathFunction.TAN, x, x),
        Map.of(x, SoftFloat.of(177.5).convert(half).bits()));
  }

  private static void compare(SoftFloat expected, Term result, Map<Term, BigInteger> at) {
    SoftFloat actual =
        expected.format().of(withCorrectLibrary(List.of(result), new HashMap<>(at)).value(result));
    assertEquals(expected, actual.isNaN() ? actual.format().nan() : actual, "at " + at.values());
  }

  private static List<SoftFloat> all(SoftFloat.Encoding format) {
    return IntStream.range(0, 1 << format.width())
        .mapToObj(bits -> format.of(BigInteger.valueOf(bits)))
        .toList();
  }

  private MathLaws laws(SoftFloat.Encoding format, boolean rounded) {
    return new MathLaws(terms, floats(format), rounded);
  }

  private FloatTerms floats(SoftFloat.Encoding format) {
    return terms.floats(new FloatSort(format.exponentBits(), format.precision()));
  }
}
