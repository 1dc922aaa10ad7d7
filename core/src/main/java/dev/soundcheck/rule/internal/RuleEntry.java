package dev.soundcheck.rule.internal;

import dev.soundcheck.text.InputException;

/** The result of parsing one rule of a file. */
public sealed interface RuleEntry {
  /** Returns the text after {@code Name:}, or else a name made from the file's. */
  String name();

  /** Returns the line on which the rule starts. */
  int line();

  /** A rule that was read. */
  record Parsed(Rule rule) implements RuleEntry {
    @Override
    public String name() {
      return rule.name();
    }

    @Override
    public int line() {
      return rule.line();
    }
  }

  /**
   * A rule that uses something that is not modelled, such as vectors.
   *
   * @param reason names that thing and its line
   */
  record Unsupported(String name, int line, String reason) implements RuleEntry {}

  /** A rule that is not valid. */
  record Malformed(String name, int line, InputException error) implements RuleEntry {}
}
