package dev.soundcheck.llvm;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.MemoryIntrinsic;
import dev.soundcheck.ir.internal.Tokens;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Finds the uses of {@link Tokens} that are not modelled. */
final class TokenLimits {
  private final IrFunction function;
  private final Map<Operand, Instruction> definitions = new HashMap<>();

  private TokenLimits(IrFunction function) {
    this.function = function;
    function.instructions().stream()
        .filter(Instruction::hasResult)
        .forEach(i -> definitions.put(i.result(), i));
  }

  /** Tells {@code remarks} of each. */
  static void check(IrFunction function, Consumer<Unmodelled> remarks) {
    List<Instruction> calls = function.instructions();
    calls.removeIf(call -> !makesToken(call) && !Tokens.takesToken(call));
    if (!calls.isEmpty()) {
      TokenLimits limits = new TokenLimits(function);
      calls.forEach(
          call ->
              (makesToken(call) ? limits.ofMaker(call) : limits.ofTaker(call)).ifPresent(remarks));
    }
  }

  private static boolean makesToken(Instruction call) {
    return MemoryIntrinsic.INVARIANT_START.isCalledBy(call)
        || MemoryIntrinsic.STACK_SAVE.isCalledBy(call);
  }

  private Optional<Unmodelled> ofMaker(Instruction maker) {
    String name = Names.global(maker.call().callee().name());
    if (!maker.call().result().equals(ValueAttributes.NONE)) {
      return gap("an attribute on the result of " + name, maker);
    }
    if (!Tokens.escapes(function, maker)) {
      return Optional.empty();
    }
    // LLVM itself makes the token poison when it deletes the alloca.
    Instruction object = maker.operands().isEmpty() ? null : definitions.get(maker.operand(1));
    boolean ofAlloca = object != null && object.opcode() == Opcode.ALLOCA;
    return Optional.of(
        new Unmodelled("a use of the result of " + name + " as a value", maker.line(), ofAlloca));
  }

  private Optional<Unmodelled> ofTaker(Instruction taker) {
    String name = Names.global(taker.call().callee().name());
    Instruction maker = definitions.get(taker.operand(0));
    boolean restores = MemoryIntrinsic.STACK_RESTORE.isCalledBy(taker);
    if (maker == null
        || !(restores ? MemoryIntrinsic.STACK_SAVE : MemoryIntrinsic.INVARIANT_START)
            .isCalledBy(maker)
        || !taker.call().arguments().get(0).equals(ValueAttributes.NONE)) {
      return gap(name + " with this token", taker);
    }
    return restores && pops(maker, taker)
        ? gap(name + " after an alloca", taker)
        : Optional.empty();
  }

  /** Returns whether some alloca may run after {@code save} and before {@code restore}. */
  private boolean pops(Instruction save, Instruction restore) {
    return after(save, save).stream()
        .anyMatch(
            between -> between.opcode() == Opcode.ALLOCA && after(between, save).contains(restore));
  }

  /** Returns the instructions that may run after {@code first} and before the next {@code stop}. */
  private Set<Instruction> after(Instruction first, Instruction stop) {
    Set<Instruction> reached = new HashSet<>();
    Set<String> entered = new HashSet<>();
    Deque<Block> pending = new ArrayDeque<>();
    for (Block block : function.blocks()) {
      List<Instruction> all = block.instructions();
      if (all.contains(first)) {
        pending.add(new Block(block.label(), all.subList(all.indexOf(first) + 1, all.size())));
      }
    }
    while (!pending.isEmpty()) {
      Block block = pending.remove();
      block.instructions().stream().takeWhile(i -> !i.equals(stop)).forEach(reached::add);
      if (!block.instructions().contains(stop)) {
        block.successors().stream().filter(entered::add).map(function::block).forEach(pending::add);
      }
    }
    return reached;
  }

  private static Optional<Unmodelled> gap(String construct, Instruction where) {
    return Optional.of(new Unmodelled(construct, where.line()));
  }
}
