package dev.soundcheck.verify.internal.engine.bdd;

import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/**
 * A store of reduced, ordered BDDs with complemented edges, after Brace, Rudell and Bryant.
 *
 * <p>A BDD is twice its node's index, plus one if it is complemented. A node's low edge is never
 * complemented, so equal functions are equal numbers. Nothing is freed; the work is limited
 * instead.
 */
final class BddManager {
  static final int FALSE = 0;
  static final int TRUE = 1;

  private static final int LEAF = Integer.MAX_VALUE;
  private static final int AND = -1;
  private static final int XOR = -2;
  private static final int FOR_ALL = -4;
  private static final int IMAGE = -3;

  /** Level, low edge, high edge, and the next node in the same bucket. */
  private int[] nodes = new int[4 << 9];

  private int[] buckets = new int[1 << 9];

  /** Three operands and a result. */
  private int[] cache = new int[4 << 8];

  private int count = 1;
  private long budget;
  private final Deadline deadline;

  /** Ends a construction that has used up its budget or its time. */
  static final class Overflow extends RuntimeException {
    private static final long serialVersionUID = 1;

    Overflow() {
      super(null, null, false, false);
    }
  }

  /**
   * @param budget how many steps all operations together may take
   */
  BddManager(long budget) {
    this(budget, Deadline.never());
  }

  BddManager(long budget, Deadline deadline) {
    this.deadline = deadline;
    this.budget = budget;
    nodes[0] = LEAF;
  }

  /** Returns the variable at {@code level}; level 0 is tested first. */
  int variable(int level) {
    return node(level, FALSE, TRUE);
  }

  static int not(int f) {
    return f ^ 1;
  }

  int or(int f, int g) {
    return not(and(not(f), not(g)));
  }

  int and(int f, int g) {
    if (f > g) {
      return and(g, f);
    }
    if (f == FALSE || f == not(g)) {
      return FALSE;
    }
    if (f == TRUE || f == g) {
      return g;
    }
    int known = recall(f, g, AND);
    if (known >= 0) {
      return known;
    }
    int level = Math.min(level(f), level(g));
    int low = and(low(f, level), low(g, level));
    return remember(f, g, AND, node(level, low, and(high(f, level), high(g, level))));
  }

  int xor(int first, int second) {
    int parity = (first ^ second) & 1;
    int f = Math.min(first, second) & ~1;
    int g = Math.max(first, second) & ~1;
    if (f == FALSE || f == g) {
      return (f == g ? FALSE : g) ^ parity;
    }
    int known = recall(f, g, XOR);
    if (known >= 0) {
      return known ^ parity;
    }
    int level = Math.min(level(f), level(g));
    int low = xor(low(f, level), low(g, level));
    return remember(f, g, XOR, node(level, low, xor(high(f, level), high(g, level)))) ^ parity;
  }

  int ite(int f, int g, int h) {
    if (f <= TRUE || g == h) {
      return f == TRUE ? g : h;
    }
    if (g <= TRUE || h <= TRUE) {
      return g == TRUE
          ? or(f, h)
          : g == FALSE ? and(not(f), h) : h == TRUE ? or(not(f), g) : and(f, g);
    }
    int known = recall(f, g, h);
    if (known >= 0) {
      return known;
    }
    int level = Math.min(level(f), Math.min(level(g), level(h)));
    int low = ite(low(f, level), low(g, level), low(h, level));
    return remember(f, g, h, node(level, low, ite(high(f, level), high(g, level), high(h, level))));
  }

  /** Quantifies the levels in {@code bound}, which must be the same set on every call. */
  int forAll(int f, BitSet bound) {
    return forAll(f, bound, 0);
  }

  /** As the other {@code forAll}, where each {@code set} from 0 up stands for one set of levels. */
  int forAll(int f, BitSet bound, int set) {
    if (f <= TRUE) {
      return f;
    }
    int known = recall(f, f, FOR_ALL - set);
    if (known >= 0) {
      return known;
    }
    int level = level(f);
    int low = forAll(low(f, level), bound, set);
    if (bound.get(level)) {
      return remember(
          f, f, FOR_ALL - set, low == FALSE ? FALSE : and(low, forAll(high(f, level), bound, set)));
    }
    return remember(f, f, FOR_ALL - set, node(level, low, forAll(high(f, level), bound, set)));
  }

  /**
   * Returns the levels to set so that {@code f}, which is not false, holds. It prefers to clear.
   */
  BitSet satisfy(int f) {
    BitSet set = new BitSet();
    for (int at = f; at != TRUE; ) {
      int level = level(at);
      set.set(level, low(at, level) == FALSE);
      at = set.get(level) ? high(at, level) : low(at, level);
    }
    return set;
  }

  /**
   * Returns the states that {@code transition} leads to from {@code states}. This is their
   * conjunction, with the levels in {@code present} quantified existentially and each level in
   * {@code next} renamed to the level before it, which must be in {@code present}. Both sets must
   * be the same on every call.
   */
  int image(int states, int transition, BitSet present, BitSet next) {
    if (states == FALSE || transition == FALSE) {
      return FALSE;
    }
    if (states == TRUE && transition == TRUE) {
      return TRUE;
    }
    int known = recall(states, transition, IMAGE);
    if (known >= 0) {
      return known;
    }
    int level = Math.min(level(states), level(transition));
    int low = image(low(states, level), low(transition, level), present, next);
    int high = image(high(states, level), high(transition, level), present, next);
    int result =
        present.get(level) ? or(low, high) : node(next.get(level) ? level - 1 : level, low, high);
    return remember(states, transition, IMAGE, result);
  }

  /**
   * Returns {@code f} with each variable replaced, all at once, by the function given for its
   * level.
   */
  int compose(int f, IntUnaryOperator byLevel) {
    return compose(f, byLevel, new HashMap<>());
  }

  private int compose(int f, IntUnaryOperator byLevel, Map<Integer, Integer> done) {
    Integer result = f <= TRUE ? Integer.valueOf(f) : done.get(f);
    if (result == null) {
      int level = level(f);
      result =
          ite(
              byLevel.applyAsInt(level),
              compose(high(f, level), byLevel, done),
              compose(low(f, level), byLevel, done));
      done.put(f, result);
    }
    return result;
  }

  /** Returns the value of {@code f} where just the levels that pass {@code isSet} are true. */
  boolean evaluate(int f, IntPredicate isSet) {
    int at = f;
    while (at > TRUE) {
      int level = level(at);
      at = isSet.test(level) ? high(at, level) : low(at, level);
    }
    return at == TRUE;
  }

  /** Returns whether {@code f} tests one of {@code levels}. */
  boolean dependsOn(int f, BitSet levels) {
    return dependsOn(f, levels, new BitSet());
  }

  private boolean dependsOn(int f, BitSet levels, BitSet visited) {
    if (f <= TRUE || visited.get(f >> 1)) {
      return false;
    }
    visited.set(f >> 1);
    int level = level(f);
    return levels.get(level)
        || dependsOn(low(f, level), levels, visited)
        || dependsOn(high(f, level), levels, visited);
  }

  private int level(int f) {
    return nodes[f >> 1 << 2];
  }

  private int low(int f, int level) {
    int at = f >> 1 << 2;
    return nodes[at] == level ? nodes[at + 1] ^ (f & 1) : f;
  }

  private int high(int f, int level) {
    int at = f >> 1 << 2;
    return nodes[at] == level ? nodes[at + 2] ^ (f & 1) : f;
  }

  private int node(int level, int low, int high) {
    if (low == high) {
      return low;
    }
    if ((low & 1) != 0) {
      return not(node(level, not(low), not(high)));
    }
    int bucket = hash(level, low, high) & (buckets.length - 1);
    for (int index = buckets[bucket]; index != 0; index = nodes[4 * index + 3]) {
      if (nodes[4 * index] == level
          && nodes[4 * index + 1] == low
          && nodes[4 * index + 2] == high) {
        return 2 * index;
      }
    }
    int index = count++;
    nodes[4 * index] = level;
    nodes[4 * index + 1] = low;
    nodes[4 * index + 2] = high;
    nodes[4 * index + 3] = buckets[bucket];
    buckets[bucket] = index;
    if (count == buckets.length) {
      grow();
    }
    return 2 * index;
  }

  private void grow() {
    nodes = Arrays.copyOf(nodes, nodes.length * 4);
    buckets = new int[buckets.length * 4];
    cache = new int[Math.min(cache.length * 4, 4 << 18)];
    for (int index = 1; index < count; index++) {
      int bucket =
          hash(nodes[4 * index], nodes[4 * index + 1], nodes[4 * index + 2]) & (buckets.length - 1);
      nodes[4 * index + 3] = buckets[bucket];
      buckets[bucket] = index;
    }
  }

  /** An empty entry matches nothing, as no first operand is false. */
  private int recall(int f, int g, int h) {
    int at = (hash(f, g, h) << 2) & (cache.length - 1);
    return cache[at] == f && cache[at + 1] == g && cache[at + 2] == h ? cache[at + 3] : -1;
  }

  private int remember(int f, int g, int h, int result) {
    if (--budget < 0 || ((budget & 0xfff) == 0 && deadline.hasPassed())) {
      throw new Overflow();
    }
    int at = (hash(f, g, h) << 2) & (cache.length - 1);
    cache[at] = f;
    cache[at + 1] = g;
    cache[at + 2] = h;
    cache[at + 3] = result;
    return result;
  }

  private static int hash(int a, int b, int c) {
    int hash = ((a * 0x9E3779B1 + b) * 0x85EBCA77 + c) * 0xC2B2AE3D;
    return hash ^ (hash >>> 15);
  }
}
