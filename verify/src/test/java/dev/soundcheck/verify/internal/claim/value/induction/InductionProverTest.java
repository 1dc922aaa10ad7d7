package dev.soundcheck.verify.internal.claim.value.induction;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import dev.soundcheck.verify.internal.claim.value.monitor.MonitorResult;
import dev.soundcheck.verify.internal.claim.value.monitor.ViolationSearch;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Sets the prover against the monitor, which shares no arithmetic with it. The prover is shown the
 * false statements too, which a real check would have refuted first.
 */
class InductionProverTest {
  private static final int CASES = Integer.getInteger("induction.cases", 4);
  private static final long SEED = Long.getLong("seed", 1);

  @ParameterizedTest
  @ValueSource(strings = {"acyclic", "looping", "irreducible", "phiCycles", "counting"})
  @Tag("slow")
  void provesNothingThatAnExecutionBreaksAndMostOfTheRest(String shape) {
    // Functions without a loop cost little, and each has few statements.
    int cases = shape.equals("acyclic") ? Math.max(12, CASES) : CASES;
    int proved = 0;
    int unbroken = 0;
    try (Verifier verifier =
        new Verifier(Options.builder().timeout(Duration.ofMinutes(2)).build())) {
      for (int i = 0; i < cases; i++) {
        Random random = new Random(SEED * 1_000_003 + i);
        Scope scope = new Scope(withAttribute(functions(shape).sample(SEED, i), random));
        List<Statement> statements = RandomStatements.about(scope, random);
        Set<Integer> shown = prove(verifier, scope, statements);
        Set<Integer> open =
            IntStream.range(0, statements.size()).boxed().collect(Collectors.toSet());
        ViolationSearch hunt =
            new ViolationSearch(scope, statements, ValueClaim.inputs(verifier.options()));
        for (int runs = 0; runs < 150; runs++) {
          MonitorResult run = hunt.guess(open, 400, () -> false);
          run.breaches()
              .forEach(
                  (index, breach) ->
                      assertFalse(
                          shown.contains(index),
                          () ->
                              statements.get(index)
                                  + " is proved, but "
                                  + breach
                                  + "\n"
                                  + IrPrinter.print(scope.function())));
          open.removeAll(run.breaches().keySet());
        }
        proved += shown.size();
        unbroken += open.size();
      }
    }
    assertTrue(
        unbroken >= 4 * cases && proved > 0.75 * unbroken,
        proved + " of " + unbroken + " are proved");
  }

  @Test
  void encodingStopsAtTheDeadline() {
    StringBuilder text = new StringBuilder("define i32 @f(i32 noundef %v0) {\n");
    for (int i = 0; i < 20_000; i++) {
      text.append("%v" + (i + 1) + " = udiv i32 %v" + i + ", %v0\n");
    }
    Scope scope = new Scope(IrReader.function(text + "ret i32 %v0\n}"));
    Provers.Share share =
        Provers.shareOut(scope, List.of(), ValueClaim.inputs(Options.builder().build())).get(0);
    assertTrue(share.prover().apply(Deadline.after(Duration.ZERO)).isEmpty());
    assertTrue(share.prover().apply(Deadline.after(Duration.ofDays(1))).isPresent());
  }

  private static Set<Integer> prove(Verifier verifier, Scope scope, List<Statement> statements) {
    Set<Integer> proved = new TreeSet<>();
    for (Provers.Share share :
        Provers.shareOut(scope, statements, ValueClaim.inputs(verifier.options()))) {
      Set<Integer> open = new TreeSet<>(share.statements());
      InductionProver prover = share.prover().apply(Solver.of(verifier).deadline()).orElseThrow();
      for (Effort effort :
          open.isEmpty()
              ? List.<Effort>of()
              : List.of(
                  Effort.QUICK, Effort.WIDE, Effort.WIDE_LINEAR, Effort.DEEP_LINEAR, Effort.DEEP)) {
        proved.addAll(prover.prove(open, effort, Solver.of(verifier), Long.MAX_VALUE).keySet());
        open.removeAll(proved);
      }
      proved.addAll(prover.suggester().unroll(open, 5, Solver.of(verifier), lead -> Set.of()));
    }
    return proved;
  }

  private static Generator<IrFunction> functions(String shape) {
    Profile profile =
        Profile.small().withUndef(true).withPoison(true).withAttributes(true).withSize(1, 5);
    return switch (shape) {
      case "acyclic" -> Functions.acyclic(profile.withMaxLanes(2));
      case "looping" -> Functions.looping(profile);
      case "irreducible" -> Functions.irreducible(profile);
      case "phiCycles" -> Functions.phiCycles(profile);
      default -> Functions.counting(profile);
    };
  }

  private static IrFunction withAttribute(IrFunction function, Random random) {
    List<FunctionAttribute> attributes =
        List.of(
            FunctionAttribute.MUSTPROGRESS,
            FunctionAttribute.WILLRETURN,
            FunctionAttribute.NOUNWIND);
    return function.withDeclaration(
        function
            .declaration()
            .withAttributes(FunctionAttributes.of(attributes.get(random.nextInt(3)))));
  }
}
