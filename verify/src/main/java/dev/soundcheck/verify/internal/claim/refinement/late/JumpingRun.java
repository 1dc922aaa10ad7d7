package dev.soundcheck.verify.internal.claim.refinement.late;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.internal.BlockNames;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.verify.internal.claim.acceleration.AcceleratedLoop;
import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import dev.soundcheck.verify.internal.claim.acceleration.JumpProver;
import dev.soundcheck.verify.internal.claim.acceleration.JumpTracer;
import dev.soundcheck.verify.internal.claim.acceleration.Leap;
import dev.soundcheck.verify.internal.claim.refinement.witness.ConcreteRun;
import dev.soundcheck.verify.internal.claim.value.scope.ForwardProgress;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The execution of one side of a pair, which pauses wherever it may jump. */
final class JumpingRun {
  private final IrFunction function;
  private final boolean isTarget;
  private final Map<String, AcceleratedLoop> loops;
  private final Interpreter interpreter;
  private final JumpTracer tracer;
  private final long maxSteps;
  private final List<Jump> jumps = new ArrayList<>();
  private @Nullable AcceleratedLoop pausedAt;
  private long steps;
  private boolean spins;
  private boolean forgot;

  JumpingRun(
      IrFunction function,
      boolean isTarget,
      Map<String, AcceleratedLoop> loops,
      Interpreter interpreter,
      JumpTracer tracer,
      long maxSteps) {
    this.function = function;
    this.isTarget = isTarget;
    this.loops = loops;
    this.interpreter = interpreter;
    this.tracer = tracer;
    this.maxSteps = maxSteps;
  }

  /** Runs until the end, the limit, or the header of a loop at which {@code pauses} says so. */
  void advance(Predicate<JumpingRun> pauses) {
    while (pausedAt == null && !hasEnded() && steps < maxSteps) {
      boolean branches = interpreter.next().isTerminator();
      interpreter.step();
      steps++;
      if (branches && !hasEnded() && loops.containsKey(label()) && pauses.test(this)) {
        pausedAt = loops.get(label());
      }
    }
  }

  boolean isPaused() {
    return pausedAt != null;
  }

  /** Returns where a paused run would jump from. */
  JumpProver.Start start() {
    return new JumpProver.Start(Objects.requireNonNull(pausedAt), interpreter);
  }

  /** Ends the pause without a jump. */
  void resume() {
    pausedAt = null;
  }

  /**
   * Ends the pause with a jump.
   *
   * @param silent whether no skipped iteration makes a call
   */
  void jump(Leap leap, boolean silent) {
    jumps.add(new Jump(isTarget, steps, leap.iterations()));
    tracer.take(leap);
    forgot |= !leap.forgotten().isEmpty();
    spins = silent && leap.closesCycle();
    pausedAt = null;
  }

  /** Returns whether a jump has put poison for some value, so that the result means nothing. */
  boolean forgot() {
    return forgot;
  }

  boolean hasEnded() {
    return spins || interpreter.outcome().isPresent();
  }

  boolean isUndefined() {
    return interpreter.outcome().orElse(null) instanceof Outcome.Undefined;
  }

  boolean isTarget() {
    return isTarget;
  }

  String label() {
    return interpreter.block().label();
  }

  long steps() {
    return steps;
  }

  /** Returns the calls that were made, without those that were skipped. */
  List<CallEvent> calls() {
    return interpreter.calls();
  }

  List<Jump> jumps() {
    return jumps;
  }

  /** Returns what the execution did, apart from the skipped calls. */
  ConcreteRun result() {
    Execution execution = interpreter.run(0);
    BlockNames names = BlockNames.of(function, interpreter);
    // If only some latches are marked mustprogress, take the meaning that yields no witness.
    if (spins && ForwardProgress.isOwedIn(new Scope(function), List.of(label()), isTarget)) {
      Outcome outcome =
          new Outcome.Undefined(
              interpreter.block().terminator(), "a loop that must make progress never ends");
      return new ConcreteRun(function, new Execution(calls(), outcome), false, steps, names);
    }
    return new ConcreteRun(function, execution, spins, steps, names);
  }
}
