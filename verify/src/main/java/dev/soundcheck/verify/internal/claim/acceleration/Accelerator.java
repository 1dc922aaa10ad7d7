package dev.soundcheck.verify.internal.claim.acceleration;

import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.verify.internal.engine.Solver;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives the proved jumps of one execution of one function. */
public interface Accelerator {
  /** Never jumps. */
  Accelerator NONE = (interpreter, steps) -> Optional.empty();

  /**
   * Returns the jump to take, if there is one.
   *
   * @param interpreter one that has just entered a block
   * @param steps how many instructions it has run
   */
  Optional<Leap> at(Interpreter interpreter, long steps);

  /** Returns an accelerator that takes those of a witness's jumps which it can prove. */
  static Accelerator following(IrFunction function, List<Jump> jumps, Solver solver) {
    Map<String, AcceleratedLoop> loops = AcceleratedLoop.in(function);
    Map<Long, BigInteger> lengths = lengths(jumps, false);
    return (interpreter, steps) -> {
      AcceleratedLoop loop = loops.get(interpreter.block().label());
      BigInteger n = lengths.get(steps);
      return loop == null || n == null
          ? Optional.empty()
          : JumpProver.from(List.of(new JumpProver.Start(loop, interpreter)))
              .flatMap(prover -> prover.prove(n, prover.terms().bool(false), solver))
              .map(leaps -> leaps.get(0));
    };
  }

  /** Returns the iterations of one side's jumps, by the step at which each starts. */
  static Map<Long, BigInteger> lengths(List<Jump> jumps, boolean ofTarget) {
    Map<Long, BigInteger> lengths = new HashMap<>();
    jumps.stream()
        .filter(jump -> jump.inTarget() == ofTarget)
        .forEach(jump -> lengths.putIfAbsent(jump.step(), jump.iterations()));
    return lengths;
  }
}
