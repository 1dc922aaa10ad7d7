package dev.soundcheck.verify.internal.claim.refinement.late;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Oracle;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.claim.acceleration.AcceleratedLoop;
import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import dev.soundcheck.verify.internal.claim.acceleration.JumpTracer;
import dev.soundcheck.verify.internal.claim.refinement.query.Reservations;
import dev.soundcheck.verify.internal.claim.refinement.query.ReturnedArgument;
import dev.soundcheck.verify.internal.claim.refinement.witness.ChoiceEnumerator;
import dev.soundcheck.verify.internal.claim.refinement.witness.ConcreteRun;
import dev.soundcheck.verify.internal.claim.refinement.witness.PairExplanation;
import dev.soundcheck.verify.internal.claim.refinement.witness.Trace;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import dev.soundcheck.verify.internal.engine.Solver;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * Says whether inputs with jumps are a witness. It takes only the pairs that leave no doubt about a
 * run: they compute with integers alone, and every callee has side effects.
 */
public final class LateWitnessChecker {
  /** The instructions that each side may run, beside those that it skips. */
  private static final long MOST_STEPS = 100_000;

  private final IrFunction source;
  private final IrFunction target;
  private final Map<String, AcceleratedLoop> ours;
  private final Map<String, AcceleratedLoop> theirs;
  private final boolean applies;

  /** The two functions must have no obstacle to being compared. */
  public LateWitnessChecker(IrFunction source, IrFunction target) {
    this.source = source;
    this.target = target;
    this.ours = AcceleratedLoop.in(source);
    this.theirs = AcceleratedLoop.in(target);
    this.applies =
        !(ours.isEmpty() && theirs.isEmpty())
            && isPlain(source)
            && isPlain(target)
            && !ReturnedArgument.hasTwoViews(source)
            && Reservations.of(source, target).isEmpty();
  }

  /** Returns whether any witness with jumps could be confirmed. */
  boolean applies() {
    return applies;
  }

  /**
   * Proves the jumps, runs the rest, and returns nothing unless the inputs are surely a witness.
   */
  public Optional<WitnessChecker.Confirmation> confirm(
      Inputs inputs, List<Jump> jumps, Solver solver) {
    if (!applies) {
      return Optional.empty();
    }
    // One run of the source says nothing of its other choices.
    ChoiceEnumerator choices = new ChoiceEnumerator(inputs.oracle());
    JumpingPair pair = replay(inputs, jumps, choices, List.of(Tracer.NONE, Tracer.NONE), solver);
    ConcreteRun first = pair.source.result();
    ConcreteRun second = pair.target.result();
    return pair.difference()
        .filter(found -> choices.combinations().equals(BigInteger.ONE))
        .map(
            found ->
                new WitnessChecker.Confirmation(found, first, second, "", Set.of(found.kind())));
  }

  /** Returns the lines that show both executions. */
  public List<String> explain(Inputs inputs, List<Jump> jumps, Solver solver) {
    if (!applies) {
      return List.of();
    }
    Trace ofSource = new Trace();
    Trace ofTarget = new Trace();
    Oracle firstChoices = inputs.withChoices(List.of()).oracle();
    JumpingPair pair = replay(inputs, jumps, firstChoices, List.of(ofSource, ofTarget), solver);
    return PairExplanation.lines(
        inputs, "", pair.source.result(), ofSource, pair.target.result(), ofTarget);
  }

  /** Prepares a run. Each list has the source's item and then the target's. */
  JumpingPair start(
      List<Constant> arguments,
      List<Oracle> oracles,
      List<Tracer> tracers,
      JumpPlan plan,
      long maxSteps) {
    IntFunction<JumpingRun> side =
        i -> {
          IrFunction function = i == 0 ? source : target;
          JumpTracer tracer = new JumpTracer(tracers.get(i));
          Interpreter interpreter = new Interpreter(function, arguments, oracles.get(i), tracer);
          return new JumpingRun(
              function, i == 1, i == 0 ? ours : theirs, interpreter, tracer, maxSteps);
        };
    return new JumpingPair(side.apply(0), side.apply(1), plan);
  }

  private JumpingPair replay(
      Inputs inputs, List<Jump> jumps, Oracle ofSource, List<Tracer> tracers, Solver solver) {
    JumpingPair pair =
        start(
            inputs.arguments(),
            List.of(ofSource, inputs.oracle()),
            tracers,
            JumpPlan.following(jumps, solver),
            MOST_STEPS);
    pair.run();
    return pair;
  }

  private static boolean isPlain(IrFunction function) {
    return !Pointers.occurIn(function)
        && !Floats.occurIn(function)
        && function.instructions().stream()
            .filter(instruction -> instruction.opcode() == Opcode.CALL)
            .allMatch(call -> CallAccess.callsUnknown(call) && CallAccess.isEvent(call.call()));
  }
}
