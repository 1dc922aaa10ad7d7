package dev.soundcheck.analysis;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.Effects;
import java.util.List;

/**
 * Says which instructions are certain to run once another has.
 *
 * <p>Each instruction points to the next instruction that must execute after it. These pointers
 * form a forest, like a post-dominator tree, which is numbered in preorder for constant-time
 * queries. No pointer crosses a call that may not return or a back edge, so no instruction on the
 * way runs twice and registers keep their values.
 */
final class MustExecute {
  private static final int NONE = -1;

  /** How many blocks are followed in search of the place where two branches meet. */
  private static final int FARTHEST_JOIN = 64;

  private final Definitions definitions;
  private final int[] start;
  private final int[] size;

  MustExecute(Definitions definitions) {
    this.definitions = definitions;
    int[] next = successors();
    int count = next.length;
    size = new int[count];
    for (int i = 0; i < count; i++) {
      size[i]++;
      if (next[i] != NONE) {
        size[next[i]] += size[i];
      }
    }
    start = new int[count];
    int[] free = new int[count + 1];
    for (int i = count - 1; i >= 0; i--) {
      int parent = next[i] == NONE ? count : next[i];
      start[i] = free[parent];
      free[parent] += size[i];
      free[i] = start[i] + 1;
    }
  }

  /** Returns whether {@code later} is certain to run once {@code value} has been defined. */
  boolean reaches(Register value, Definitions.Site later) {
    Definitions.Site site = definitions.site(value).orElse(null);
    if (site != null && site.instruction().isTerminator()) {
      return false;
    }
    // A call that has given a result has returned, so the search starts after it.
    int offset = start[site == null ? 0 : site.number() + 1] - start[later.number()];
    return offset >= 0 && offset < size[later.number()];
  }

  private int[] successors() {
    List<Definitions.Site> sites = definitions.sites();
    int[] next = new int[sites.size()];
    // For each instruction, the start of the next block that is certain to follow it.
    int[] nextBlock = new int[sites.size()];
    for (int i = sites.size() - 1; i >= 0; i--) {
      Instruction instruction = sites.get(i).instruction();
      if (Effects.mayStop(instruction)) {
        next[i] = NONE;
        nextBlock[i] = NONE;
      } else if (instruction.isTerminator()) {
        next[i] = join(sites.get(i), nextBlock);
        nextBlock[i] = next[i];
      } else {
        next[i] = i + 1;
        nextBlock[i] = nextBlock[i + 1];
      }
    }
    return next;
  }

  private int join(Definitions.Site branch, int[] nextBlock) {
    int join = NONE;
    for (String label : branch.instruction().labels()) {
      int other = definitions.sites(label).get(0).number();
      if (other <= branch.number()) {
        return NONE;
      }
      join = join == NONE ? other : join;
      for (int steps = 0; join != other; steps++) {
        int earlier = nextBlock[Math.min(join, other)];
        if (earlier == NONE || steps == FARTHEST_JOIN) {
          return NONE;
        }
        other = Math.max(join, other);
        join = earlier;
      }
    }
    return join;
  }
}
