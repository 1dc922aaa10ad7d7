package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.Slips;
import dev.soundcheck.generators.Values;
import dev.soundcheck.generators.internal.Feature;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import java.util.List;

/** The verifier's verdicts on pairs, against the interpreter and against each other. */
final class RefinementSuite implements Suite {
  private static final int RUNS = 30;
  private static final int STEPS = 1000;

  @Override
  public String name() {
    return "refinement";
  }

  @Override
  public String description() {
    return "the engines agree on a function with a slip in it, and no run breaks a proof";
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    Profile profile = Profile.small().withMaxLanes(2).withMaxParameters(2).withSize(1, 5);
    return List.of(
        Property.overFunctions("slips", Functions.acyclic(profile))
            .cases(150, 40)
            .expecting("proved", "refuted")
            .check(RefinementSuite::check));
  }

  private static void check(IrFunction source, Trial trial) {
    // The slip follows from the function, so that the function alone is the case.
    IrFunction target = Slips.in(source).sample(IrPrinter.print(source).hashCode(), 0);
    Result result = trial.verifier().check(new Refinement(source, target));
    trial.saw(result.verdict().toString());
    if (result.verdict() == Verdict.PROVED) {
      Values.inputs(source).samples(0, RUNS).stream()
          .filter(inputs -> breaks(source, target, inputs))
          .forEach(
              inputs ->
                  trial.fail(
                      "proved, though "
                          + inputs.arguments()
                          + " breaks the slip in\n"
                          + IrPrinter.print(target)));
    } else if (result.refutation().isEmpty()) {
      trial.undecided(result.reason());
    } else if (result.refutation().get().reproduce().isEmpty()) {
      trial.fail("the witness does not break the slip in\n" + IrPrinter.print(target));
    }
  }

  /** One run settles the matter only if the source has no choice of its own. */
  private static boolean breaks(IrFunction source, IrFunction target, Inputs inputs) {
    if (Feature.UNDEF.occursIn(source)
        || source.instructions().stream().anyMatch(i -> i.opcode() == Opcode.FREEZE)
        || !(Interpreter.run(source, inputs, STEPS).outcome() instanceof Outcome.Returned before)) {
      return false;
    }
    return !(Interpreter.run(target, inputs, STEPS).outcome() instanceof Outcome.Returned after
        && before.value().isRefinedBy(after.value()));
  }
}
