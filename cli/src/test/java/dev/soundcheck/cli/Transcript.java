package dev.soundcheck.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A command from a page's {@code console} block, and the output shown under it. In that output,
 * {@code ...} alone stands for any lines, and within a line for any text.
 */
record Transcript(int line, String command, List<String> shown) {
  static List<Transcript> in(List<String> page) {
    List<Transcript> all = new ArrayList<>();
    boolean inside = false;
    for (int i = 0; i < page.size(); i++) {
      String text = page.get(i);
      if (text.startsWith("```")) {
        inside = text.equals("```console");
        if (inside && !page.get(i + 1).startsWith("$ ")) {
          throw new IllegalArgumentException("line " + (i + 2) + " should be a command");
        }
      } else if (inside && text.startsWith("$ ")) {
        int line = i + 1;
        while (text.endsWith("\\")) {
          text = text.substring(0, text.length() - 1) + page.get(++i);
        }
        all.add(new Transcript(line, text.substring(2), new ArrayList<>()));
      } else if (inside) {
        all.get(all.size() - 1).shown().add(text);
      }
    }
    return all;
  }

  boolean matches(String output) {
    List<String> lines = output.stripTrailing().lines().toList();
    // The counts of output lines that the shown lines so far can account for.
    BitSet reached = new BitSet();
    reached.set(0);
    for (String expected : String.join("\n", shown).stripTrailing().lines().toList()) {
      BitSet next = new BitSet();
      Pattern pattern = pattern(expected);
      for (int at : reached.stream().toArray()) {
        if (expected.strip().equals("...")) {
          next.set(at, lines.size() + 1);
        } else if (at < lines.size() && pattern.matcher(lines.get(at).stripTrailing()).matches()) {
          next.set(at + 1);
        }
      }
      reached = next;
    }
    return reached.get(lines.size());
  }

  private static Pattern pattern(String line) {
    return Pattern.compile(
        Arrays.stream(line.stripTrailing().split("\\.\\.\\.", -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*")));
  }
}
