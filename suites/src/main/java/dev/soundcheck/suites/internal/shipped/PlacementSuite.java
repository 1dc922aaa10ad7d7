package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.counterexamples.internal.shrink.InputShrinker;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.rewrite.internal.place.Placement;
import dev.soundcheck.rewrite.internal.place.PlacementProblem;
import dev.soundcheck.rewrite.internal.place.Placer;
import dev.soundcheck.rewrite.internal.place.Use;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Shrinking;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.internal.claim.structure.BestPlacement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The placer against a brute-force oracle. */
final class PlacementSuite implements Suite {
  private static final String AT_FIRST_USER = "placement-at-first-user";

  @Override
  public String name() {
    return "placement";
  }

  @Override
  public String description() {
    return "new instructions get the place that trying every point finds best";
  }

  @Override
  public List<Flaw> flaws() {
    return List.of(
        new Flaw(
            AT_FIRST_USER,
            "a shared value is put before one user that does not dominate the others"));
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    Function<IrFunction, Placer> placers =
        flaw.isEmpty() ? Placer::in : PlacementSuite::atFirstUser;
    return List.of(
        Property.sampled("best-place", new PlacementProblems())
            .cases(4000, 1000)
            .expecting(
                "no place", "placed", "above all its users", "use by a phi", "division placed")
            .shrinking(PlacementSuite::shrink)
            .recalling(
                r ->
                    r.claim() instanceof BestPlacement c
                        ? Optional.of(c.problem())
                        : Optional.empty())
            .check(
                (problem, trial) -> {
                  Placement answer = problem.solveWith(placers);
                  count(problem, answer, trial);
                  trial.check(new BestPlacement(problem, answer), "Placer.place");
                }));
  }

  /** The flaw: of each value's uses, only the first is heeded. */
  private static Placer atFirstUser(IrFunction function) {
    Placer sound = Placer.in(function);
    return (instructions, uses) -> {
      Set<String> seen = new HashSet<>();
      Placement answer = sound.place(instructions, uses);
      return answer instanceof Placement.Impossible
          ? answer
          : sound.place(instructions, uses.stream().filter(u -> seen.add(u.value())).toList());
    };
  }

  private static void count(PlacementProblem problem, Placement answer, Trial trial) {
    if (!(answer instanceof Placement.Found found)) {
      trial.saw("no place");
      return;
    }
    trial.saw("placed");
    Set<String> userBlocks = new HashSet<>();
    for (Use use : problem.uses()) {
      userBlocks.add(use.user().block());
      if (use.user().index() < problem.function().block(use.user().block()).phis().size()) {
        trial.saw("use by a phi");
      }
    }
    if (found.points().values().stream().anyMatch(point -> !userBlocks.contains(point.block()))) {
      trial.saw("above all its users");
    }
    if (problem.instructions().stream().anyMatch(i -> i.opcode().isDivision())) {
      trial.saw("division placed");
    }
  }

  private static PlacementProblem shrink(
      PlacementProblem failing, Predicate<PlacementProblem> fails) {
    Predicate<PlacementProblem> still = p -> p.isWellFormed() && fails.test(p);
    PlacementProblem best = failing;
    for (int round = 0; round < 2; round++) {
      List<Instruction> added =
          Shrinking.bySteps(PlacementSuite::simpler).shrink(best, still).instructions();
      best =
          new PlacementProblem(
              InputShrinker.shrink(
                  best.function(), f -> still.test(new PlacementProblem(f, added))),
              added);
    }
    return best;
  }

  /** Drops a new instruction, or gives it a constant for an operand. */
  private static Stream<PlacementProblem> simpler(PlacementProblem problem) {
    List<PlacementProblem> simpler = new ArrayList<>();
    for (int i = problem.instructions().size() - 1; i >= 0; i--) {
      List<Instruction> fewer = new ArrayList<>(problem.instructions());
      Instruction old = fewer.remove(i);
      simpler.add(new PlacementProblem(problem.function(), fewer));
      for (int j = 0; j < old.operands().size(); j++) {
        if (old.operand(j) instanceof Register register) {
          List<Operand> operands = new ArrayList<>(old.operands());
          operands.set(j, Constant.of(register.type(), 1));
          List<Instruction> changed = new ArrayList<>(problem.instructions());
          changed.set(i, old.withOperands(operands));
          simpler.add(new PlacementProblem(problem.function(), changed));
        }
      }
    }
    return simpler.stream();
  }
}
