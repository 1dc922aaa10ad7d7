package dev.soundcheck.verify.internal.claim.refinement;

import dev.soundcheck.verify.internal.engine.TimeLimit;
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
import java.util.function.BiFunction;

/** What the search for a verdict must do besides when a pair uses the math library. */
final class MathSearch {
  private static final List<Double> SPECIAL_VALUES =
      List.of(0.0, 1.0, -0.0, -1.0, 1 / 0.0, -1 / 0.0, Double.NaN, 2.0, -2.0, 0.5, 3.0);

  private static final int MOST_TRIES = 300;
  private static final int MOST_STEPS = 10_000;

  private MathSearch() {}

  /**
   * Completes a search that ignored {@code errno}. A proof stands only if the pair also sets that
   * alike.
   *
   * @param search searches in the same way for a verdict on another pair
   */
  static PairSearch.End complete(
      PairSearch.End end,
      IrFunction source,
      IrFunction target,
      Solver solver,
      BiFunction<IrFunction, IrFunction, PairSearch.End> search) {
    if (end instanceof PairSearch.Unknown && MathCalls.occurIn(source, target)) {
      return atSpecialValues(source, target, solver).orElse(end);
    }
    if (!(end instanceof PairSearch.Proved)
        || !(ErrnoEvents.occurIn(source) || ErrnoEvents.occurIn(target))) {
      return end;
    }
    PairSearch.End withErrno = search.apply(ErrnoEvents.addTo(source), ErrnoEvents.addTo(target));
    if (withErrno instanceof PairSearch.Unknown unknown && unknown.reason().startsWith(TimeLimit.RAN_OUT)) {
      return unknown;
    }
    return withErrno instanceof PairSearch.Proved
        ? end
        : new PairSearch.Unknown("the values agree, but the target may set errno differently");
  }

  /** Returns the reason to give when the solver's witness does not count. */
  static String whyUnconfirmed(IrFunction source, IrFunction target) {
    return MathCalls.occurIn(source, target)
        ? "it may depend on results of a math function that C leaves to the library"
        : "the interpreter could not confirm the witness that was found";
  }

  /**
   * Looks for a witness among the arguments at which C fixes the math functions' results. The
   * solver's own witness mostly lies elsewhere, where a result is up to the library.
   */
  private static Optional<PairSearch.End> atSpecialValues(
      IrFunction source, IrFunction target, Solver solver) {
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
      Optional<WitnessChecker.Judgement> judgement =
          tried.add(inputs) ? checker.judge(inputs, MOST_STEPS, () -> solver) : Optional.empty();
      if (judgement.isPresent()) {
        return Optional.of(new PairSearch.Refuted("interpreter", inputs, judgement.get()));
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
