package dev.soundcheck.verify.internal.claim.refinement.query;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.product.ProductProver;
import dev.soundcheck.verify.internal.claim.refinement.query.RandomPairs.Pair;
import dev.soundcheck.verify.internal.engine.Solver;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import net.jqwik.api.statistics.Statistics;

/**
 * Verdicts on pairs with calls and with loops, against brute force. {@code -Dscale=N} tries N times
 * as many pairs, {@code -Dseed=N} other ones, and {@code -Dsteps} is the most that brute force
 * spends on one.
 */
@AddLifecycleHook(
    value = BruteForceCallsAndLoopsTest.Scale.class,
    propagateTo = PropagationMode.ALL_DESCENDANTS)
class BruteForceCallsAndLoopsTest {
  private static final Verifier VERIFIER = new Verifier();
  private static final Duration AMPLE = Duration.ofSeconds(5);
  private static final int STEPS = Integer.getInteger("steps", 30_000);

  static final class Scale implements AroundPropertyHook {
    @Override
    public PropertyExecutionResult aroundProperty(
        PropertyLifecycleContext context, PropertyExecutor property) {
      int tries = context.attributes().tries().orElseThrow();
      context.attributes().setTries(tries * Integer.getInteger("scale", 1));
      context.attributes().setSeed(System.getProperty("seed", "1"));
      return property.execute();
    }
  }

  @AfterContainer
  static void close() {
    VERIFIER.close();
  }

  @Provide
  Arbitrary<Pair> calls() {
    return Arbitraries.randomValue(RandomPairs::withCalls);
  }

  @Provide
  Arbitrary<Pair> loops() {
    return Arbitraries.randomValue(RandomPairs::withLoop);
  }

  @Provide
  Arbitrary<Pair> loopsForUndef() {
    return Arbitraries.randomValue(RandomPairs::withLoopForUndef);
  }

  @Property(tries = 250, maxDiscardRatio = 1)
  void verdictsOnCallsAreThoseOfBruteForce(@ForAll("calls") Pair pair) {
    demandShares(verdict(pair, false, truth(pair, false), AMPLE), 35, 25);
  }

  @Property(tries = 100, maxDiscardRatio = 1)
  @Tag("slow")
  void verdictsOnLoopsAreThoseOfBruteForce(@ForAll("loops") Pair pair) {
    demandShares(loopVerdict(pair, false), 30, 25);
  }

  @Property(tries = 80, maxDiscardRatio = 1)
  void verdictsOnLoopsWithUndefAreThoseOfBruteForce(@ForAll("loopsForUndef") Pair pair) {
    demandShares(loopVerdict(pair, true), 10, 25);
  }

  /**
   * The induction is also asked directly, as a whole check refutes most wrong pairs before it. A
   * right pair that it misses would use up any time-out, so that pair is only searched briefly for
   * a false alarm, and counts towards neither share.
   */
  private static Verdict loopVerdict(Pair pair, boolean undef) {
    boolean refines = truth(pair, undef);
    boolean inductive =
        new ProductProver(pair.source(), pair.target(), true, undef ? Set.of(1) : Set.of())
            .prove(Solver.of(VERIFIER));
    assertFalse(inductive && !refines, "induction proves a wrong pair");
    if (refines && !inductive) {
      verdict(pair, undef, true, Duration.ofMillis(50));
      return Verdict.UNKNOWN;
    }
    return verdict(pair, undef, refines, AMPLE);
  }

  private static Verdict verdict(Pair pair, boolean undef, boolean refines, Duration timeout) {
    Options options = Options.builder().undefInputs(undef).timeout(timeout).build();
    Result result =
        VERIFIER.withOptions(options).check(new Refinement(pair.source(), pair.target()));
    assertNotEquals(refines ? Verdict.REFUTED : Verdict.PROVED, result.verdict(), result::toString);
    return result.verdict();
  }

  /** Discards a pair that is not supported, or is too much for brute force. */
  private static boolean truth(Pair pair, boolean undef) {
    Assume.that(PairCompatibility.obstacle(pair.source(), pair.target()).isEmpty());
    Optional<Boolean> refines =
        BruteForce.refines(pair.source(), pair.target(), true, undef, STEPS);
    Assume.that(refines.isPresent());
    return refines.get();
  }

  private static void demandShares(Verdict verdict, int percentProved, int percentRefuted) {
    Statistics.collect(verdict);
    Statistics.coverage(
        shares -> {
          shares.check(Verdict.PROVED).percentage(share -> share >= percentProved);
          shares.check(Verdict.REFUTED).percentage(share -> share >= percentRefuted);
        });
  }
}
