package dev.soundcheck.verify.internal.claim.refinement.query;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.Slips;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Engine;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Every shortcut, and plain Z3, against brute force. {@code -Dpairs=N} tries N pairs for each row,
 * from number {@code -Dfirst} on, and {@code -Dsteps} is the most that brute force spends on one.
 */
class BruteForceAgreementTest {
  private static final int PAIRS = Integer.getInteger("pairs", 75);
  private static final int WIDER_PAIRS = Integer.getInteger("pairs", 9);
  private static final int FLOAT_PAIRS = Integer.getInteger("pairs", 20);
  private static final int FIRST = Integer.getInteger("first", 0);
  private static final int STEPS = Integer.getInteger("steps", 350_000);

  @ParameterizedTest
  @CsvSource({"true, true, 0", "false, true, 1", "true, false, 2"})
  void narrowVerdictsAreThoseOfBruteForce(boolean poison, boolean undef, long seed) {
    Profile profile =
        Profile.small().withWidths(1, 2, 3).withMaxLanes(2).withMaxParameters(2).withSize(1, 4);
    compare(profile, poison, undef, seed, PAIRS);
  }

  /** At these widths the diagrams and the laws of products take over from exhaustive evaluation. */
  @ParameterizedTest
  @CsvSource({"4, 6", "7, 7", "5, 8"})
  @Tag("slow")
  void widerVerdictsAreThoseOfBruteForce(int one, int other) {
    Profile profile =
        Profile.small()
            .withWidths(IntStream.of(one, other).distinct().toArray())
            .withMaxLanes(0)
            .withMaxParameters(2)
            .withSize(2, 5)
            .withUndef(false);
    compare(profile, true, false, 1, WIDER_PAIRS);
  }

  /** The last format is wide enough for rounding twice, to the first, to be harmless. */
  @Test
  @Tag("slow")
  void verdictsOnTinyFloatsAreThoseOfBruteForce() {
    Profile profile =
        Profile.floats(new Type.Floating(3, 3), new Type.Floating(4, 4), new Type.Floating(5, 8))
            .withFlags(Flag.NNAN, Flag.NINF, Flag.NSZ)
            .withWidths(1, 3, 6)
            .withMaxLanes(0)
            .withMaxParameters(2)
            .withSize(1, 3)
            .withUndef(false);
    compare(profile, true, false, 0, FLOAT_PAIRS);
  }

  @Test
  void bruteForceTriesEachModeThatADynamicOneMayBe() {
    String function = "define half @f() \"denormal-fp-math\"=\"dynamic\" {\n%r = OP\nret half %r }";
    IrFunction source = IrReader.function(function.replace("OP", "fadd half 0xH0001, -0.0"));
    IrFunction target = IrReader.function(function.replace("OP", "bitcast i16 1 to half"));
    assertEquals(Optional.of(false), BruteForce.refines(source, target, false, false, STEPS));
  }

  private static void compare(Profile given, boolean poison, boolean undef, long seed, int pairs) {
    Profile profile = given.withoutCalls();
    Options options =
        Options.builder()
            .poisonInputs(poison)
            .undefInputs(undef)
            .timeout(Duration.ofSeconds(10))
            .build();
    Map<String, Integer> tally = new TreeMap<>();
    try (Verifier fast = new Verifier(options)) {
      Verifier z3 = fast.withOptions(options.toBuilder().engine(Engine.Z3).build());
      // Many slips change nothing, so more of them follow while wrong pairs are too few.
      for (int i = FIRST; i < FIRST + 3 * pairs; i++) {
        boolean extra = i >= FIRST + pairs;
        if (extra && tally.getOrDefault("refuted", 0) > pairs / 3) {
          break;
        }
        Random random = new Random((3L * i + seed) * 0x9E3779B97F4A7C15L);
        IrFunction original = Functions.acyclic(profile).next(random);
        IrFunction source = random.nextBoolean() ? Disguises.of(original, random) : original;
        IrFunction target =
            random.nextInt(3) == 0 || extra
                ? Slips.in(original, profile).next(random)
                : Disguises.of(original, random);
        Optional<Boolean> truth =
            BruteForce.refines(source, target, poison, undef, extra ? STEPS / 10 : STEPS);
        if (truth.isEmpty()) {
          continue;
        }
        for (Verifier verifier : List.of(fast, z3)) {
          Result result = verifier.check(new Refinement(source, target));
          tally.merge(result.verdict().toString(), 1, Integer::sum);
          assertNotEquals(
              truth.get() ? Verdict.REFUTED : Verdict.PROVED,
              result.verdict(),
              () -> result + "\n" + IrPrinter.print(source) + IrPrinter.print(target));
        }
      }
    }
    System.out.println("verdicts, two for each pair: " + tally);
    assertTrue(
        tally.getOrDefault("proved", 0) > pairs / 3 && tally.getOrDefault("refuted", 0) > pairs / 3,
        tally::toString);
    assertTrue(tally.getOrDefault("unknown", 0) <= pairs / 25, tally::toString);
  }
}
