package dev.soundcheck.verify.internal.claim.refinement.attributes;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.PointerAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The mark {@code tail} promises that a callee leaves its caller's stack alone. */
public final class TailMarks {
  private static final String KEY = "(tail)";

  private final IrFunction function;
  private final Set<Operand> onStack = new HashSet<>();
  private final Set<Instruction> escapes = Collections.newSetFromMap(new IdentityHashMap<>());

  private TailMarks(DefUse values) {
    this.function = values.function();
    Stream.concat(
            function.instructions().stream()
                .filter(each -> each.opcode() == Opcode.ALLOCA)
                .map(Instruction::result),
            function.parameters().stream()
                .filter(each -> PointerAttributes.of(each).has("byval"))
                .map(Parameter::register))
        .map(block -> new PointerUses(values, block))
        .forEach(
            uses -> {
              onStack.addAll(uses.derived());
              escapes.addAll(uses.escapes());
            });
  }

  public static boolean isOn(Instruction instruction) {
    return instruction.opcode() == Opcode.CALL && new CallAccess(instruction).isTail();
  }

  /** Returns an instruction without its mark. */
  public static Instruction removeFrom(Instruction instruction) {
    if (!isOn(instruction)) {
      return instruction;
    }
    Detail.Call call = instruction.call();
    Map<String, String> carried = new HashMap<>(call.attributes().carried());
    carried.remove(KEY);
    FunctionAttributes attributes =
        new FunctionAttributes(call.attributes().modelled(), call.attributes().promises(), carried);
    return instruction.withDetail(
        new Detail.Call(call.callee(), call.result(), call.arguments(), attributes));
  }

  /**
   * Returns a function without the marks that cannot be broken: the callee is given no pointer to
   * the stack, and either none can have escaped by then, or the callee accesses no memory.
   */
  static IrFunction withoutEvident(DefUse values) {
    return new TailMarks(values).withoutEvident();
  }

  private IrFunction withoutEvident() {
    Set<String> exposed = blocksAfterEscape();
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      boolean hasEscaped = exposed.contains(block.label());
      List<Instruction> instructions = new ArrayList<>();
      for (Instruction instruction : block.instructions()) {
        boolean isEvident =
            isOn(instruction)
                && instruction.operands().stream().noneMatch(onStack::contains)
                && (!hasEscaped || instruction.call().memory().equals(MemoryEffects.NONE));
        instructions.add(isEvident ? removeFrom(instruction) : instruction);
        hasEscaped |= escapes.contains(instruction);
      }
      blocks.add(new Block(block.label(), instructions));
    }
    return function.withBlocks(blocks);
  }

  private Set<String> blocksAfterEscape() {
    Deque<String> pending = new ArrayDeque<>();
    function.blocks().stream()
        .filter(block -> block.instructions().stream().anyMatch(escapes::contains))
        .forEach(block -> pending.addAll(block.successors()));
    Set<String> reached = new HashSet<>();
    while (!pending.isEmpty()) {
      String label = pending.remove();
      if (reached.add(label)) {
        pending.addAll(function.block(label).successors());
      }
    }
    return reached;
  }
}
