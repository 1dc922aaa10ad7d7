package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;

/**
 * Enumerates the typings of a rule under one choice of formats, ordered by the width of the widest
 * free type (the level), and lexicographically within a level.
 *
 * <p>The bounds on each width take every constraint into account, so any partial assignment within
 * them can be completed. Backtracking would take time exponential in the number of types.
 */
final class TypingIterator implements Iterator<Typing> {
  private static final int DEFAULT_WIDTH = 64;

  private final Types types;
  private final List<Types.Variable> variables;
  private final Map<Integer, Type.Floating> formats;
  private final Map<String, String> pinned;
  private final List<Map.Entry<String, List<String>>> predicates;
  private final int max;

  /** The variables in topological order, the narrower ones first. */
  private final List<Integer> order = new ArrayList<>();

  private final int[] lower;
  private final int[] upper;
  private final int[] widths;
  private final int[] comparisons;
  private final boolean hasFree;
  private int[] ceiling = new int[0];
  private int level;

  /** The last free variable that can reach the level. It must do so if no earlier variable has. */
  private int lastAtLevel;

  private boolean more;

  TypingIterator(
      Types types,
      int min,
      int firstLevel,
      int max,
      Map<Integer, Integer> known,
      Map<Integer, Type.Floating> formats,
      Map<String, String> pinned) {
    this.formats = formats;
    this.predicates = List.copyOf(types.predicates().entrySet());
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
    level = firstLevel;
    for (int v : order) {
      Types.Variable variable = variables.get(v);
      int fixed =
          variable.fixed() == Types.Variable.BY_FORMAT
              ? known.getOrDefault(v, 0)
              : variable.fixed();
      lower[v] = Math.max(variable.least(), variable.isFree() ? min : fixed);
      upper[v] = variable.isFree() ? max : variable.defaulted() ? Integer.MAX_VALUE : fixed;
      lower[v] = Math.max(lower[v], known.getOrDefault(v, 0));
      upper[v] = Math.min(upper[v], known.getOrDefault(v, Integer.MAX_VALUE));
      for (int narrower : variable.narrower()) {
        lower[v] = Math.max(lower[v], lower[narrower] + 1);
      }
      lower[v] = Math.max(lower[v], variable.defaulted() ? DEFAULT_WIDTH : 1);
      lower[v] += Math.floorMod(-lower[v], variable.step());
      if (variable.isFree()) {
        level = Math.max(level, lower[v]);
      }
    }
    this.max = hasFree ? max : level;
    boolean possible = order.size() == count && order.stream().allMatch(v -> lower[v] <= upper[v]);
    more = possible && firstFromLevel();
  }

  /** Sorts topologically, and omits variables on a cycle of constraints, which have no solution. */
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
    Map<String, String> chosen = new LinkedHashMap<>();
    for (int i = 0; i < comparisons.length; i++) {
      String name = predicates.get(i).getKey();
      chosen.put(name, pinned.getOrDefault(name, predicates.get(i).getValue().get(comparisons[i])));
    }
    Typing typing = new Typing(types, widths.clone(), formats, chosen);
    if (!nextComparisons() && !nextWidths()) {
      level++;
      more = firstFromLevel();
    }
    return typing;
  }

  private boolean nextComparisons() {
    for (int i = comparisons.length - 1; i >= 0; i--) {
      if (++comparisons[i] < predicates.get(i).getValue().size()) {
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
      lastAtLevel = -1;
      boolean fits = true;
      for (int position = order.size() - 1; position >= 0; position--) {
        int v = order.get(position);
        boolean free = variables.get(v).isFree();
        ceiling[v] = free ? Math.min(ceiling[v], level) : ceiling[v];
        ceiling[v] -= Math.floorMod(ceiling[v], variables.get(v).step());
        fits &= lower[v] <= ceiling[v];
        if (free && ceiling[v] == level && lastAtLevel < 0) {
          lastAtLevel = v;
        }
        for (int narrower : variables.get(v).narrower()) {
          ceiling[narrower] = Math.min(ceiling[narrower], ceiling[v] - 1);
        }
      }
      if (fits && (lastAtLevel >= 0 || !hasFree) && assign(0, 1)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Assigns the least possible widths to the variables from {@code position} on. The variable at
   * {@code position} gets at least {@code from} bits.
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
    if (variable.defaulted()) {
      most = Math.min(most, least);
    } else if (v == lastAtLevel && !levelReachedBefore(position)) {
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
