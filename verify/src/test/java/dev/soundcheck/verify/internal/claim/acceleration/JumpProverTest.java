package dev.soundcheck.verify.internal.claim.acceleration;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.term.Term;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sets proved jumps against the interpreter, which runs every iteration. */
class JumpProverTest {
  private static final int CASES = Integer.getInteger("jump.cases", 150);
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofMinutes(2)).build());

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @Test
  void aProvedJumpLandsWhereTheInterpreterComes() {
    Profile profile = Profile.small().withPoison(true).withAttributes(true).withSize(1, 5);
    Random random = new Random(1);
    int proved = 0;
    for (int i = 0; i < CASES; i++) {
      IrFunction function =
          (i % 2 == 0 ? Functions.counting(profile) : Functions.looping(profile)).sample(1, i);
      List<Constant> arguments =
          function.parameters().stream()
              .map(each -> Constant.of(each.type(), random.nextInt()))
              .toList();
      for (AcceleratedLoop loop : AcceleratedLoop.in(function).values()) {
        Interpreter run = start(function, arguments);
        Optional<JumpProver> prover =
            reaches(run, loop, false)
                ? JumpProver.from(List.of(new JumpProver.Start(loop, run)))
                : Optional.empty();
        for (int n : prover.isPresent() ? List.of(7, 12, 40) : List.<Integer>of()) {
          Optional<List<Leap>> leaps =
              prover
                  .orElseThrow()
                  .prove(BigInteger.valueOf(n), prover.get().terms().bool(false), solver());
          leaps.ifPresent(found -> assertLands(found.get(0), loop, arguments));
          proved += leaps.isPresent() ? 1 : 0;
        }
      }
    }
    assertTrue(proved > CASES / 10, proved + " jumps are proved");
  }

  /** The jump ends just before the first iteration that leaves, is undefined or changes form. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      add i32 %sum, %wide     | icmp ne i16 %i, 30000     | 10000
      add nsw i32 %sum, %wide | icmp ult i16 %i, -9       | 21843
      add nsw i32 %sum, 70000 | icmp ne i16 %i, -3        | 30678
      add i32 %sum, 1         | icmp ne i32 %sum, 12345   | 12345
      mul i32 %wide, %wide    | icmp slt i16 %i, 9000     | 3000
      xor i32 %sum, %wide     | icmp slt i16 %i, 9000     | 3000
      """)
  void theLongestJumpIsExact(String sum, String test, int iterations) {
    IrFunction function =
        IrReader.function(
            """
            define i32 @f() {
            entry:
              br label %%loop
            loop:
              %%i = phi i16 [ 0, %%entry ], [ %%next, %%loop ]
              %%sum = phi i32 [ 0, %%entry ], [ %%more, %%loop ]
              %%wide = zext i16 %%i to i32
              %%more = %s
              %%next = add i16 %%i, 3
              %%go = %s
              br i1 %%go, label %%loop, label %%exit
            exit:
              ret i32 %%sum
            }
            """
                .formatted(sum, test));
    AcceleratedLoop loop = Objects.requireNonNull(AcceleratedLoop.in(function).get("loop"));
    Interpreter run = start(function, List.of());
    assertTrue(reaches(run, loop, false));
    JumpProver prover = JumpProver.from(List.of(new JumpProver.Start(loop, run))).orElseThrow();
    Term never = prover.terms().bool(false);
    Leap leap = prover.longest(prover.period(), never, solver()).orElseThrow().get(0);
    assertEquals(iterations, leap.iterations().intValueExact());
    assertLands(leap, loop, List.of());
    assertEquals(
        Optional.empty(), prover.prove(leap.iterations().add(BigInteger.ONE), never, solver()));
  }

  private static void assertLands(Leap leap, AcceleratedLoop loop, List<Constant> arguments) {
    IrFunction function = loop.cuts().function();
    Supplier<String> what = () -> leap + " on " + arguments + "\n" + IrPrinter.print(function);
    Interpreter run = start(function, arguments);
    for (int i = 0; i <= leap.iterations().intValueExact(); i++) {
      assertTrue(reaches(run, loop, i > 0), what);
    }
    leap.phis()
        .forEach(
            (phi, value) -> {
              if (!leap.forgotten().contains(phi.name())) {
                assertEquals(Optional.of(value), run.value(phi.name()), what);
              }
            });
  }

  /** Runs to the loop's header, and returns false if the execution ends or leaves the loop. */
  private static boolean reaches(Interpreter run, AcceleratedLoop loop, boolean inside) {
    for (int steps = 0; steps < 5000 && run.outcome().isEmpty(); steps++) {
      boolean branches = run.next().isTerminator();
      run.step();
      String label = run.block().label();
      if (run.outcome().isPresent() || (inside && !loop.loop().contains(label))) {
        return false;
      }
      if (branches && label.equals(loop.header())) {
        return true;
      }
    }
    return false;
  }

  private static Interpreter start(IrFunction function, List<Constant> arguments) {
    return new Interpreter(function, arguments, Inputs.of(arguments).oracle(), Tracer.NONE);
  }

  private static Solver solver() {
    return Solver.of(VERIFIER);
  }
}
