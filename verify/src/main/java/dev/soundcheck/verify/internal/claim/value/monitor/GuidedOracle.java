package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Oracle;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Interval;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.EdgeValues;
import dev.soundcheck.verify.internal.claim.value.scope.ForwardProgress;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/**
 * An oracle that replays the answers of a {@link Lead} where it has some, and otherwise answers at
 * random.
 */
final class GuidedOracle implements Oracle {
  private static final int SHORT_TRIP_COUNT = 12;

  private final Scope scope;
  private final GuidedMemory memory;
  private final EdgeValues values;
  private final SplittableRandom random;
  private final Map<String, List<Constant>> script;
  private final Map<String, Integer> asked = new HashMap<>();
  private final Map<String, Bias> biases = new HashMap<>();
  private final Deque<BigInteger> frozen = new ArrayDeque<>();
  private boolean scripted = true;

  /**
   * A call or load gives its usual answer except about once in {@code period} times, so that a loop
   * which tests the answer runs long but ends.
   */
  private record Bias(Constant usual, int period) {}

  GuidedOracle(
      Scope scope,
      EdgeValues values,
      SplittableRandom random,
      Map<String, List<Constant>> script,
      GuidedMemory memory) {
    this.memory = memory;
    this.scope = scope;
    this.values = values;
    this.random = random;
    this.script = script;
  }

  /** Returns how a call may end the execution without undefined behaviour, if it may. */
  static Optional<Reply.Ending> stopping(Scope scope, Instruction instruction) {
    if (instruction.call().has(FunctionAttribute.SPECULATABLE)) {
      return Optional.empty();
    }
    Predicate<FunctionAttribute> promised =
        attribute -> instruction.call().has(attribute) || ForwardProgress.has(scope, attribute);
    if (!promised.test(FunctionAttribute.WILLRETURN) && mayDiverge(scope, instruction)) {
      return Optional.of(Reply.Ending.DIVERGES);
    }
    return promised.test(FunctionAttribute.NOUNWIND)
        ? Optional.empty()
        : Optional.of(Reply.Ending.UNWINDS);
  }

  /** A callee without side effects that runs for ever makes no progress. */
  static boolean mayDiverge(Scope scope, Instruction call) {
    return Permissions.mayInteract(scope.function(), call)
        || !(call.call().has(FunctionAttribute.MUSTPROGRESS) || ForwardProgress.mayBeOwed(scope));
  }

  /**
   * Switches to random answers after the lead's, as repeating its last answer might never end the
   * execution.
   */
  void stopRepeating() {
    scripted = false;
  }

  /** Prepares the choices for a freeze of {@code operand} that is about to run. */
  void freezing(Instruction freeze, Optional<Constant> operand) {
    frozen.clear();
    List<Lane> lanes = answer(freeze).lanes();
    for (int i = 0; i < lanes.size(); i++) {
      boolean open = operand.isEmpty() || !(operand.get().lanes().get(i) instanceof Lane.Bits);
      if (open && lanes.get(i) instanceof Lane.Bits bits) {
        frozen.add(bits.unsigned());
      }
    }
  }

  @Override
  public BigInteger choose(BigInteger count) {
    if (!frozen.isEmpty()) {
      return frozen.remove().mod(count);
    }
    Type lane = new Type.Int(Math.max(1, count.subtract(BigInteger.ONE).bitLength()));
    return EdgeValues.PLAIN.next(random, lane).unsigned().mod(count);
  }

  @Override
  public Reply call(CallEvent call) {
    Instruction instruction = call.instruction();
    Reply.Ending ending =
        instruction.call().has(FunctionAttribute.NORETURN)
            ? stopping(scope, instruction).orElse(Reply.Ending.RETURNS)
            : Reply.Ending.RETURNS;
    return new Reply(
        ending,
        instruction.hasResult()
            ? memory.placeResult(instruction, answer(instruction))
            : Constant.VOID,
        memory.writesOf(call));
  }

  /**
   * Notes a load or a store that is about to run. A load decides the bytes that nothing has yet.
   */
  void accessing(Instruction access, Lane.Bits pointer) {
    memory.accessed(pointer);
    if (access.opcode() == Opcode.LOAD && !memory.isUnlisted()) {
      memory.offer(pointer, answer(access));
    }
  }

  @Override
  public List<MemoryBlock> memory() {
    return memory.blocks();
  }

  @Override
  public MemoryByte fill(MemoryBlock block, long offset) {
    return memory.at(block.id(), offset);
  }

  @Override
  public Constant load(Instruction load) {
    return answer(load);
  }

  private Constant answer(Instruction instruction) {
    List<Constant> known = script.getOrDefault(instruction.name(), List.of());
    if (!known.isEmpty()) {
      int index = asked.merge(instruction.name(), 1, Integer::sum) - 1;
      if (index < known.size() || scripted) {
        return known.get(Math.min(index, known.size() - 1));
      }
    }
    Bias bias =
        biases.computeIfAbsent(
            instruction.name(),
            name -> new Bias(draw(instruction), 1 << (random.nextInt(5) * random.nextInt(5))));
    return !scripted || random.nextInt(bias.period) == 0 ? draw(instruction) : bias.usual;
  }

  private Constant draw(Instruction instruction) {
    return draw(values, random, instruction.type(), instruction.resultAttributes());
  }

  /** Draws a value. A lane outside all the ranges of {@code attributes} moves to an end of one. */
  static Constant draw(
      EdgeValues values, SplittableRandom random, Type type, List<ValueAttributes> attributes) {
    List<Interval> ranges = attributes.stream().flatMap(each -> each.ranges().stream()).toList();
    List<Lane> lanes = new ArrayList<>();
    for (Type scalar : Type.laneTypes(type)) {
      Lane.Bits lane =
          scalar.equals(Type.POINTER)
              ? GuidedMemory.anyPointer(values, random)
              : values.nextLoopInput(random, scalar, SHORT_TRIP_COUNT);
      if (ranges.isEmpty() || ranges.stream().anyMatch(range -> range.contains(lane.unsigned()))) {
        lanes.add(lane);
      } else {
        Interval range = ranges.get(random.nextInt(ranges.size()));
        BigInteger last = range.upper().subtract(BigInteger.ONE);
        lanes.add(Lane.of(scalar.width(), random.nextBoolean() ? range.lower() : last));
      }
    }
    return new Constant(type, lanes);
  }
}
