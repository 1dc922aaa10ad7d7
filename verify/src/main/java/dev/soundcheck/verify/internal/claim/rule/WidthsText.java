package dev.soundcheck.verify.internal.claim.rule;

import java.util.ArrayList;
import java.util.List;

/** Says which widths something holds at. */
public final class WidthsText {
  private WidthsText() {}

  /** Returns the like of {@code i1 to i8, i16} for ascending widths, or what 0 stands for. */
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
