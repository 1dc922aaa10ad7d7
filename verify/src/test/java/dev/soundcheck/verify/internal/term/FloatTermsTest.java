package dev.soundcheck.verify.internal.term;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.softfloat.internal.SoftFloat;
import dev.soundcheck.verify.internal.engine.eval.Exhaustive;
import dev.soundcheck.verify.internal.engine.preprocess.FloatAbstraction;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Circuits, their quick evaluation, their laws and their normal forms, against the soft float. */
class FloatTermsTest {
  private static final FloatSort TINY = new FloatSort(3, 3);
  private static final FloatSort ROOMY = new FloatSort(5, 8);
  private static final List<FloatSort> SORTS =
      List.of(
          TINY,
          new FloatSort(2, 4),
          new FloatSort(5, 11),
          new FloatSort(8, 8),
          new FloatSort(8, 24),
          new FloatSort(11, 53),
          new FloatSort(15, 64),
          new FloatSort(15, 113));

  private final Terms terms = new Terms();
  private final Random random = new Random(1);

  private record Operation(
      String name,
      BiFunction<FloatTerms, Term[], Term> symbolic,
      Function<SoftFloat[], SoftFloat> soft) {
    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Operation> operations() {
    return Stream.of(
        new Operation("add", (f, x) -> f.add(x[0], x[1]), x -> x[0].add(x[1])),
        new Operation("multiply", (f, x) -> f.multiply(x[0], x[1]), x -> x[0].multiply(x[1])),
        new Operation("divide", (f, x) -> f.divide(x[0], x[1]), x -> x[0].divide(x[1])),
        new Operation("remainder", (f, x) -> f.remainder(x[0], x[1]), x -> x[0].remainder(x[1])),
        new Operation(
            "fma",
            (f, x) -> f.fusedMultiplyAdd(x[0], x[1], x[2]),
            x -> x[0].fusedMultiplyAdd(x[1], x[2])),
        new Operation("sqrt", (f, x) -> f.sqrt(x[0]), x -> x[0].sqrt()),
        integral(Op.FTRUNC, Op.FCEIL, RoundingMode.FLOOR),
        integral(Op.FROUND, Op.FROUND, RoundingMode.HALF_UP),
        integral(Op.FROUND_EVEN, Op.FROUND_EVEN, RoundingMode.HALF_EVEN),
        new Operation("scale", (f, x) -> f.scale(x[0], x[1]), x -> x[0].scale(signed(x[1]))),
        new Operation(
            "unsigned",
            (f, x) -> f.fromInteger(x[0], false),
            x -> x[0].format().nearest(x[0].bits())),
        new Operation(
            "signed",
            (f, x) -> f.fromInteger(x[0], true),
            x -> x[0].format().nearest(signed(x[0]))));
  }

  private static Operation integral(Op positive, Op negative, RoundingMode mode) {
    return new Operation(
        mode.name(),
        (f, x) -> f.integral(x[0], positive, negative),
        x -> x[0].roundToIntegral(mode));
  }

  private static BigInteger signed(SoftFloat x) {
    return Bits.signed(x.bits(), x.format().width());
  }

  private static SoftFloat.Encoding format(FloatSort sort) {
    return new SoftFloat.Encoding(sort.exponentBits(), sort.precision());
  }

  private SoftFloat draw(FloatSort sort) {
    BigInteger edge =
        List.of(
                BigInteger.ZERO,
                sort.infinity(),
                sort.power(1 - sort.bias()),
                sort.power(random.nextInt(-2, sort.precision() + 2)))
            .get(random.nextInt(4));
    BigInteger offset =
        switch (random.nextInt(4)) {
          case 0 -> BigInteger.valueOf(random.nextInt(-3, 4));
          case 1 -> new BigInteger(3, random).shiftLeft(random.nextInt(sort.precision()));
          case 2 -> new BigInteger(random.nextBoolean() ? sort.precision() : sort.width(), random);
          default -> BigInteger.ZERO;
        };
    return format(sort)
        .of(Bits.wrap(edge.add(offset), sort.width()))
        .withSign(random.nextBoolean());
  }

  private static void assertSame(SoftFloat expected, BigInteger bits, Object inputs) {
    SoftFloat actual = expected.format().of(bits);
    assertTrue(
        expected.isNaN() ? actual.isNaN() : expected.equals(actual),
        () -> inputs + ": " + expected + " but " + actual);
  }

  @ParameterizedTest
  @MethodSource("operations")
  void anOperationAndItsCircuitGiveTheSoftFloatsResult(Operation operation) {
    for (FloatSort sort : SORTS) {
      Term[] x = {terms.variable("x", sort), terms.variable("y", sort), terms.variable("z", sort)};
      Term term = operation.symbolic().apply(terms.floats(sort), x);
      Term circuit = FloatBlaster.lower(terms, term);
      for (int i = 0; i < (sort.width() > 64 ? 40 : 400); i++) {
        SoftFloat[] values = {draw(sort), draw(sort), draw(sort)};
        values[2] = i % 4 == 0 ? values[0].multiply(values[1]).negate() : values[2];
        Model model =
            new Model(
                Map.of(x[0], values[0].bits(), x[1], values[1].bits(), x[2], values[2].bits()));
        assertSame(operation.soft().apply(values), model.value(term), Arrays.toString(values));
        assertEquals(model.value(term), model.value(circuit), Arrays.toString(values));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("operations")
  void inATinyFormatEveryInputObeysTheCircuitAndTheLaws(Operation operation) {
    Term[] x = {terms.variable("x", TINY), terms.variable("y", TINY), terms.variable("z", TINY)};
    Term term = operation.symbolic().apply(terms.floats(TINY), x);
    assertNever(terms.ne(term, FloatBlaster.lower(terms, term)));
    assertLawsHold(term);
  }

  /** Puts each application back for its variable; the abstraction must then be the original. */
  private void assertLawsHold(Term term) {
    Term probe = terms.variable("probe", 1);
    Term condition = terms.verbatim().or(probe, terms.verbatim().is(term, 1));
    List<Term> applications =
        Dag.postOrder(condition).stream().filter(t -> t.op().isFloat()).toList();
    Term formula = new FloatAbstraction(terms, condition, Set.of()).formula();
    List<Term> fresh = new ArrayList<>(Dag.variables(formula));
    fresh.removeAll(Dag.variables(condition));
    assertEquals(applications.size(), fresh.size());
    Map<Term, Term> back = new HashMap<>(Map.of(probe, terms.bool(true)));
    for (int i = 0; i < fresh.size(); i++) {
      back.put(fresh.get(i), applications.get(i));
    }
    assertNever(terms.not(terms.substitute(formula, back)));
  }

  private static void assertNever(Term condition) {
    Answer answer = new Exhaustive(condition).search(Deadline.after(Duration.ofHours(1)));
    assertTrue(
        answer instanceof Answer.Unsat,
        () ->
            Dag.variables(condition).stream().map(((Answer.Sat) answer).model()::value).toList()
                + " satisfies "
                + condition);
  }

  @Test
  void conversionsGiveTheSoftFloatsResult() {
    for (FloatSort from : SORTS) {
      Term x = terms.variable("x", from);
      for (FloatSort to : SORTS) {
        Term term = terms.floats(to).convert(terms.floats(from), x);
        Term circuit = FloatBlaster.lower(terms, term);
        for (int i = 0; i < 60; i++) {
          SoftFloat value = i % 2 == 0 ? draw(from) : draw(to).convert(format(from));
          Model model = new Model(Map.of(x, value.bits()));
          assertSame(value.convert(format(to)), model.value(term), value);
          assertEquals(model.value(term), model.value(circuit), value.toString());
        }
        if (from.width() <= 16 && to.width() <= 32) {
          assertLawsHold(term);
        }
      }
    }
  }

  @Test
  void theIntegerPartIsExactWhereverItIsSaidToFit() {
    for (FloatSort sort : SORTS) {
      FloatTerms floats = terms.floats(sort);
      Term x = terms.variable("x", sort);
      for (int width : new int[] {1, 2, 3, 4, 8, 11, 25, 64, 70}) {
        Term whole = floats.toInteger(x, width);
        Term circuit = FloatBlaster.lower(terms, whole);
        for (int i = 0; i < 100; i++) {
          BigInteger near =
              sort.power(width - i % 2).add(BigInteger.valueOf(random.nextInt(-2, 3)));
          SoftFloat value =
              i < 50 ? draw(sort) : format(sort).of(near).withSign(random.nextBoolean());
          Model model = new Model(Map.of(x, value.bits()));
          BigInteger exact = value.isFinite() ? value.toInteger(RoundingMode.DOWN) : null;
          boolean signed = exact != null && exact.bitLength() < width;
          boolean unsigned = exact != null && exact.signum() >= 0 && exact.bitLength() <= width;
          assertEquals(
              signed, model.holds(floats.fitsInteger(x, width, true)), value + " i" + width);
          assertEquals(
              unsigned, model.holds(floats.fitsInteger(x, width, false)), value + " i" + width);
          assertEquals(model.value(whole), model.value(circuit), value + " i" + width);
          if (signed || unsigned) {
            assertEquals(Bits.wrap(exact, width), model.value(whole), value + " i" + width);
          }
        }
      }
    }
  }

  /** Operands are constants, conversions and small integers, on which the normal forms fire. */
  @ParameterizedTest
  @MethodSource("operations")
  void normalFormsKeepTheValue(Operation operation) {
    for (int round = 0; round < 150; round++) {
      FloatSort wide =
          List.of(ROOMY, new FloatSort(4, 8), new FloatSort(5, 5), new FloatSort(3, 8))
              .get(round % 4);
      FloatTerms floats = terms.floats(wide);
      Term[] x = new Term[3];
      for (int i = 0; i < 3; i++) {
        x[i] =
            switch (random.nextInt(6)) {
              case 0 -> terms.constant(wide.width(), draw(TINY).convert(format(wide)).bits());
              case 1 -> terms.constant(wide.width(), draw(wide).bits());
              case 2 ->
                  floats.fromInteger(
                      terms.variable("n", random.nextInt(1, 8)), random.nextBoolean());
              case 3 -> i > 0 ? x[0] : terms.variable("w", wide);
              default -> floats.convert(terms.floats(TINY), terms.variable("x", TINY));
            };
      }
      Term result = operation.symbolic().apply(floats, x);
      Term narrow = terms.floats(TINY).convert(floats, result);
      for (int i = 0; i < 40; i++) {
        Map<Term, BigInteger> assigned = new HashMap<>();
        Dag.variables(List.of(x)).forEach(v -> assigned.put(v, new BigInteger(v.width(), random)));
        Model model = new Model(assigned);
        SoftFloat[] values =
            Arrays.stream(x).map(t -> format(wide).of(model.value(t))).toArray(SoftFloat[]::new);
        SoftFloat expected = operation.soft().apply(values);
        assertSame(expected, model.value(result), Arrays.toString(values));
        assertSame(expected.convert(format(TINY)), model.value(narrow), Arrays.toString(values));
        boolean ordered = !expected.isNaN() && !values[0].isNaN();
        assertEquals(
            ordered && expected.compareWith(values[0]) < 0, model.holds(floats.less(result, x[0])));
        assertEquals(
            ordered && expected.compareWith(values[0]) == 0,
            model.holds(floats.equal(result, x[0])));
      }
    }
  }

  @Test
  void roundingTwiceIsDroppedOnlyWithEnoughPrecisionAndRange() {
    FloatTerms tiny = terms.floats(TINY);
    Term x = terms.variable("x", TINY);
    Term y = terms.variable("y", TINY);
    Function<FloatSort, Term> through =
        sort -> {
          FloatTerms wide = terms.floats(sort);
          return tiny.convert(wide, wide.divide(wide.convert(tiny, x), wide.convert(tiny, y)));
        };
    assertEquals(tiny.divide(x, y), through.apply(ROOMY));
    assertNotEquals(tiny.divide(x, y), through.apply(new FloatSort(5, 7)));
    assertNotEquals(tiny.divide(x, y), through.apply(new FloatSort(3, 8)));
  }

  @Test
  void signsAndExactPowersLeaveOneProduct() {
    FloatTerms floats = terms.floats(new FloatSort(11, 53));
    Term x = terms.variable("x", floats.sort());
    Term y = terms.variable("y", floats.sort());
    assertEquals(floats.negate(floats.multiply(x, y)), floats.multiply(y, floats.negate(x)));
    assertEquals(
        floats.multiply(x, floats.constant(floats.sort().power(-1))),
        floats.divide(x, floats.constant(floats.sort().power(1))));
    assertEquals(floats.add(x, y), floats.add(y, x));
  }
}
