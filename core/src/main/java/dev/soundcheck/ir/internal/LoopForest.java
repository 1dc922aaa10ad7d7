package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.IrFunction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The natural loops of a function and how they nest. Back edges to one header make one loop. A
 * cycle with several entries is no loop, and an unreachable block is in none.
 *
 * <p>Loops are found from the inside out, and each is then collapsed into its header with a
 * union-find, as in Tarjan's test for reducibility. That takes almost linear time and no recursion.
 */
public final class LoopForest {
  private static final int NONE = -1;

  private final IrFunction function;
  private final ControlFlow flow;
  private final Map<String, Integer> ranks = new HashMap<>();
  private final List<Loop> loops = new ArrayList<>();
  private final @Nullable Loop[] innermost;
  private final int[] positions;
  private final List<String> order;
  private boolean reducible = true;

  /** Analyses {@code function}, every one of whose branches must name a block. */
  public LoopForest(IrFunction function) {
    this.function = function;
    this.flow = new ControlFlow(function);
    List<Block> blocks = flow.reversePostOrder();
    int count = blocks.size();
    for (int v = 0; v < count; v++) {
      ranks.put(blocks.get(v).label(), v);
    }
    List<List<String>> latches = blocks.stream().map(b -> findLatches(b.label())).toList();
    int[] enclosing = enclosingHeaders(latches);
    int[] size = new int[count];
    for (int v = count - 1; v >= 0; v--) {
      size[v]++;
      if (enclosing[v] != NONE) {
        size[enclosing[v]] += size[v];
      }
    }
    innermost = new Loop[count];
    positions = new int[count];
    String[] labels = new String[count];
    int[] next = new int[count + 1];
    for (int v = 0; v < count; v++) {
      int around = enclosing[v] == NONE ? count : enclosing[v];
      positions[v] = next[around];
      next[around] += size[v];
      next[v] = positions[v] + 1;
      String label = blocks.get(v).label();
      labels[positions[v]] = label;
      Loop loop = enclosing[v] == NONE ? null : innermost[enclosing[v]];
      if (!latches.get(v).isEmpty()) {
        loop = new Loop(this, label, latches.get(v), loop, positions[v], size[v]);
        loops.add(loop);
      }
      innermost[v] = loop;
    }
    order = List.of(labels);
  }

  /** Returns the graph and the dominators that the loops were found in. */
  public ControlFlow controlFlow() {
    return flow;
  }

  /** Returns every loop, each before those inside it. */
  public List<Loop> loops() {
    return Collections.unmodifiableList(loops);
  }

  /** Returns the innermost loop that holds the block {@code label}, if any does. */
  public Optional<Loop> loopOf(String label) {
    Integer rank = ranks.get(label);
    return rank == null ? Optional.empty() : Optional.ofNullable(innermost[rank]);
  }

  /** Returns the loop whose header is {@code label}, if it is a header. */
  public Optional<Loop> headedBy(String label) {
    return loopOf(label).filter(loop -> loop.header().equals(label));
  }

  /** Returns how many loops hold the block {@code label}. */
  public int depth(String label) {
    return loopOf(label).map(Loop::depth).orElse(0);
  }

  /** Returns whether every reachable cycle takes a back edge of some loop. */
  public boolean isReducible() {
    return reducible;
  }

  public IrFunction function() {
    return function;
  }

  /** Returns the reachable blocks, each loop's together, and each block after its dominators. */
  List<String> order() {
    return order;
  }

  /** Returns the place of {@code label} in {@link #order}, or -1 if it is unreachable. */
  int position(String label) {
    Integer rank = ranks.get(label);
    return rank == null ? NONE : positions[rank];
  }

  private List<String> findLatches(String label) {
    List<String> latches = new ArrayList<>();
    for (String from : flow.predecessors(label)) {
      if (flow.isRetreating(from, label)) {
        if (flow.dominates(label, from)) {
          latches.add(from);
        } else {
          reducible = false;
        }
      }
    }
    return latches;
  }

  /** Returns, for each block, the header of the innermost loop that holds it and is not its own. */
  private int[] enclosingHeaders(List<List<String>> latches) {
    int[] enclosing = new int[latches.size()];
    Arrays.fill(enclosing, NONE);
    int[] collapsed = new int[latches.size()];
    Arrays.setAll(collapsed, v -> v);
    // An outer header dominates an inner one, so it has the lower rank and is met later.
    for (int header = latches.size() - 1; header >= 0; header--) {
      Deque<String> work = new ArrayDeque<>(latches.get(header));
      while (!work.isEmpty()) {
        Integer rank = ranks.get(work.pop());
        int v = rank == null ? header : find(collapsed, rank);
        if (v != header) {
          enclosing[v] = header;
          collapsed[v] = header;
          work.addAll(flow.predecessors(flow.reversePostOrder().get(v).label()));
        }
      }
    }
    return enclosing;
  }

  private static int find(int[] collapsed, int start) {
    int v = start;
    while (collapsed[v] != v) {
      collapsed[v] = collapsed[collapsed[v]];
      v = collapsed[v];
    }
    return v;
  }
}
