package dev.soundcheck.rewrite.internal.edit;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Rebuilds a function's blocks. */
public final class BlockRebuilder {
  private BlockRebuilder() {}

  /** Applies {@code edit} to every instruction. */
  public static IrFunction map(IrFunction function, UnaryOperator<Instruction> edit) {
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      List<Instruction> instructions = new ArrayList<>(block.instructions());
      instructions.replaceAll(edit);
      blocks.add(new Block(block.label(), instructions));
    }
    return function.withBlocks(blocks);
  }

  /** Removes the blocks that nothing reaches, and the entries of phis for edges that are gone. */
  public static IrFunction withoutUnreachable(IrFunction function) {
    ControlFlow flow = new ControlFlow(function);
    Map<List<String>, Integer> edges = new HashMap<>();
    for (Block block : flow.reversePostOrder()) {
      block.successors().forEach(to -> edges.merge(List.of(block.label(), to), 1, Integer::sum));
    }
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      if (flow.isReachable(block.label())) {
        List<Instruction> instructions = new ArrayList<>(block.instructions());
        for (int i = 0; i < block.phis().size(); i++) {
          Set<String> seen = new HashSet<>();
          Function<String, List<String>> entries =
              from ->
                  Collections.nCopies(
                      seen.add(from) ? edges.getOrDefault(List.of(from, block.label()), 0) : 0,
                      from);
          instructions.set(i, withEntries(instructions.get(i), entries));
        }
        blocks.add(new Block(block.label(), instructions));
      }
    }
    return function.withBlocks(blocks);
  }

  /** Gives each value of a phi to the predecessors that {@code entries} puts for its old one. */
  public static Instruction withEntries(Instruction phi, Function<String, List<String>> entries) {
    List<Operand> operands = new ArrayList<>();
    List<String> labels = new ArrayList<>();
    for (int i = 0; i < phi.labels().size(); i++) {
      for (String label : entries.apply(phi.labels().get(i))) {
        operands.add(phi.operand(i));
        labels.add(label);
      }
    }
    return phi.withOperands(operands).withDetail(new Detail.Labels(labels));
  }
}
