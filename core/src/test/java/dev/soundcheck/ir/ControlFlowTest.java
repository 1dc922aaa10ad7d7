package dev.soundcheck.ir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class ControlFlowTest {
  @Test
  void dominatorsAreTheBlocksWithoutWhichThereIsNoPath() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      int size = 1 + random.nextInt(12);
      IrFunction function =
          graph(
              size,
              from ->
                  random
                      .ints(size == 1 ? 0 : random.nextInt(4), 1, Math.max(2, size))
                      .boxed()
                      .toList());
      ControlFlow flow = new ControlFlow(function);
      for (Block a : function.blocks()) {
        Set<String> without = reached(function, a.label());
        for (Block b : function.blocks()) {
          assertEquals(!without.contains(b.label()), flow.dominates(a.label(), b.label()));
        }
      }
    }
  }

  @Test
  void aLongChainNeedsNoDeepStack() {
    int size = 100_000;
    ControlFlow flow =
        new ControlFlow(graph(size, from -> List.of(from + 1 < size ? from + 1 : 1)));
    assertEquals(Optional.of("99998"), flow.immediateDominator("99999"));
    assertTrue(flow.hasCycle());
    assertTrue(flow.isRetreating("99999", "1"));
    assertFalse(flow.isRetreating("1", "2"));
  }

  private static IrFunction graph(int size, IntFunction<List<Integer>> successors) {
    List<Block> blocks = new ArrayList<>();
    for (int from = 0; from < size; from++) {
      Detail labels =
          new Detail.Labels(successors.apply(from).stream().map(String::valueOf).toList());
      blocks.add(
          new Block(
              String.valueOf(from),
              List.of(Instruction.of(Opcode.SWITCH, "", Type.VOID).withDetail(labels))));
    }
    return new IrFunction(Declaration.of("f", Type.VOID, List.of()), blocks);
  }

  private static Set<String> reached(IrFunction function, String avoided) {
    Set<String> seen = new HashSet<>();
    Deque<String> work = new ArrayDeque<>(List.of(function.entry().label()));
    while (!work.isEmpty()) {
      String label = work.pop();
      if (!label.equals(avoided) && seen.add(label)) {
        work.addAll(function.block(label).successors());
      }
    }
    return seen;
  }
}
