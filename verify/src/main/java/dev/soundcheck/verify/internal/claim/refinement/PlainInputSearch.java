package dev.soundcheck.verify.internal.claim.refinement;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import dev.soundcheck.verify.internal.engine.Solver;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/**
 * Looks for a witness that no rewrite flag excuses, when the solver's is excused. Those lie at
 * small numbers, on which arithmetic is exact, and at infinities and NaN, which make poison.
 */
final class PlainInputSearch {
  private static final int TRIES = 40;
  private static final long STEPS = 10_000;
  private static final double[] SMALL = {1, 2, 4, 3, -1, -2, 0.5, 6, 9};
  private static final double[] SPECIAL = {
    Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN, 0, 1, -1, 2
  };

  private PlainInputSearch() {}

  /** Varies the arguments of {@code excused}, and keeps what its callees do. */
  static Optional<PairSearch.Refuted> near(Inputs excused, WitnessChecker checker, Solver solver) {
    Random random = new Random(solver.seed());
    Set<List<Constant>> tried = new HashSet<>();
    for (int i = 0; i < TRIES && !solver.deadline().hasPassed(); i++) {
      double[] pool = i % 2 == 0 ? SMALL : SPECIAL;
      List<Constant> arguments =
          excused.arguments().stream().map(argument -> vary(argument, pool, random)).toList();
      Inputs inputs = excused.withArguments(arguments).withChoices(List.of());
      Optional<WitnessChecker.Confirmation> confirmation =
          tried.add(arguments) ? checker.confirm(inputs, STEPS, () -> solver) : Optional.empty();
      if (confirmation.isPresent()) {
        return Optional.of(new PairSearch.Refuted("interpreter", inputs, confirmation.get()));
      }
    }
    return Optional.empty();
  }

  private static Constant vary(Constant argument, double[] pool, Random random) {
    List<Lane> lanes = new ArrayList<>();
    for (Type type : Type.laneTypes(argument.type())) {
      if (type instanceof Type.Floating) {
        lanes.add(Floats.constant(type, pool[random.nextInt(pool.length)]).lanes().get(0));
      } else {
        Lane small = Lane.of(type.width(), BigInteger.valueOf(random.nextInt(-2, 4)));
        lanes.add(random.nextBoolean() ? small : argument.lanes().get(lanes.size()));
      }
    }
    return new Constant(argument.type(), lanes);
  }
}
