package dev.soundcheck.counterexamples.internal.shrink;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rewrite.internal.edit.BlockRebuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Edits of a function's control flow. Each leaves the phis matching the edges that remain. */
public final class BlockEdits {
  private BlockEdits() {}

  /** Makes the block {@code label} always go to its successor {@code to}. */
  public static IrFunction jump(IrFunction function, String label, String to) {
    Instruction jump =
        Instruction.of(Opcode.BR, "", Type.VOID).withDetail(new Detail.Labels(List.of(to)));
    return withTerminator(function, label, jump);
  }

  /** Makes the block {@code label} return zero, whatever it did. */
  public static IrFunction leave(IrFunction function, String label) {
    Type type = function.declaration().returnType();
    List<Operand> result = type.equals(Type.VOID) ? List.of() : List.of(Constant.of(type, 0));
    return withTerminator(
        function, label, Instruction.of(Opcode.RET, "", Type.VOID).withOperands(result));
  }

  /** Removes the case for {@code value} from the switch that ends the block {@code label}. */
  public static IrFunction withoutCase(IrFunction function, String label, Operand value) {
    Instruction old = function.block(label).terminator();
    List<Operand> operands = new ArrayList<>(old.operands());
    List<String> labels = new ArrayList<>(old.labels());
    int index = operands.lastIndexOf(value);
    operands.remove(index);
    labels.remove(index);
    Instruction fewer = old.withOperands(operands).withDetail(new Detail.Labels(labels));
    return withTerminator(function, label, fewer.withMetadata(Metadata.NONE));
  }

  /** Joins the block {@code label} to its successor, if each is the other's only neighbour. */
  public static Optional<IrFunction> merge(IrFunction function, String label) {
    Block first = function.block(label);
    if (first.terminator().opcode() != Opcode.BR || first.successors().size() != 1) {
      return Optional.empty();
    }
    Block second = function.block(first.successors().get(0));
    if (second.label().equals(label) || predecessors(function, second.label()).size() != 1) {
      return Optional.empty();
    }
    List<Instruction> joined = new ArrayList<>(first.instructions());
    joined.remove(joined.size() - 1);
    joined.addAll(second.instructions());
    List<Block> blocks = new ArrayList<>(function.blocks());
    blocks.set(blocks.indexOf(first), new Block(label, joined));
    blocks.remove(second);
    IrFunction merged = Edits.rename(function.withBlocks(blocks), Map.of(second.label(), label));
    for (Instruction phi : second.phis()) {
      merged = Edits.replace(merged, phi.name(), phi.operand(0));
    }
    return Optional.of(merged);
  }

  /** Sends the predecessors of a block that only jumps straight to where it jumps. */
  public static Optional<IrFunction> skip(IrFunction function, String label) {
    Block block = function.block(label);
    List<String> from = predecessors(function, label);
    if (block.instructions().size() != 1
        || block.terminator().opcode() != Opcode.BR
        || block.successors().size() != 1
        || from.isEmpty()
        || from.contains(label)) {
      return Optional.empty();
    }
    String to = block.successors().get(0);
    List<Block> blocks = new ArrayList<>(function.blocks());
    blocks.remove(block);
    return Optional.of(
        Edits.map(
            function.withBlocks(blocks),
            old ->
                old.opcode() == Opcode.PHI
                    ? BlockRebuilder.withEntries(
                        old, name -> name.equals(label) ? from : List.of(name))
                    : Edits.rename(old, name -> name.equals(label) ? to : name)));
  }

  private static IrFunction withTerminator(
      IrFunction function, String label, Instruction terminator) {
    List<Instruction> instructions = new ArrayList<>(function.block(label).instructions());
    instructions.set(instructions.size() - 1, terminator);
    List<Block> blocks = new ArrayList<>(function.blocks());
    blocks.replaceAll(
        block -> block.label().equals(label) ? new Block(label, instructions) : block);
    return BlockRebuilder.withoutUnreachable(function.withBlocks(blocks));
  }

  /** Returns the block that each edge into {@code label} leaves. */
  private static List<String> predecessors(IrFunction function, String label) {
    return function.blocks().stream()
        .flatMap(
            block -> block.successors().stream().filter(label::equals).map(to -> block.label()))
        .toList();
  }
}
