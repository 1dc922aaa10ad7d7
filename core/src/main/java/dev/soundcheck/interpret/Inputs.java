package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Type;
import java.math.BigInteger;
import java.util.List;

/**
 * Everything that decides an execution. Past the end of a list, or where an entry has another type
 * than is asked for, the answer is zero.
 *
 * @param arguments one for each parameter; {@link Constant#VOID} for one that is not modelled
 * @param replies what each call with side effects does, in order
 * @param pureReplies what calls without side effects do. An entry that gives null for an allocator
 *     and the factors of a size makes those allocations fail.
 * @param loads what each load yields, in order, of those from a block that is not in {@code memory}
 * @param choices the answer to each {@link Oracle#choose}, in order, taken modulo its count
 * @param memory the blocks that the caller supplies, globals among them
 */
public record Inputs(
    List<Constant> arguments,
    List<Reply> replies,
    List<PureReply> pureReplies,
    List<Constant> loads,
    List<BigInteger> choices,
    List<MemoryBlock> memory) {

  /**
   * What a callee without side effects does when it is called in one way.
   *
   * @param callee its name, without {@code @}
   * @param epoch as in {@link CallEvent}
   * @param arguments as {@link CallEvent#values()} gives them, but with {@link Reply#argument} at
   *     its own position for a pointer into one of the function's blocks
   * @param reply what it then does
   * @param given the bytes that it must also find in memory. The first entry that fits applies.
   */
  public record PureReply(
      String callee, int epoch, List<Constant> arguments, Reply reply, List<Reply.Write> given) {
    /** Copies the lists. */
    public PureReply {
      arguments = List.copyOf(arguments);
      given = List.copyOf(given);
    }

    /** Makes an entry that applies whatever memory holds. */
    public PureReply(String callee, int epoch, List<Constant> arguments, Reply reply) {
      this(callee, epoch, arguments, reply, List.of());
    }
  }

  /** Copies the lists. */
  public Inputs {
    arguments = List.copyOf(arguments);
    replies = List.copyOf(replies);
    pureReplies = List.copyOf(pureReplies);
    loads = List.copyOf(loads);
    choices = List.copyOf(choices);
    memory = List.copyOf(memory);
  }

  /** Makes inputs that supply no memory. */
  public Inputs(
      List<Constant> arguments,
      List<Reply> replies,
      List<PureReply> pureReplies,
      List<Constant> loads,
      List<BigInteger> choices) {
    this(arguments, replies, pureReplies, loads, choices, List.of());
  }

  /** Returns inputs that give the arguments and answer all else with zero. */
  public static Inputs of(List<Constant> arguments) {
    return new Inputs(arguments, List.of(), List.of(), List.of(), List.of());
  }

  /** Returns these inputs with other arguments. */
  public Inputs withArguments(List<Constant> others) {
    return new Inputs(others, replies, pureReplies, loads, choices, memory);
  }

  /** Returns these inputs with other choices. */
  public Inputs withChoices(List<BigInteger> others) {
    return new Inputs(arguments, replies, pureReplies, loads, others, memory);
  }

  /** Returns these inputs with other blocks. */
  public Inputs withMemory(List<MemoryBlock> others) {
    return new Inputs(arguments, replies, pureReplies, loads, choices, others);
  }

  /** Returns an oracle that gives these answers, for one execution. */
  public Oracle oracle() {
    return new Oracle() {
      private int chosen;
      private int loaded;

      @Override
      public BigInteger choose(BigInteger count) {
        return chosen < choices.size() ? choices.get(chosen++).mod(count) : BigInteger.ZERO;
      }

      @Override
      public Reply call(CallEvent call) {
        Reply reply = replyTo(call);
        return new Reply(
            reply.ending(), typed(reply.value(), call.instruction().type()), reply.writes());
      }

      @Override
      public boolean fails(Instruction allocation, List<Constant> size) {
        return pureReplies.contains(
            new PureReply(
                allocation.call().callee().name(),
                0,
                size,
                Reply.of(Constant.of(Type.POINTER, 0))));
      }

      @Override
      public List<MemoryBlock> memory() {
        return memory;
      }

      @Override
      public Constant load(Instruction load) {
        return typed(loaded < loads.size() ? loads.get(loaded++) : Constant.VOID, load.type());
      }
    };
  }

  private Reply replyTo(CallEvent call) {
    if (!call.isPure()) {
      return call.epoch() < replies.size() ? replies.get(call.epoch()) : Reply.of(Constant.VOID);
    }
    for (PureReply entry : pureReplies) {
      if (entry.callee().equals(call.callee())
          && entry.epoch() == call.epoch()
          && entry.arguments().equals(call.portableValues())
          && entry.given().stream().allMatch(call::sees)) {
        return entry.reply();
      }
    }
    return Reply.of(Constant.VOID);
  }

  private static Constant typed(Constant value, Type type) {
    return value.type().equals(type) ? value : Constant.of(type, 0);
  }
}
