package dev.soundcheck.counterexamples.internal.export;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Puts pieces of IR, each with its own declarations, into one module. */
final class IrText {
  private static final Pattern NAME = Pattern.compile("[@!#](\"[^\"]*\"|[^\\s(]+)");
  private static final Pattern DECLARATION = Pattern.compile("declare |attributes |[@!]");
  private static final Pattern QUOTED = Pattern.compile("\"[^\"\\n]*\"");

  private IrText() {}

  static String module(List<String> pieces) {
    Map<String, String> declarations = new LinkedHashMap<>();
    Set<String> layouts = new LinkedHashSet<>();
    StringBuilder functions = new StringBuilder();
    for (String piece : pieces) {
      layouts.add(
          piece
              .lines()
              .filter(line -> line.startsWith("target "))
              .findFirst()
              .map(line -> line + "\n\n")
              .orElse(""));
      for (String line : piece.lines().toList()) {
        Matcher name = NAME.matcher(line);
        if (DECLARATION.matcher(line).lookingAt() && name.find()) {
          if (!declarations.computeIfAbsent(name.group(), unused -> line).equals(line)) {
            throw new NotExported(
                name.group() + " is declared in two ways; write a file for each with --out");
          }
        } else if (!line.startsWith("target ")) {
          functions.append(line).append('\n');
        }
      }
      functions.append('\n');
    }
    if (layouts.size() > 1) {
      throw new NotExported("the inputs differ in their target; write a file for each with --out");
    }
    String all =
        String.join("", layouts) + String.join("\n", declarations.values()) + "\n\n" + functions;
    return all.replaceAll("\n{3,}", "\n\n").strip() + "\n";
  }

  /** Returns {@code text} as comment lines. */
  static String comment(String text) {
    return text.lines()
        .map(line -> ("; " + line.replaceAll("\\p{Cntrl}", " ")).strip() + "\n")
        .collect(Collectors.joining());
  }

  /** Escapes each colon in a quoted name, where lit would take {@code RUN:} for a command. */
  static String withoutDirectives(String text) {
    return QUOTED
        .matcher(text)
        .replaceAll(quoted -> Matcher.quoteReplacement(quoted.group().replace(":", "\\3A")));
  }
}
