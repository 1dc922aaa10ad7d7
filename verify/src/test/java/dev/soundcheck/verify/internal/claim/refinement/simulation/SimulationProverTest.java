package dev.soundcheck.verify.internal.claim.refinement.simulation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.Strategy;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.engine.z3.Z3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The prover alone, on what LLVM's passes do, and on a wrong pair for each of its guards. */
class SimulationProverTest {
  private static final Path CASES = Path.of("src/test/resources/simulation");
  private static final Z3 SOLVER = new Z3();

  @AfterAll
  static void closeSolver() {
    SOLVER.close();
  }

  static List<Path> sources() throws IOException {
    return files("right").stream().filter(file -> file.toString().endsWith(".src.ll")).toList();
  }

  static List<Path> wrongPairs() throws IOException {
    return files("wrong");
  }

  private static List<Path> files(String folder) throws IOException {
    try (Stream<Path> files = Files.list(CASES.resolve(folder))) {
      return files.sorted().toList();
    }
  }

  /** Returns the source in a file, and what a pass made of it. */
  static Refinement pairOf(Path source) throws IOException {
    Path target = Path.of(source.toString().replace(".src.ll", ".tgt.ll"));
    return new Refinement(
        IrReader.read(source).definitions().get(0).function(),
        IrReader.read(target).definitions().get(0).function());
  }

  private static Solver solver() {
    return new Solver(SOLVER, Strategy.CHEAPEST, 1, Deadline.after(Duration.ofMinutes(2)));
  }

  @ParameterizedTest
  @MethodSource("sources")
  void aPassIsProvedForAllIterations(Path file) throws IOException {
    Refinement pair = pairOf(file);
    assertNotEquals(IrPrinter.print(pair.source()), IrPrinter.print(pair.target()));
    SimulationProver prover = new SimulationProver(pair.source(), pair.target(), true, true);
    assertTrue(prover.prove(solver()), prover::obstacle);
  }

  @ParameterizedTest
  @MethodSource("wrongPairs")
  void aWrongPairIsNotProved(Path file) throws IOException {
    IrModule module = IrReader.read(file);
    IrFunction source = module.definition("src").orElseThrow().function();
    IrFunction target = module.definition("tgt").orElseThrow().function();
    assertEquals(Optional.empty(), PairCompatibility.obstacleToSimulation(source, target));
    SimulationProver prover = new SimulationProver(source, target, true, true);
    assertFalse(prover.prove(solver()));
    assertFalse(prover.obstacle().startsWith(TimeLimit.RAN_OUT));
  }
}
