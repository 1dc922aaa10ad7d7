package dev.soundcheck.rewrite.internal.edit;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.LoopForest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The dominator tree with each block's loop depth, searched in logarithmic time.
 *
 * <p>Each block has one pointer to a far ancestor, laid out as in Myers's random-access stack, and
 * knows the best block that this pointer skips.
 */
public final class DominatorTree {
  private final ControlFlow flow;
  private final List<Block> blocks;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final int[] parent;
  private final int[] level;
  private final int[] loopDepth;
  private final int[] jump;
  private final int[] bestSkipped;

  DominatorTree(IrFunction function) {
    LoopForest loops = new LoopForest(function);
    flow = loops.controlFlow();
    blocks = flow.reversePostOrder();
    parent = new int[blocks.size()];
    level = new int[blocks.size()];
    loopDepth = new int[blocks.size()];
    jump = new int[blocks.size()];
    bestSkipped = new int[blocks.size()];
    for (int v = 0; v < blocks.size(); v++) {
      Block block = blocks.get(v);
      numbers.put(block.label(), v);
      loopDepth[v] = takesInstructions(block) ? loops.depth(block.label()) : Integer.MAX_VALUE;
      if (v > 0) {
        int p = number(flow.immediateDominator(block.label()).orElseThrow());
        parent[v] = p;
        level[v] = level[p] + 1;
        boolean merges =
            p > 0 && level[p] - level[jump[p]] == level[jump[p]] - level[jump[jump[p]]];
        jump[v] = merges ? jump[jump[p]] : p;
        bestSkipped[v] = merges ? better(better(v, bestSkipped[p]), bestSkipped[jump[p]]) : v;
      }
    }
  }

  /** Returns whether anything may come before the block's terminator but phis. */
  public static boolean takesInstructions(Block block) {
    return !(block.terminator().detail() instanceof Detail.Verbatim verbatim
        && verbatim.construct().equals("catchswitch"));
  }

  public ControlFlow flow() {
    return flow;
  }

  /** Returns the nearest block that dominates both reachable blocks. */
  public String commonDominator(String a, String b) {
    int v = number(a);
    while (!flow.dominates(label(v), b)) {
      v = flow.dominates(label(jump[v]), b) ? parent[v] : jump[v];
    }
    return label(v);
  }

  /**
   * Returns the last block of least loop depth on the tree's path from {@code top} down to {@code
   * bottom}.
   *
   * @param withTop whether {@code top} itself counts; {@code bottom} always does
   */
  public String shallowest(String top, boolean withTop, String bottom) {
    int least = level[number(top)] + (withTop ? 0 : 1);
    int v = number(bottom);
    int best = v;
    while (level[v] > least) {
      boolean far = level[jump[v]] >= least;
      best = better(best, far ? bestSkipped[v] : v);
      v = far ? jump[v] : parent[v];
    }
    return label(better(best, v));
  }

  private int better(int later, int earlier) {
    return loopDepth[earlier] < loopDepth[later] ? earlier : later;
  }

  private int number(String label) {
    return Objects.requireNonNull(numbers.get(label));
  }

  private String label(int number) {
    return blocks.get(number).label();
  }
}
