package dev.soundcheck.verify.internal.claim.refinement;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import dev.soundcheck.verify.internal.engine.Solver;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/**
 * Looks for a witness among the arguments at which C fixes the math functions' results. The
 * solver's own witness mostly lies elsewhere, where a result is up to the library.
 */
final class SpecialValueSearch {
  private static final List<Double> SPECIAL_VALUES =
      List.of(0.0, 1.0, -0.0, -1.0, 1 / 0.0, -1 / 0.0, Double.NaN, 2.0, -2.0, 0.5, 3.0);

  private static final int MOST_TRIES = 120;
  private static final int MOST_STEPS = 10_000;

  private SpecialValueSearch() {}

  /** Returns the reason to give when the solver's witness does not count. */
  static String whyUnconfirmed(IrFunction source, IrFunction target) {
    return MathCalls.occurIn(source, target)
        ? "it may depend on results of a math function that C leaves to the library"
        : "the interpreter could not confirm the witness that was found";
  }

  static Optional<PairSearch.End> run(IrFunction source, IrFunction target, Solver solver) {
    if (!MathCalls.occurIn(source, target)) {
      return Optional.empty();
    }
    WitnessChecker checker = new WitnessChecker(source, target);
    Random random = new Random(solver.seed());
    Set<Inputs> tried = new HashSet<>();
    for (int i = 0; i < MOST_TRIES && !solver.deadline().hasPassed(); i++) {
      List<Constant> arguments = new ArrayList<>();
      for (Parameter parameter : source.parameters()) {
        arguments.add(pick(parameter.type(), random, Math.min(2 + i / 4, SPECIAL_VALUES.size())));
      }
      // Some tries let the target make its first choice the other way, such as a zero's sign.
      Inputs inputs =
          Inputs.of(arguments).withChoices(Collections.nCopies(i % 4 / 3, BigInteger.ONE));
      Optional<WitnessChecker.Confirmation> confirmation =
          tried.add(inputs) ? checker.confirm(inputs, MOST_STEPS, () -> solver) : Optional.empty();
      if (confirmation.isPresent()) {
        return Optional.of(new PairSearch.Refuted("interpreter", inputs, confirmation.get()));
      }
    }
    return Optional.empty();
  }

  /** Draws each lane from the first {@code range} special values, or from as many integers. */
  private static Constant pick(Type type, Random random, int range) {
    List<Lane> lanes = new ArrayList<>();
    for (Type lane : Type.laneTypes(type)) {
      int index = random.nextInt(range);
      Constant value =
          lane instanceof Type.Floating
              ? Floats.constant(lane, SPECIAL_VALUES.get(index))
              : Constant.of(lane, index % 2 == 0 ? -index / 2 : index / 2 + 1);
      lanes.addAll(value.lanes());
    }
    return new Constant(type, lanes);
  }
}
