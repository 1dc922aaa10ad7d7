package dev.soundcheck.verify.internal.claim.refinement.late;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Oracle;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.EdgeValues;
import dev.soundcheck.verify.internal.claim.acceleration.ClosedForm;
import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import dev.soundcheck.verify.internal.claim.acceleration.JumpProver;
import dev.soundcheck.verify.internal.claim.acceleration.JumpSchedule;
import dev.soundcheck.verify.internal.claim.acceleration.Leap;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Differential testing with jumps: runs a pair on edge values, however long its loops then take.
 */
public final class LateWitnessSearch {
  private static final int MOST_RUNS = 400;

  /** The search gives up after this many runs if none has found a loop to jump over. */
  private static final int RUNS_WITHOUT_JUMP = 40;

  private static final long MOST_STEPS = 5_000;

  /** How many jumps of a side also stop at a wrap, which is where the sides tend to part. */
  private static final int CAREFUL_JUMPS = 4;

  private final IrFunction source;
  private final LateWitnessChecker checker;
  private final Solver solver;
  private final Random random;
  private final LoopArguments draws;
  private boolean jumped;

  /** A confirmed witness. */
  public record Found(Inputs inputs, List<Jump> jumps, WitnessChecker.Confirmation confirmation) {}

  /** The two functions must have no obstacle to being compared. */
  public LateWitnessSearch(IrFunction source, IrFunction target, Solver solver) {
    this.source = source;
    this.checker = new LateWitnessChecker(source, target);
    this.solver = solver;
    this.random = new Random(solver.seed());
    this.draws =
        new LoopArguments(
            new ControlFlow(source).hasCycle() ? source : target,
            new EdgeValues(EdgeValues.constantsOf(source, target).toList()),
            random);
  }

  /**
   * Searches until the solver's deadline.
   *
   * @param patient gives the solver with which to confirm a witness
   */
  public Optional<Found> run(Supplier<Solver> patient) {
    Set<List<Constant>> settled = new HashSet<>();
    for (int i = 0;
        checker.applies()
            && i < (jumped ? MOST_RUNS : RUNS_WITHOUT_JUMP)
            && !solver.deadline().hasPassed();
        i++) {
      List<Constant> arguments = draws.next(solver);
      if (settled.contains(arguments)) {
        continue;
      }
      Attempt attempt = new Attempt(arguments);
      Optional<Found> found = attempt.witness(patient);
      if (found.isPresent()) {
        return found;
      }
      if (attempt.replies.stream().allMatch(reply -> reply.value().equals(Constant.VOID))) {
        settled.add(arguments);
      }
    }
    return Optional.empty();
  }

  /**
   * One run. Each callee repeats one answer for the first few jumps, and then answers at random, so
   * that a loop which tests the answer ends. Once the sides have parted, it ends the source's run
   * if it may.
   */
  private final class Attempt implements Oracle, JumpPlan {
    private final List<Constant> arguments;
    private final JumpingPair pair;
    private final List<Reply> replies = new ArrayList<>();
    private final Map<String, Constant> usual = new HashMap<>();
    private final JumpSchedule ours = new JumpSchedule();
    private final JumpSchedule theirs = new JumpSchedule();
    private final int steadyJumps = 1 + random.nextInt(CAREFUL_JUMPS);

    Attempt(List<Constant> arguments) {
      this.arguments = arguments;
      this.pair =
          checker.start(
              arguments, List.of(this, this), List.of(Tracer.NONE, Tracer.NONE), this, MOST_STEPS);
    }

    /** Runs, and if the sides differ, confirms that from the inputs and the jumps alone. */
    Optional<Found> witness(Supplier<Solver> patient) {
      pair.run();
      List<Jump> jumps = new ArrayList<>(pair.source.jumps());
      jumps.addAll(pair.target.jumps());
      Inputs inputs = new Inputs(arguments, replies, List.of(), List.of(), List.of());
      return pair.difference()
          .flatMap(found -> checker.confirm(inputs, jumps, patient.get()))
          .map(confirmation -> new Found(inputs, jumps, confirmation));
    }

    @Override
    public boolean pauses(JumpingRun side) {
      return schedule(side).isDue(side.label());
    }

    @Override
    public Optional<List<Leap>> jump(List<JumpingRun> sides, JumpProver prover, Term barred) {
      Terms terms = prover.terms();
      Optional<List<Leap>> leaps = Optional.empty();
      if (schedule(sides.get(0)).jumps() < CAREFUL_JUMPS && !usual.isEmpty()) {
        Term wraps = terms.any(prover.forms().stream().map(ClosedForm::someWrap).toList());
        leaps = prover.longest(prover.period(), terms.or(barred, wraps), solver);
      }
      return leaps.or(() -> prover.longest(prover.period(), barred, solver));
    }

    @Override
    public void resumed(JumpingRun side, boolean byJump) {
      jumped |= byJump;
      schedule(side).tried(side.label(), byJump);
    }

    @Override
    public Reply call(CallEvent call) {
      if (call.epoch() == replies.size()) {
        replies.add(reply(call.instruction()));
      }
      Reply reply = replies.get(call.epoch());
      Type type = call.instruction().type();
      return reply.value().type().equals(type)
          ? reply
          : new Reply(reply.ending(), Constant.of(type, 0));
    }

    @Override
    public BigInteger choose(BigInteger count) {
      return BigInteger.ZERO;
    }

    @Override
    public Constant load(Instruction load) {
      throw new IllegalArgumentException("the pair has no pointers");
    }

    private Reply reply(Instruction call) {
      Predicate<FunctionAttribute> promised =
          attribute ->
              call.call().has(attribute) || source.declaration().attributes().has(attribute);
      boolean stops = pair.hasParted() || call.call().has(FunctionAttribute.NORETURN);
      Reply.Ending ending =
          stops && !promised.test(FunctionAttribute.WILLRETURN)
              ? Reply.Ending.DIVERGES
              : stops && !promised.test(FunctionAttribute.NOUNWIND)
                  ? Reply.Ending.UNWINDS
                  : Reply.Ending.RETURNS;
      if (!call.hasResult()) {
        return new Reply(ending, Constant.VOID);
      }
      Constant any = draws.pick(call.type(), new ArrayList<>());
      Constant steady =
          usual.computeIfAbsent(call.call().callee().name() + call.type(), key -> any);
      return new Reply(ending, ours.jumps() < steadyJumps ? steady : any);
    }

    private JumpSchedule schedule(JumpingRun side) {
      return side.isTarget() ? theirs : ours;
    }
  }
}
