package dev.soundcheck.verify.internal.engine.bdd;

import java.util.Arrays;
import java.util.List;

/** A set of values of some variables, as a BDD. A test of membership follows one path. */
public final class BddRelation {
  private final BddManager bdds;
  private final int root;

  /** For each level of a kept variable, the variable's position and the bit. */
  private final int[] column;

  private final int[] bit;

  /**
   * @param levels for each kept variable, the level of each bit; none if the variable is not read
   */
  BddRelation(BddManager bdds, int root, List<int[]> levels) {
    this.bdds = bdds;
    this.root = root;
    column = new int[levels.stream().flatMapToInt(Arrays::stream).max().orElse(0) + 1];
    bit = new int[column.length];
    for (int i = 0; i < levels.size(); i++) {
      for (int j = 0; j < levels.get(i).length; j++) {
        column[levels.get(i)[j]] = i;
        bit[levels.get(i)[j]] = j;
      }
    }
  }

  /** Returns whether the set has these values, one for each kept variable. */
  public boolean contains(long[] values) {
    return bdds.evaluate(root, level -> (values[column[level]] >>> bit[level] & 1) != 0);
  }
}
