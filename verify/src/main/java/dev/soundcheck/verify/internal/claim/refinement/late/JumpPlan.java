package dev.soundcheck.verify.internal.claim.refinement.late;

import dev.soundcheck.verify.internal.claim.acceleration.Accelerator;
import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import dev.soundcheck.verify.internal.claim.acceleration.JumpProver;
import dev.soundcheck.verify.internal.claim.acceleration.Leap;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.term.Term;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Decides where the two sides of a pair jump, and how far. */
interface JumpPlan {
  /** Returns whether a side that has just entered the header of a loop may jump from there. */
  boolean pauses(JumpingRun side);

  /**
   * Returns a proved jump for each of some paused sides, if they are to jump together.
   *
   * @param barred a condition that must be false in every skipped iteration
   */
  Optional<List<Leap>> jump(List<JumpingRun> sides, JumpProver prover, Term barred);

  /** Tells that a side goes on from its pause, with a jump or without. */
  default void resumed(JumpingRun side, boolean jumped) {}

  /** Returns the plan of a witness, which takes those of its jumps that can be proved. */
  static JumpPlan following(List<Jump> jumps, Solver solver) {
    Map<Long, BigInteger> ours = Accelerator.lengths(jumps, false);
    Map<Long, BigInteger> theirs = Accelerator.lengths(jumps, true);
    Function<JumpingRun, BigInteger> length =
        side -> (side.isTarget() ? theirs : ours).getOrDefault(side.steps(), BigInteger.ZERO);
    return new JumpPlan() {
      @Override
      public boolean pauses(JumpingRun side) {
        return length.apply(side).signum() > 0;
      }

      @Override
      public Optional<List<Leap>> jump(List<JumpingRun> sides, JumpProver prover, Term barred) {
        List<BigInteger> lengths = sides.stream().map(length).distinct().toList();
        return lengths.size() == 1
            ? prover.prove(lengths.get(0), barred, solver)
            : Optional.empty();
      }
    };
  }
}
