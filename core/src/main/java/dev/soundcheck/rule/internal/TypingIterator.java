package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Comparison;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;

/**
 * Counts through typings like an odometer. For each width in turn, it yields those in which that is
 * the widest free type.
 *
 * <p>The bounds on each width take every constraint into account, so whatever fits the variables so
 * far can be completed. A dead end would cost time exponential in the number of types.
 */
final class TypingIterator implements Iterator<Typing> {
  private static final int ROOMY = 64;
  private static final List<Comparison> COMPARISONS = List.of(Comparison.values());

  private final Types types;
  private final List<Types.Variable> variables;
  private final Map<String, Comparison> pinned;
  private final int max;

  /** The variables, each after all that must be narrower. */
  private final List<Integer> order = new ArrayList<>();

  private final int[] lower;
  private final int[] upper;
  private final int[] widths;
  private final int[] comparisons;
  private final boolean hasFree;
  private int[] ceiling = new int[0];
  private int level;

  /** The last free variable that can be as wide as the level, and so must be if none before is. */
  private int lastChance;

  private boolean more;

  TypingIterator(
      Types types, int min, int max, Map<Integer, Integer> known, Map<String, Comparison> pinned) {
    this.types = types;
    this.variables = types.variables();
    this.pinned = pinned;
    int count = variables.size();
    lower = new int[count];
    upper = new int[count];
    widths = new int[count];
    comparisons = new int[types.predicates().size()];
    sort();
    hasFree = variables.stream().anyMatch(Types.Variable::isFree);
    level = min;
    for (int v : order) {
      Types.Variable variable = variables.get(v);
      lower[v] = Math.max(variable.least(), variable.isFree() ? min : variable.fixed());
      upper[v] = variable.isFree() ? max : variable.roomy() ? Integer.MAX_VALUE : variable.fixed();
      lower[v] = Math.max(lower[v], known.getOrDefault(v, 0));
      upper[v] = Math.min(upper[v], known.getOrDefault(v, Integer.MAX_VALUE));
      for (int narrower : variable.narrower()) {
        lower[v] = Math.max(lower[v], lower[narrower] + 1);
      }
      lower[v] = Math.max(lower[v], variable.roomy() ? ROOMY : 1);
      lower[v] += Math.floorMod(-lower[v], variable.step());
      if (variable.isFree()) {
        level = Math.max(level, lower[v]);
      }
    }
    this.max = hasFree ? max : level;
    boolean possible = order.size() == count && order.stream().allMatch(v -> lower[v] <= upper[v]);
    more = possible && firstFromLevel();
  }

  /** Leaves out the variables on a cycle, which would each be narrower than itself. */
  private void sort() {
    boolean[] placed = new boolean[variables.size()];
    for (int before = -1; before < order.size(); ) {
      before = order.size();
      for (int v = 0; v < variables.size(); v++) {
        if (!placed[v] && variables.get(v).narrower().stream().allMatch(n -> placed[n])) {
          placed[v] = true;
          order.add(v);
        }
      }
    }
  }

  @Override
  public boolean hasNext() {
    return more;
  }

  @Override
  public Typing next() {
    if (!more) {
      throw new NoSuchElementException();
    }
    Map<String, Comparison> chosen = new LinkedHashMap<>();
    for (int i = 0; i < comparisons.length; i++) {
      String name = types.predicates().get(i);
      chosen.put(name, pinned.getOrDefault(name, COMPARISONS.get(comparisons[i])));
    }
    Typing typing = new Typing(types, widths.clone(), chosen);
    if (!nextComparisons() && !nextWidths()) {
      level++;
      more = firstFromLevel();
    }
    return typing;
  }

  private boolean nextComparisons() {
    for (int i = comparisons.length - 1; i >= 0; i--) {
      if (++comparisons[i] < COMPARISONS.size()) {
        return true;
      }
      comparisons[i] = 0;
    }
    return false;
  }

  private boolean nextWidths() {
    for (int position = order.size() - 1; position >= 0; position--) {
      if (assign(position, widths[order.get(position)] + 1)) {
        return true;
      }
    }
    return false;
  }

  private boolean firstFromLevel() {
    for (; level <= max; level++) {
      ceiling = upper.clone();
      lastChance = -1;
      boolean fits = true;
      for (int position = order.size() - 1; position >= 0; position--) {
        int v = order.get(position);
        boolean free = variables.get(v).isFree();
        ceiling[v] = free ? Math.min(ceiling[v], level) : ceiling[v];
        ceiling[v] -= Math.floorMod(ceiling[v], variables.get(v).step());
        fits &= lower[v] <= ceiling[v];
        if (free && ceiling[v] == level && lastChance < 0) {
          lastChance = v;
        }
        for (int narrower : variables.get(v).narrower()) {
          ceiling[narrower] = Math.min(ceiling[narrower], ceiling[v] - 1);
        }
      }
      if (fits && (lastChance >= 0 || !hasFree) && assign(0, 1)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Gives the least widths to the variables from {@code position} on, the first {@code from} up.
   */
  private boolean assign(int position, int from) {
    if (position == order.size()) {
      return true;
    }
    int v = order.get(position);
    Types.Variable variable = variables.get(v);
    int least = lower[v];
    for (int narrower : variable.narrower()) {
      least = Math.max(least, widths[narrower] + 1);
    }
    int most = ceiling[v];
    if (variable.roomy()) {
      most = Math.min(most, least);
    } else if (v == lastChance && !levelReachedBefore(position)) {
      least = Math.max(least, level);
    }
    for (int width = Math.max(least, from); width <= most; width++) {
      widths[v] = width;
      if (width % variable.step() == 0 && assign(position + 1, 1)) {
        return true;
      }
    }
    return false;
  }

  private boolean levelReachedBefore(int position) {
    for (int v : order.subList(0, position)) {
      if (variables.get(v).isFree() && widths[v] == level) {
        return true;
      }
    }
    return false;
  }
}
