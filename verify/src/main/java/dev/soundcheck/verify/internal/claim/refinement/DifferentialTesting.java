package dev.soundcheck.verify.internal.claim.refinement;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.Oracle;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.EdgeValues;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.claim.refinement.witness.ConcreteRun;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import dev.soundcheck.verify.internal.engine.Solver;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Differential testing: looks for a witness by running both functions for many steps, on edge
 * values and values near their constants.
 */
final class DifferentialTesting {
  /** The steps that a run may take however little time is left. */
  private static final long SHORT_RUN = 20_000;

  private final IrFunction source;
  private final WitnessChecker checker;
  private final Solver solver;
  private final Random random;
  private final EdgeValues edges;
  private final IrFunction target;
  private final boolean hasMemory;
  private @Nullable RandomMemory memory;
  private int finished;
  private long longest;
  private long timedSteps;
  private long timedNanos;

  DifferentialTesting(IrFunction source, IrFunction target, WitnessChecker checker, Solver solver) {
    this.source = source;
    this.target = target;
    this.hasMemory = Pointers.occurIn(source) || Pointers.occurIn(target);
    this.checker = checker;
    this.solver = solver;
    this.random = new Random(solver.seed());
    this.edges = new EdgeValues(EdgeValues.constantsOf(source, target).toList());
  }

  /**
   * Tries inputs on which the source ends within {@code maxSteps}, until about {@code work} steps
   * have run.
   */
  Optional<PairSearch.Refuted> search(long maxSteps, long work) {
    Set<List<Constant>> tried = new HashSet<>();
    for (long done = 0; done < work && !solver.deadline().hasPassed(); done += 200) {
      memory = hasMemory ? new RandomMemory(source, target, random) : null;
      if (memory != null && !memory.fits()) {
        break;
      }
      List<Constant> arguments =
          source.parameters().stream().map(parameter -> pick(parameter.type(), maxSteps)).toList();
      Callees callees = new Callees(maxSteps);
      if (!hasMemory
          && !tried.add(arguments)
          && source.instructions().stream()
              .noneMatch(instruction -> instruction.opcode() == Opcode.CALL)) {
        done += maxSteps / 64;
        continue;
      }
      long affordable = Math.min(maxSteps, Math.max(SHORT_RUN, stepsLeft() / 4));
      long start = System.nanoTime();
      ConcreteRun run = checker.runSource(arguments, callees, affordable);
      timedNanos += System.nanoTime() - start;
      timedSteps += run.steps();
      done += run.steps();
      if (run.isCutShort() || run.outcome() instanceof Outcome.Undefined) {
        continue;
      }
      finished++;
      longest = Math.max(longest, run.steps());
      Inputs inputs =
          new Inputs(arguments, callees.replies, List.of(), List.of(), List.of(), callees.memory());
      Optional<WitnessChecker.Confirmation> confirmation =
          checker.confirm(inputs, Math.max(4 * run.steps(), affordable), () -> solver);
      if (confirmation.isPresent()) {
        return Optional.of(new PairSearch.Refuted("interpreter", inputs, confirmation.get()));
      }
      done += 2 * run.steps();
    }
    return Optional.empty();
  }

  /** The interpreter has no clock, so a run is given the steps that fit at the pace seen so far. */
  private long stepsLeft() {
    double perMillisecond = 1e6 * (timedSteps + 1) / (timedNanos + 1);
    return (long) (perMillisecond * solver.deadline().millisLeft());
  }

  /** Returns what was covered. */
  String coverage() {
    return String.format(Locale.ROOT, "%,d runs of up to %,d steps", finished, longest);
  }

  private Constant pick(Type type, long maxSteps) {
    List<Lane> lanes = new ArrayList<>();
    for (Type lane : Type.laneTypes(type)) {
      if (memory != null && lane.equals(Type.POINTER)) {
        lanes.add(memory.pointer());
      } else if (memory != null && lane instanceof Type.Int && random.nextBoolean()) {
        // Most large numbers lead out of bounds.
        lanes.add(Lane.of(lane.width(), BigInteger.valueOf(random.nextInt(5))));
      } else {
        lanes.add(edges.nextLoopInput(random, lane, maxSteps / 8));
      }
    }
    return new Constant(type, lanes);
  }

  /**
   * A random oracle in which each callee mostly repeats one answer, so that a loop which tests the
   * answer runs long. After a random number of calls, a callee diverges or unwinds if it may.
   */
  private final class Callees implements Oracle {
    private final List<Reply> replies = new ArrayList<>();
    private final Map<String, Constant> usual = new HashMap<>();
    private final long maxSteps;
    private final long last;
    private final int period = 1 << random.nextInt(20);

    Callees(long maxSteps) {
      this.maxSteps = maxSteps;
      this.last = random.nextLong(maxSteps / 8 + 1);
    }

    @Override
    public BigInteger choose(BigInteger count) {
      return BigInteger.ZERO;
    }

    @Override
    public Reply call(CallEvent call) {
      Instruction instruction = call.instruction();
      if (call.isPure()) {
        return Reply.of(Constant.of(instruction.type(), 0));
      }
      Constant value =
          usual.computeIfAbsent(
              call.callee() + instruction.type(), unused -> pick(instruction.type(), maxSteps));
      Reply.Ending ending = Reply.Ending.RETURNS;
      if (replies.size() >= last || instruction.call().has(FunctionAttribute.NORETURN)) {
        ending =
            may(instruction, FunctionAttribute.WILLRETURN)
                ? Reply.Ending.DIVERGES
                : may(instruction, FunctionAttribute.NOUNWIND) ? Reply.Ending.UNWINDS : ending;
      }
      Reply reply =
          new Reply(
              ending,
              random.nextInt(period) == 0 ? pick(instruction.type(), maxSteps) : value,
              memory == null ? List.of() : memory.writes(call));
      replies.add(reply);
      return reply;
    }

    private boolean may(Instruction call, FunctionAttribute forbidding) {
      return !call.call().has(forbidding) && !source.declaration().attributes().has(forbidding);
    }

    @Override
    public Constant load(Instruction load) {
      throw new IllegalArgumentException("every block is listed");
    }

    @Override
    public List<MemoryBlock> memory() {
      return memory == null ? List.of() : memory.blocks();
    }
  }
}
