package dev.soundcheck.llvm;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.MemoryIntrinsic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** Brings calls of the intrinsics on memory to the form of LLVM 22, as its AutoUpgrade does. */
final class MemoryUpgrades {
  private MemoryUpgrades() {}

  /** Changes the operands of a call, and their attributes, if they are those of an older LLVM. */
  static void upgrade(
      MemoryIntrinsic intrinsic,
      List<Operand> operands,
      List<ValueAttributes> attributes,
      FunctionParser function) {
    int dropped =
        switch (intrinsic) {
          case LIFETIME_START, LIFETIME_END -> operands.size() == 2 ? 0 : -1;
          case MASKED_LOAD, MASKED_GATHER -> moveAlignment(0, operands, attributes, function);
          case MASKED_STORE, MASKED_SCATTER -> moveAlignment(1, operands, attributes, function);
          default -> -1;
        };
    if (dropped >= 0) {
      operands.remove(dropped);
      attributes.remove(dropped);
      function.dropOperand(dropped);
    }
    while (intrinsic == MemoryIntrinsic.OBJECT_SIZE
        && (operands.size() == 2 || operands.size() == 3)) {
      operands.add(function.implied(Constant.of(Type.I1, 0)));
      attributes.add(ValueAttributes.NONE);
    }
  }

  /**
   * Makes an attribute of the alignment that follows the pointer, and returns its position or -1.
   */
  private static int moveAlignment(
      int pointer,
      List<Operand> operands,
      List<ValueAttributes> attributes,
      FunctionParser function) {
    if (operands.size() != 4
        || !(operands.get(pointer + 1) instanceof Constant constant)
        || !constant.type().equals(new Type.Int(32))
        || !(constant.lanes().get(0) instanceof Lane.Bits bits)
        || bits.unsigned().bitCount() > 1) {
      return -1;
    }
    long alignment = bits.unsigned().longValue();
    if (alignment == 0) {
      // A gather or a scatter could leave the alignment to the type of its elements.
      Type element = Type.scalarOf(operands.get(pointer == 0 ? 3 : 0).type());
      Optional<DataLayout> layout = function.module.outline.dataLayout();
      if (layout.isEmpty() || !element.isModelled()) {
        return -1;
      }
      alignment = layout.get().alignment(element);
    }
    attributes.set(pointer, aligned(attributes.get(pointer), alignment));
    return pointer + 1;
  }

  /** Returns attributes with another {@code align}. */
  static ValueAttributes aligned(ValueAttributes old, long alignment) {
    return replacing(old, "align ", alignment + "");
  }

  /** Returns attributes with another {@code dereferenceable_or_null}. */
  static ValueAttributes sized(ValueAttributes old, long size) {
    return replacing(old, "dereferenceable_or_null(", size + ")");
  }

  private static ValueAttributes replacing(ValueAttributes old, String keyword, String rest) {
    Set<String> others = new TreeSet<>(old.others());
    others.removeIf(word -> word.startsWith(keyword));
    others.add(keyword + rest);
    return new ValueAttributes(
        old.noundef(),
        old.ranges(),
        old.returned(),
        List.copyOf(others),
        old.nofpclass(),
        old.pointee());
  }

  /**
   * Makes each lifetime marker name its alloca, where typed pointers made it name a cast of that.
   */
  static IrFunction withMarkersOnAllocas(IrFunction function) {
    Map<Operand, Operand> casts = new HashMap<>();
    for (Instruction instruction : function.instructions()) {
      boolean cast =
          instruction.opcode() == Opcode.BITCAST
              || (instruction.opcode() == Opcode.GEP
                  && instruction.operands().stream()
                      .skip(1)
                      .allMatch(index -> index.equals(ConstantParser.zero(index.type()))));
      if (cast && instruction.operand(0).type().equals(Type.POINTER)) {
        casts.put(
            instruction.result(),
            casts.getOrDefault(instruction.operand(0), instruction.operand(0)));
      }
    }
    UnaryOperator<Instruction> stripped =
        instruction ->
            MemoryLimits.isLifetimeMarker(instruction)
                ? instruction.withOperands(
                    List.of(casts.getOrDefault(instruction.operand(0), instruction.operand(0))))
                : instruction;
    return casts.isEmpty()
        ? function
        : function.withBlocks(
            function.blocks().stream()
                .map(
                    block ->
                        new Block(
                            block.label(), block.instructions().stream().map(stripped).toList()))
                .toList());
  }
}
