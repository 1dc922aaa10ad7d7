package dev.soundcheck.verify.internal.claim.refinement.simulation;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.Slips;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.internal.claim.refinement.PairSearch;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.Strategy;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.engine.z3.Z3;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.statistics.Statistics;

/** A target with a slip in it is proved only if no other search can refute it. */
class SimulationAgreementTest {
  private static final Z3 SOLVER = new Z3();

  @AfterContainer
  static void closeSolver() {
    SOLVER.close();
  }

  @Provide
  Arbitrary<IrFunction> functions() {
    return Arbitraries.of(Profile.small(), Profile.memory().withSize(1, 6))
        .flatMap(profile -> Arbitraries.randomValue(Functions.any(profile)::next));
  }

  @Provide
  Arbitrary<Path> passes() throws IOException {
    return Arbitraries.of(SimulationProverTest.sources());
  }

  @Property(tries = 100, seed = "1", shrinking = ShrinkingMode.OFF)
  void inAGeneratedFunction(@ForAll("functions") IrFunction source, @ForAll long seed) {
    check(source, Slips.in(source, Profile.memory()).sample(seed, 0));
  }

  @Property(tries = 24, seed = "1", shrinking = ShrinkingMode.OFF)
  void inWhatAPassMadeOfALoop(@ForAll("passes") Path file, @ForAll long seed) throws IOException {
    Refinement pair = SimulationProverTest.pairOf(file);
    check(pair.source(), Slips.in(pair.target(), Profile.memory()).sample(seed, 0));
  }

  private static void check(IrFunction source, IrFunction target) {
    boolean proved =
        PairCompatibility.obstacle(source, target).isEmpty()
            && new SimulationProver(source, target, true, true)
                .prove(solver(Strategy.CHEAPEST, 1000));
    Statistics.collect(proved);
    Statistics.coverage(
        checker ->
            List.of(true, false).forEach(each -> checker.check(each).count(count -> count > 0)));
    // A search that is held to Z3 makes no simulation.
    assertFalse(
        proved
            && new PairSearch(source, target, true, true, solver(Strategy.Z3_ONLY, 300)).run()
                instanceof PairSearch.Refuted,
        () -> IrPrinter.print(source) + IrPrinter.print(target));
  }

  private static Solver solver(Strategy strategy, long millis) {
    return new Solver(SOLVER, strategy, 1, Deadline.after(Duration.ofMillis(millis)));
  }
}
