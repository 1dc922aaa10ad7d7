package dev.soundcheck.runner.internal.result;

/**
 * What a result is about.
 *
 * @param file as the user gave it, or as it was found; empty if there is none
 * @param line from 1, or 0 if the result is about no one line
 * @param name of the function (without {@code @}), rule, property or entry; empty for a whole file
 */
public record Origin(String file, int line, String name) {
  /** Returns the origin of a result about a whole file. */
  public static Origin ofFile(String file) {
    return new Origin(file, 0, "");
  }

  /** Returns the origin of a result that comes from no file, such as a property's. */
  public static Origin named(String name) {
    return new Origin("", 0, name);
  }

  /** Returns {@code file:line}, or as much of it as is known. */
  public String position() {
    return line > 0 && !file.isEmpty() ? file + ":" + line : file;
  }
}
