package dev.soundcheck.generators;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.generators.internal.Feature;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.inference.ChiSquareTest;
import org.junit.jupiter.api.Test;

/**
 * The generators draw as their weights say, by the chi-squared test. The seed is fixed, so the
 * level only bounds how unlucky a seed may be.
 */
class DistributionTest {
  private static final double LEVEL = 0.001;
  private static final int DRAWS = 2000;

  private static <T> double significance(List<T> drawn, Map<T, Integer> weights) {
    List<T> values = List.copyOf(weights.keySet());
    assertEquals(weights.keySet(), Set.copyOf(drawn));
    return new ChiSquareTest()
        .chiSquareTest(
            values.stream().mapToDouble(weights::get).toArray(),
            values.stream().mapToLong(value -> Collections.frequency(drawn, value)).toArray());
  }

  /** Also shows that the test has power: it rejects the same weights with one of them doubled. */
  private static <T> void assertFollows(
      Generator<T> generator, Map<T, Integer> weights, T doubled) {
    List<T> drawn = generator.samples(1, DRAWS);
    double significance = significance(drawn, weights);
    assertTrue(significance > LEVEL, "p = " + significance);
    Map<T, Integer> wrong = new HashMap<>(weights);
    wrong.merge(doubled, weights.get(doubled), Integer::sum);
    assertTrue(significance(drawn, wrong) < LEVEL);
  }

  @Test
  void widths() {
    Map<Integer, Integer> weights = new HashMap<>(Map.of(1, 5, 8, 4));
    List.of(3, 4, 16, 32, 63, 64, 65).forEach(width -> weights.put(width, 3));
    List.of(5, 7, 9, 13, 17, 31, 33, 127).forEach(width -> weights.put(width, 2));
    List.of(2, 6, 48, 128).forEach(width -> weights.put(width, 1));
    assertFollows(Values.widths(), weights, 1);
  }

  @Test
  void widthsOfFunctions() {
    Profile adds =
        Profile.small()
            .withOpcodes(Opcode.ADD)
            .withWidths(2, 8, 64)
            .withSize(1, 1)
            .withFlags()
            .withUndef(false)
            .withPoison(false);
    assertFollows(
        Functions.straightLine(adds).map(function -> function.declaration().returnType().width()),
        Map.of(2, 1, 8, 4, 64, 3),
        2);
  }

  /** Drawn below {@link Functions}, which draws again if a division is always undefined. */
  @Test
  void opcodes() {
    Map<Opcode, Integer> weights =
        Map.of(
            Opcode.ADD,
            7,
            Opcode.SHL,
            7,
            Opcode.UDIV,
            3,
            Opcode.SMAX,
            2,
            Opcode.CTPOP,
            2,
            Opcode.SELECT,
            12,
            Opcode.FREEZE,
            5);
    Profile profile = Profile.small().withOpcodes(weights.keySet()).withWidths(4);
    Type type = new Type.Int(4);
    Generator<Opcode> roots =
        random -> {
          ExpressionGenerator values = new ExpressionGenerator(random, profile);
          values.builder.leave(values.value(type, 1));
          List<Instruction> body = values.finish(type).instructions();
          return body.get(body.size() - 2).opcode();
        };
    assertFollows(roots, weights, Opcode.SMAX);
  }

  /** Half are cyclic, and of the rest two have one block to one that branches. */
  @Test
  void shapes() {
    Generator<String> shapes =
        Functions.any(Profile.small().withSize(1, 2))
            .map(
                function ->
                    Stream.of(Feature.IRREDUCIBLE, Feature.LOOP, Feature.BRANCH)
                        .filter(feature -> feature.occursIn(function))
                        .map(Feature::toString)
                        .findFirst()
                        .orElse("one block"));
    assertFollows(
        shapes, Map.of("one block", 2, "branch", 1, "loop", 2, "irreducible", 1), "branch");
  }
}
