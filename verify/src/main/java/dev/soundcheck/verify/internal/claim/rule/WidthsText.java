package dev.soundcheck.verify.internal.claim.rule;

import java.util.ArrayList;
import java.util.List;

/** Formats a list of widths. */
public final class WidthsText {
  private WidthsText() {}

  /**
   * Formats ascending widths as in {@code i1 to i8, i16}. The single width 0 means that the rule
   * has no free type.
   */
  public static String describe(List<Integer> widths) {
    List<String> runs = new ArrayList<>();
    for (int start = 0, end = 0; start < widths.size(); start = ++end) {
      while (end + 1 < widths.size() && widths.get(end + 1) == widths.get(end) + 1) {
        end++;
      }
      runs.add("i" + widths.get(start) + (end > start ? " to i" + widths.get(end) : ""));
    }
    return widths.equals(List.of(0)) ? "the types written" : String.join(", ", runs);
  }
}
