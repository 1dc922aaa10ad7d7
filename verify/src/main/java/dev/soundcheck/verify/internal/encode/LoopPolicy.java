package dev.soundcheck.verify.internal.encode;

import java.util.List;

/** What a {@link SymbolicExecutor} does when it comes to a loop: cut, unroll or havoc. */
public interface LoopPolicy {
  /**
   * Returns a block's position in a topological order of the function without its back edges. The
   * headers of one loop may share a position, and are then entered together.
   */
  int rank(String label);

  boolean isHeader(String label);

  /** Takes the states at a loop's headers, and returns the states in which execution goes on. */
  List<State> pass(List<State> entries);
}
