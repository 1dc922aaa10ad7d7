package dev.soundcheck.verify.internal.claim.refinement.witness;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.internal.BlockNames;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Register;
import dev.soundcheck.verify.internal.claim.CycleDetector;
import dev.soundcheck.verify.internal.claim.value.scope.ForwardProgress;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.encode.CutPoints;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * An execution by the interpreter.
 *
 * @param function what was run
 * @param spins whether the execution repeated a state with no side effect in between, and so never
 *     ends
 * @param steps how many instructions it ran
 * @param names of its blocks
 */
public record ConcreteRun(
    IrFunction function, Execution execution, boolean spins, long steps, BlockNames names) {
  /** A run this short is finished even on a thread that is told to stop. */
  private static final int STEPS_BEFORE_INTERRUPT = 4096;

  /**
   * Runs a function to its end, a repeated state, a limit on its steps or calls, or an interrupt.
   */
  static ConcreteRun of(
      CutPoints cuts, boolean isTarget, Interpreter interpreter, long maxSteps, int maxCalls) {
    CycleDetector<List<Object>> cycles = new CycleDetector<>(interpreter);
    Set<String> cycle = new HashSet<>();
    BlockNames names = BlockNames.of(cuts.function(), interpreter);
    long steps = 0;
    while (interpreter.outcome().isEmpty()
        && steps < maxSteps
        && (steps < STEPS_BEFORE_INTERRUPT || !Thread.currentThread().isInterrupted())
        && interpreter.calls().size() <= maxCalls) {
      Instruction instruction = interpreter.next();
      interpreter.step();
      names.ran(instruction, interpreter);
      steps++;

      String label = interpreter.block().label();
      if (instruction.isTerminator()) {
        cycle.add(label);
      }
      if (!instruction.isTerminator()
          || !cuts.labels().contains(label)
          || interpreter.outcome().isPresent()) {
        continue;
      }
      List<String> live = cuts.liveAt(label).stream().map(Register::name).toList();
      List<Object> effects = List.of(effects(interpreter.calls()), interpreter.writes());
      Supplier<List<Object>> save =
          () -> {
            cycle.clear();
            return effects;
          };
      if (cycles.revisits(live, effects::equals, save)) {
        // If only some latches are marked mustprogress, take the meaning that yields no witness.
        if (ForwardProgress.isOwedIn(new Scope(cuts.function()), cycle, isTarget)) {
          Outcome outcome =
              new Outcome.Undefined(instruction, "a loop that must make progress never ends");
          return new ConcreteRun(
              cuts.function(),
              new Execution(interpreter.calls(), outcome, List.of(), interpreter.run(0).guesses()),
              false,
              steps,
              names);
        }
        return new ConcreteRun(cuts.function(), interpreter.run(0), true, steps, names);
      }
    }
    return new ConcreteRun(cuts.function(), interpreter.run(0), false, steps, names);
  }

  /** Counts the calls up to the last one with side effects, looking back over at most 64. */
  private static int effects(List<CallEvent> calls) {
    int effects = calls.size();
    while (effects > 0 && calls.size() - effects < 64 && calls.get(effects - 1).isPure()) {
      effects--;
    }
    return effects;
  }

  public Outcome outcome() {
    return execution.outcome();
  }

  boolean guessed(Execution.Guess guess) {
    return execution.guesses().contains(guess);
  }

  /** Returns whether the execution was stopped before anything was known of its end. */
  public boolean isCutShort() {
    return outcome() instanceof Outcome.Unfinished && !spins;
  }
}
