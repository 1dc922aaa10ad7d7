package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Oracle;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.VolatileAccess;
import dev.soundcheck.verify.internal.claim.refinement.calls.KnownFunctions;
import dev.soundcheck.verify.internal.claim.value.scope.RelaxedFloats;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Records the answers of another oracle for replay, and tracks whether a real execution could give
 * them.
 */
final class RecordingOracle implements Oracle {
  private final IrFunction function;
  private final Oracle source;
  private final UnlistedMemory memory;
  private final ReadConsistency reads;
  private final List<Constant> arguments;
  private final List<Reply> replies = new ArrayList<>();
  private final Map<PureCall, Reply> pureReplies = new LinkedHashMap<>();
  private final List<Constant> loads = new ArrayList<>();
  private final List<BigInteger> choices = new ArrayList<>();
  private Reply.Ending lastEnding = Reply.Ending.RETURNS;
  private @Nullable PureCall lastNewPureCall;
  private final boolean initializes;
  private boolean repeated;
  private boolean realisable;
  private long nondeterministic;

  private record PureCall(String callee, int epoch, List<Constant> arguments) {}

  /** The length of each record at some moment. */
  record Mark(int replies, int pureReplies, int loads, int choices) {}

  RecordingOracle(
      IrFunction function, Oracle source, UnlistedMemory memory, List<Constant> arguments) {
    this.function = function;
    this.source = source;
    this.memory = memory;
    this.reads = new ReadConsistency(function);
    this.arguments = arguments;
    this.initializes =
        function.parameters().stream()
            .anyMatch(parameter -> PointerAttributes.of(parameter).has("initializes"));
    // The interpreter runs a mistyped call like any other, though it may be undefined.
    this.realisable = function.doubts().isEmpty();
  }

  @Override
  public BigInteger choose(BigInteger count) {
    nondeterministic++;
    BigInteger choice = source.choose(count);
    choices.add(choice);
    return choice;
  }

  @Override
  public Reply call(CallEvent call) {
    nondeterministic += call.instruction().hasResult() ? 1 : 0;
    Optional<Reply> expected = reads.expected(call);
    repeated = expected.isPresent();
    Reply reply;
    if (call.isPure()) {
      PureCall key = new PureCall(call.callee(), call.epoch(), call.portableValues());
      lastNewPureCall = pureReplies.containsKey(key) ? null : key;
      reply = pureReplies.computeIfAbsent(key, unused -> expected.orElse(source.call(call)));
    } else {
      reply = expected.orElse(source.call(call));
      replies.add(reply);
    }
    reads.answered(call, reply);
    lastEnding = reply.ending();
    return reply;
  }

  @Override
  public Constant load(Instruction load) {
    nondeterministic++;
    Constant value = memory.load(load, source.load(load));

    loads.add(value);
    return value;
  }

  @Override
  public List<MemoryBlock> memory() {
    return source.memory();
  }

  @Override
  public MemoryByte fill(MemoryBlock block, long offset) {
    return source.fill(block, offset);
  }

  /**
   * Notes an instruction that is about to run. The interpreter does not check {@code initializes},
   * so a witness reads nothing in a function that has it, and calls nothing that promises it.
   */
  void running(Instruction instruction) {
    boolean isCall = instruction.opcode() == Opcode.CALL;
    if (!isCall && !(instruction.detail() instanceof Detail.Access)) {
      return;
    }
    boolean isVolatile = VolatileAccess.is(instruction);
    realisable = realisable && !KnownFunctions.mayMatter(instruction, function);
    boolean modelled = MemoryCall.of(instruction).isPresent();
    realisable &= !isVolatile || Permissions.mayBeVolatile(function);
    realisable &= !initializes || !(isVolatile || modelled || instruction.opcode() == Opcode.LOAD);
    for (int i = 0; isCall && i < instruction.operands().size(); i++) {
      realisable &= !PointerAttributes.of(instruction.operandAttributes(i)).has("initializes");
    }
    if (modelled || instruction.opcode() == Opcode.STORE) {
      reads.stored();
    }
  }

  /** Notes that the execution rests on something that its inputs do not decide. */
  void guessed() {
    realisable = false;
  }

  /** Returns how often a use of undef or a freeze has chosen a value. */
  int choicesMade() {
    return choices.size();
  }

  /** Notes a float operation whose result an optimiser may change. */
  void relaxed(Instruction instruction) {
    nondeterministic++;
    realisable &= !RelaxedFloats.isInDoubt(function, instruction);
  }

  /** Returns whether the execution so far can surely happen, and be free of undefined behaviour. */
  boolean isRealisable() {
    return realisable && memory.isPossible();
  }

  /** Returns how many answers could have been others, apart from whether a call returns. */
  long nondeterministicAnswers() {
    return nondeterministic;
  }

  Reply.Ending lastEnding() {
    return lastEnding;
  }

  /**
   * Returns whether the last call could have ended in another way. A pure call must repeat the
   * reply to an earlier equal call.
   */
  boolean wasFree(Instruction call) {
    return !repeated && (!call.call().isPure() || lastNewPureCall != null);
  }

  Mark mark() {
    return new Mark(replies.size(), pureReplies.size(), loads.size(), choices.size());
  }

  /** Returns the inputs up to {@code mark}. */
  Inputs inputs(Mark mark) {
    return inputs(mark, replies.subList(0, mark.replies), pure(mark));
  }

  /** Returns the inputs up to {@code mark}, with the last call changed to end by {@code ending}. */
  Inputs stopped(Mark mark, Instruction call, Reply.Ending ending) {
    List<Reply> impure = new ArrayList<>(replies.subList(0, mark.replies));
    List<Inputs.PureReply> pure = pure(mark);
    Reply stop = new Reply(ending, Constant.VOID);
    if (call.call().isPure()) {
      Inputs.PureReply last = pure.remove(pure.size() - 1);
      pure.add(new Inputs.PureReply(last.callee(), last.epoch(), last.arguments(), stop));
    } else {
      impure.set(impure.size() - 1, stop);
    }
    return inputs(mark, impure, pure);
  }

  private Inputs inputs(Mark mark, List<Reply> impure, List<Inputs.PureReply> pure) {
    return new Inputs(
        arguments,
        impure,
        pure,
        loads.subList(0, mark.loads),
        choices.subList(0, mark.choices),
        source.memory());
  }

  private List<Inputs.PureReply> pure(Mark mark) {
    return pureReplies.entrySet().stream()
        .limit(mark.pureReplies)
        .map(
            entry ->
                new Inputs.PureReply(
                    entry.getKey().callee,
                    entry.getKey().epoch,
                    entry.getKey().arguments,
                    entry.getValue()))
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
