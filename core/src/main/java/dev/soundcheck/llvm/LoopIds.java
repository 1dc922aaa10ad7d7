package dev.soundcheck.llvm;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.ir.internal.LoopForest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the loops whose latches have different {@code !llvm.loop} nodes. LLVM ignores those nodes,
 * though a pass that merges the latches keeps one, so it is uncertain whether progress is owed.
 */
final class LoopIds {
  /** The key in {@link Metadata#carried()} of a latch that may or may not owe progress. */
  static final String KIND = "llvm.loop";

  static final String UNCERTAIN = "uncertain";

  private LoopIds() {}

  /**
   * Returns the function with the latches of such loops marked as uncertain.
   *
   * @param nodes for each block that says {@code llvm.loop.mustprogress}, the node's identity
   */
  static IrFunction reconcile(IrFunction function, Map<String, Integer> nodes) {
    if (nodes.size() < 2) {
      return function;
    }
    Set<String> uncertain = new HashSet<>();
    for (Loop loop : new LoopForest(function).loops()) {
      List<String> marked = loop.latches().stream().filter(nodes::containsKey).toList();
      if (marked.stream().map(nodes::get).distinct().count() > 1) {
        uncertain.addAll(marked);
      }
    }
    if (uncertain.isEmpty()) {
      return function;
    }
    return function.withBlocks(
        function.blocks().stream()
            .map(block -> uncertain.contains(block.label()) ? asUncertain(block) : block)
            .toList());
  }

  private static Block asUncertain(Block latch) {
    Metadata old = latch.terminator().metadata();
    Metadata marked =
        new Metadata(old.result(), old.branchWeights(), false, Map.of(KIND, UNCERTAIN));
    List<Instruction> instructions = new ArrayList<>(latch.instructions());
    instructions.set(instructions.size() - 1, latch.terminator().withMetadata(marked));
    return new Block(latch.label(), instructions);
  }
}
