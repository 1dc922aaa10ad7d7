package dev.soundcheck.suites.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Prints how often each shape occurred. */
public final class Shapes {
  private static final int COLUMNS = 96;

  private Shapes() {}

  /** Returns the counts, as many to a line as fit. */
  public static List<String> lines(String heading, Map<String, Long> counts) {
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder(String.format("%-7s", heading));
    for (Map.Entry<String, Long> shape : counts.entrySet()) {
      String text = "  " + shape.getKey() + " " + shape.getValue();
      if (line.length() + text.length() > COLUMNS) {
        lines.add(line.toString());
        line = new StringBuilder("       ");
      }
      line.append(text);
    }
    lines.add(line.toString());
    return lines;
  }
}
