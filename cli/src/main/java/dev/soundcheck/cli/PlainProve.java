package dev.soundcheck.cli;

import java.util.Optional;

/**
 * Reads the commonest forms of {@code prove} without picocli, whose model of the options is about
 * two fifths of the time that one small fold takes. Any other line, and every mistake, is left to
 * picocli, and a test holds the two to the same meaning.
 */
final class PlainProve {
  private static final String DIGITS = "[0-9]{1,6}";

  private PlainProve() {}

  static Optional<ProveCommand> parse(String... arguments) {
    if (arguments.length == 0 || !arguments[0].equals("prove")) {
      return Optional.empty();
    }
    ProveCommand command = new ProveCommand();
    for (int i = 1; i < arguments.length; i++) {
      String word = arguments[i];
      if (!word.startsWith("-") || word.equals("-")) {
        command.paths.add(word);
        continue;
      }
      String[] option = word.split("=", 2);
      if (word.equals("--disable-undef-input")) {
        command.checking.disableUndef = true;
      } else if (option.length == 1 && i + 1 == arguments.length) {
        return Optional.empty();
      } else if (!set(command, option[0], option.length == 2 ? option[1] : arguments[++i])) {
        return Optional.empty();
      }
    }
    return command.paths.isEmpty() ? Optional.empty() : Optional.of(command);
  }

  /** Returns whether the option and its value are plain ones. */
  private static boolean set(ProveCommand command, String option, String value) {
    if (option.equals("--format") && value.equals("json")) {
      command.output.format.format = FormatOption.Format.JSON;
    } else if (option.equals("--timeout") && value.matches(DIGITS + "(\\." + DIGITS + ")?")) {
      command.checking.timeout = Double.parseDouble(value);
    } else if (option.equals("--jobs") && value.matches(DIGITS)) {
      command.checking.jobs = Integer.parseInt(value);
    } else {
      return false;
    }
    return true;
  }
}
