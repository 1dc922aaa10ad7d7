package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.apache.commons.math3.fraction.BigFraction;

/**
 * The constants that a compiler may fold from those of a source expression, with the exact value of
 * each. {@code (x / 3) * 5} becomes {@code x * C}, and the identity holds only if C is read as 5/3.
 */
final class ConstantFolds {
  private static final int MOST_CONSTANTS = 6;
  private static final int MOST_FOLDED_TWICE = 4;
  private static final int MOST_READINGS = 16;
  private static final List<Double> BASES = List.of(Math.E, 2.0, 10.0);

  /** The exact value of which a constant is the rounding. */
  interface Unrounded {
    RealPolynomial in(RealAlgebra algebra);
  }

  /** A fold's exact value, and the one that is rounded at each step. */
  private record Fold(BigFraction exact, BigFraction rounded) {}

  private final FloatTree source;
  private final List<BigFraction> constants;
  private final Map<Type, Set<Fold>> foldsByFormat = new HashMap<>();

  ConstantFolds(FloatTree source) {
    this.source = source;
    this.constants =
        source.constants().stream()
            .map(ConstantFolds::magnitude)
            .filter(c -> Fractions.signum(c) != 0)
            .toList();
  }

  /** Returns ways to read the target's new constants, by value number, as rounded folds. */
  List<Map<Integer, Unrounded>> readings(FloatTree target) {
    List<Map<Integer, Unrounded>> readings = new ArrayList<>(List.of(Map.of()));
    Set<Integer> seen = new HashSet<>();
    for (LaneNode node : target.constants()) {
      if (!seen.add(node.number()) || constants.contains(magnitude(node))) {
        continue;
      }
      BigFraction sign =
          node.floatConstant().orElseThrow().isNegative() ? BigFraction.MINUS_ONE : BigFraction.ONE;
      List<Unrounded> options = options(node);
      for (Map<Integer, Unrounded> earlier : List.copyOf(readings)) {
        for (Unrounded option : options) {
          if (readings.size() <= MOST_READINGS) {
            Map<Integer, Unrounded> reading = new HashMap<>(earlier);
            reading.put(node.number(), algebra -> option.in(algebra).times(sign));
            readings.add(reading);
          }
        }
      }
    }
    return readings.subList(1, readings.size());
  }

  private List<Unrounded> options(LaneNode node) {
    BigFraction value = magnitude(node);
    List<Unrounded> options = new ArrayList<>();
    foldsByFormat.computeIfAbsent(node.type(), this::folds).stream()
        .filter(fold -> fold.rounded().equals(value) && !fold.exact().equals(value))
        .map(Fold::exact)
        .distinct()
        .forEach(exact -> options.add(algebra -> RealPolynomial.of(exact)));
    if (source.rounding().stream().anyMatch(LaneNode::isFunction)) {
      addLogarithms(node, options);
    }
    return options;
  }

  private Set<Fold> folds(Type format) {
    Set<Fold> given = new LinkedHashSet<>(List.of(new Fold(BigFraction.ONE, BigFraction.ONE)));
    constants.stream().limit(MOST_CONSTANTS).forEach(c -> add(given, c, c, format));
    Set<Fold> folds = combine(given, given, format);
    return constants.size() > 2 && constants.size() <= MOST_FOLDED_TWICE
        ? combine(folds, given, format)
        : folds;
  }

  private static Set<Fold> combine(Set<Fold> lefts, Set<Fold> rights, Type format) {
    List<BinaryOperator<BigFraction>> operations =
        List.of(
            BigFraction::add,
            BigFraction::multiply,
            BigFraction::divide,
            (a, b) -> b.divide(a),
            (a, b) -> a.subtract(b).abs());
    Set<Fold> folds = new LinkedHashSet<>(lefts);
    for (Fold a : lefts) {
      for (Fold b : rights) {
        for (BinaryOperator<BigFraction> f : operations) {
          add(folds, f.apply(a.exact(), b.exact()), f.apply(a.rounded(), b.rounded()), format);
        }
      }
    }
    return folds;
  }

  private static void add(Set<Fold> folds, BigFraction exact, BigFraction computed, Type format) {
    if (Fractions.signum(exact) != 0) {
      Fractions.roundToNormal(computed, format).ifPresent(r -> folds.add(new Fold(exact, r)));
    }
  }

  /** A compiler takes logarithms from its host's library, which may be off in the last place. */
  private void addLogarithms(LaneNode node, List<Unrounded> options) {
    double value = Math.abs(node.floatConstant().orElseThrow().toDouble());
    int precision = Floats.format(node.type()).precision();
    double tolerance = Math.max(Math.scalb(value, 1 - precision), 4 * Math.ulp(value));
    Set<Double> arguments = new LinkedHashSet<>(BASES);
    for (LaneNode constant : source.constants()) {
      double c = constant.floatConstant().orElseThrow().toDouble();
      if (c > 0 && Double.isFinite(c) && new BigFraction(c).equals(magnitude(constant))) {
        arguments.add(c);
      }
    }
    for (double argument : arguments) {
      for (double base : BASES) {
        double logarithm = StrictMath.log(argument) / StrictMath.log(base);
        if (argument != base
            && Double.isFinite(value)
            && Math.abs(Math.abs(logarithm) - value) <= tolerance) {
          options.add(algebra -> logarithm(algebra, argument, base));
        }
      }
    }
  }

  /** Returns the magnitude of a logarithm, in which {@link Math#E} stands for e itself. */
  private static RealPolynomial logarithm(RealAlgebra algebra, double argument, double base) {
    RealPolynomial natural =
        argument == Math.E ? RealPolynomial.ONE : algebra.log(new BigFraction(argument));
    RealPolynomial magnitude = argument < 1 ? natural.negate() : natural;
    return base == Math.E ? magnitude : algebra.inBase(magnitude, new BigFraction(base));
  }

  private static BigFraction magnitude(LaneNode constant) {
    return Fractions.of(constant.floatConstant().orElseThrow()).abs();
  }
}
