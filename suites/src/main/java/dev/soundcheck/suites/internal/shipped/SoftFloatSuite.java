package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.ir.Type;
import dev.soundcheck.softfloat.internal.SoftFloat;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.suites.internal.shipped.Calculation.Operation;
import dev.soundcheck.verify.internal.engine.z3.Z3;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The interpreter's arithmetic on floats, against two that share no code with it. */
final class SoftFloatSuite implements Suite {
  @Override
  public String name() {
    return "soft-float";
  }

  @Override
  public String description() {
    return "the soft float computes what Java and Z3's theory of floats do";
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    List<Type.Floating> javas = List.of(Type.Floating.FLOAT, Type.Floating.DOUBLE);
    List<Type.Floating> all =
        Stream.concat(Stream.of(new Type.Floating(3, 4)), Type.Floating.ALL.stream()).toList();
    // SMT-LIB has no fmod, and no scaling by a power of two.
    List<Operation> inSmtLib =
        Stream.of(Operation.values())
            .filter(operation -> operation != Operation.FMOD && operation != Operation.SCALE)
            .toList();
    return List.of(
        Property.sampled("java", Calculation.of(List.of(Operation.values()), javas))
            .cases(20_000, 20_000)
            .shapes(Calculation::shapes)
            .expecting("fma", "fmod", "qnan", "pinf", "nsub", "nzero")
            .checkBatches(1000, (batch, trial) -> batch.forEach(each -> againstJava(each, trial))),
        Property.sampled("z3", Calculation.of(inSmtLib, all))
            .cases(3000, 1000)
            .shapes(Calculation::shapes)
            .expecting("fma", "convert", "qnan", "pinf", "nsub", "nzero")
            .checkBatches(500, SoftFloatSuite::againstZ3));
  }

  private static void againstJava(Calculation calculation, Trial trial) {
    boolean single = calculation.x().format().width() == Float.SIZE;
    double wide = inJava(calculation, single);
    double expected = single ? (float) wide : wide;
    double found = toJava(calculation.result());
    if (Double.compare(expected, found) != 0) {
      trial.fail("Java computes " + expected + ", and the soft float " + found);
    }
  }

  /**
   * Computes in {@code double}. Rounding that to {@code float} gives the {@code float} result,
   * since a double has over twice the precision; only fma and large integers need their own case.
   */
  private static double inJava(Calculation calculation, boolean single) {
    double x = toJava(calculation.x());
    double y = toJava(calculation.y());
    double z = toJava(calculation.z());
    long integer = calculation.integer();
    double whole = Math.floor(Math.abs(x));
    return switch (calculation.operation()) {
      case ADD -> x + y;
      case MULTIPLY -> x * y;
      case DIVIDE -> x / y;
      case FMOD -> x % y;
      case FMA -> single ? Math.fma((float) x, (float) y, (float) z) : Math.fma(x, y, z);
      case SQRT -> Math.sqrt(x);
      case SCALE -> Math.scalb(x, (int) integer);
      case FLOOR -> Math.floor(x);
      case CEIL -> Math.ceil(x);
      case TRUNC -> Math.copySign(whole, x);
      case RINT -> Math.rint(x);
      case ROUND -> Math.copySign(Math.abs(x) - whole >= 0.5 ? whole + 1 : whole, x);
      case CONVERT, FROM_DECIMAL -> toJava(calculation.foreign());
      case FROM_INTEGER -> single ? (double) (float) integer : (double) integer;
      case COMPARE -> x < y ? -1 : x > y ? 1 : x == y ? 0 : Double.NaN;
    };
  }

  private static double toJava(SoftFloat value) {
    return value.format().width() == Float.SIZE
        ? Float.intBitsToFloat(value.bits().intValue())
        : Double.longBitsToDouble(value.bits().longValue());
  }

  /** SMT-LIB's {@code =} tells the zeros apart, and has one NaN. */
  private static void againstZ3(List<Calculation> batch, Trial trial) {
    String equations =
        batch.stream()
            .map(each -> "(= " + inSmtLib(each) + " " + literal(each.result()) + ")")
            .collect(Collectors.joining("\n"));
    long millis = trial.verifier().options().timeout().toMillis();
    try (Z3 z3 = new Z3()) {
      Z3.Response response = z3.check("", "(assert (not (and " + equations + ")))", millis, trial);
      if (response.status() == Z3.Status.SAT) {
        trial.fail("Z3 denies " + equations);
      } else if (response.status() == Z3.Status.UNKNOWN) {
        trial.undecided(response.reason());
      }
    }
  }

  private static String inSmtLib(Calculation calculation) {
    SoftFloat.Encoding format = calculation.x().format();
    String template =
        switch (calculation.operation()) {
          case ADD -> "(fp.add RNE $x $y)";
          case MULTIPLY -> "(fp.mul RNE $x $y)";
          case DIVIDE -> "(fp.div RNE $x $y)";
          case FMA -> "(fp.fma RNE $x $y $z)";
          case SQRT -> "(fp.sqrt RNE $x)";
          case FLOOR -> "(fp.roundToIntegral RTN $x)";
          case CEIL -> "(fp.roundToIntegral RTP $x)";
          case TRUNC -> "(fp.roundToIntegral RTZ $x)";
          case RINT -> "(fp.roundToIntegral RNE $x)";
          case ROUND -> "(fp.roundToIntegral RNA $x)";
          case CONVERT, FROM_DECIMAL -> "((_ to_fp $f) RNE " + literal(calculation.foreign()) + ")";
          case FROM_INTEGER -> "((_ to_fp $f) RNE #x%016x)".formatted(calculation.integer());
          case COMPARE ->
              "(ite (fp.lt $x $y) ((_ to_fp $f) RNE (- 1.0)) (ite (fp.gt $x $y) ((_ to_fp $f) RNE 1.0)"
                  + " (ite (fp.eq $x $y) (_ +zero $f) (_ NaN $f))))";
          case FMOD, SCALE -> throw new IllegalArgumentException(calculation.toString());
        };
    return template
        .replace("$x", literal(calculation.x()))
        .replace("$y", literal(calculation.y()))
        .replace("$z", literal(calculation.z()))
        .replace("$f", indices(format));
  }

  private static String literal(SoftFloat value) {
    SoftFloat.Encoding format = value.format();
    return "((_ to_fp " + indices(format) + ") (_ bv" + value.bits() + " " + format.width() + "))";
  }

  private static String indices(SoftFloat.Encoding format) {
    return format.exponentBits() + " " + format.precision();
  }
}
