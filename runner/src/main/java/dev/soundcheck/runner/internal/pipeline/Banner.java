package dev.soundcheck.runner.internal.pipeline;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line with which {@code -print-changed} says what a pass did.
 *
 * @param pass the pass's class
 * @param unit the module, function or loop that it ran on
 */
record Banner(Kind kind, String pass, String unit) {
  /** What the line says. */
  enum Kind {
    /** The IR before a pass follows. */
    BEFORE,
    /** The IR after a pass follows, which has changed it. */
    AFTER,
    /** The pass removed the loop or the function that it ran on, so nothing is printed. */
    INVALIDATED,
    /** The pass ran on a function that was not asked for. */
    FILTERED,
    UNCHANGED,
    /** The line is about a pass manager or an adaptor. */
    IGNORED
  }

  private static final Pattern FORM =
      Pattern.compile(
          "\\*\\*\\* IR (Dump After|Dump Before|Deleted After|Pass) (.*?)(?: on (.*?))?( omitted because no change| filtered out| invalidated| ignored)? \\*\\*\\*");

  /** Returns what a line says, or null if it is no banner. */
  static @Nullable Banner in(String line) {
    if (!line.startsWith("*** IR ")) {
      return null;
    }
    Matcher form = FORM.matcher(line);
    if (!form.matches()) {
      return new Banner(line.contains("At Start") ? Kind.BEFORE : Kind.IGNORED, "", "");
    }
    String pass = form.group(2);
    Kind kind =
        switch (Objects.toString(form.group(4), "")) {
          case "" ->
              form.group(1).equals("Dump Before")
                  ? Kind.BEFORE
                  : form.group(1).equals("Dump After") ? Kind.AFTER : Kind.INVALIDATED;
          case " invalidated" ->
              pass.matches(".*(PassManager|PassAdaptor|RepeatedPass).*")
                  ? Kind.IGNORED
                  : Kind.INVALIDATED;
          case " filtered out" -> Kind.FILTERED;
          case " ignored" -> Kind.IGNORED;
          default -> Kind.UNCHANGED;
        };
    return new Banner(kind, pass, Objects.toString(form.group(3), ""));
  }
}
