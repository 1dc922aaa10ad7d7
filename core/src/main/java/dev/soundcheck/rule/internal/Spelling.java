package dev.soundcheck.rule.internal;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a misspelt one was meant to be. */
final class Spelling {
  private static final int LONGEST = 64;

  private Spelling() {}

  /** Returns a question that names the nearest of {@code names}, or nothing if none is near. */
  static String suggestion(String word, Collection<String> names) {
    return nearest(word, names, Math.max(1, word.length() / 3))
        .map(name -> "; did you mean " + name + "?")
        .orElse("");
  }

  static Optional<String> nearest(String word, Collection<String> names, int edits) {
    if (word.length() > LONGEST) {
      return Optional.empty();
    }
    return names.stream()
        .filter(name -> name.length() <= LONGEST && distance(word, name) <= edits)
        .min(Comparator.comparingInt(name -> distance(word, name)));
  }

  /** Counts insertions, deletions, substitutions and swaps of neighbours, ignoring case. */
  private static int distance(String first, String second) {
    String a = first.toLowerCase(Locale.ROOT);
    String b = second.toLowerCase(Locale.ROOT);
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
