package dev.soundcheck.ir.internal;

import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A natural loop: a header, and the blocks that reach one of its latches without passing it. The
 * header dominates them all, so it is the only way in. Loops are compared by identity.
 */
public final class Loop {
  /** A branch from one block to another. */
  public record Edge(String from, String to) {}

  private final LoopForest forest;
  private final String header;
  private final List<String> latches;
  private final @Nullable Loop parent;
  private final int depth;
  private final int start;
  private final int size;

  /** The loop's blocks are {@code size} of the forest's, from {@code start}. */
  Loop(
      LoopForest forest,
      String header,
      List<String> latches,
      @Nullable Loop parent,
      int start,
      int size) {
    this.forest = forest;
    this.header = header;
    this.latches = List.copyOf(latches);
    this.parent = parent;
    this.depth = parent == null ? 1 : parent.depth + 1;
    this.start = start;
    this.size = size;
  }

  /** Returns the label of the block at which each iteration starts. */
  public String header() {
    return header;
  }

  /** Returns the blocks of the loop that branch to the header, once each. */
  public List<String> latches() {
    return latches;
  }

  /** Returns the loop directly round this one, if any. */
  public Optional<Loop> parent() {
    return Optional.ofNullable(parent);
  }

  /** Returns 1 for an outermost loop, 2 for a loop in that, and so on. */
  public int depth() {
    return depth;
  }

  /**
   * Returns the blocks, those of inner loops too. The header is first, each inner loop's blocks are
   * together, and a block comes after its dominators.
   */
  public List<String> blocks() {
    return forest.order().subList(start, start + size);
  }

  /** Returns whether {@code label} is a block of this loop or an inner one, in constant time. */
  public boolean contains(String label) {
    return holds(forest.position(label));
  }

  /** Returns whether {@code other}, of the same forest, is this loop or lies inside it. */
  public boolean contains(Loop other) {
    return holds(other.start);
  }

  /** Returns the edges that leave the loop, once each. This walks the loop's blocks. */
  public List<Edge> exits() {
    List<Edge> exits = new ArrayList<>();
    for (String from : blocks()) {
      for (String to : new LinkedHashSet<>(forest.function().block(from).successors())) {
        if (!contains(to)) {
          exits.add(new Edge(from, to));
        }
      }
    }
    return exits;
  }

  private boolean holds(int position) {
    return position >= start && position < start + size;
  }

  @Override
  public String toString() {
    return Names.local(header);
  }
}
