package dev.soundcheck.cli;

import java.util.Optional;

/**
 * Reads the commonest forms of {@code prove} without picocli, whose model of the options is about
 * two fifths of the time that one small fold takes. Any other line, and every mistake, is left to
 * picocli, and a test holds the two to the same meaning.
 */
final class PlainProve {
  private static final int MOST_DIGITS = 6;

  private PlainProve() {}

  static Optional<ProveCommand> parse(String... arguments) {
    if (arguments.length == 0 || !arguments[0].equals("prove")) {
      return Optional.empty();
    }
    ProveCommand command = new ProveCommand();
    for (int i = 1; i < arguments.length; i++) {
      String word = arguments[i];
      String next = i + 1 < arguments.length ? arguments[i + 1] : "";
      if (!word.startsWith("-") || word.equals("-")) {
        command.paths.add(word);
      } else if (word.equals("--disable-undef-input")) {
        command.checking.disableUndef = true;
      } else if (word.equals("--format") && next.equals("json")) {
        command.output.format.format = FormatOption.Format.JSON;
        i++;
      } else if (word.equals("--timeout") && isNumber(next)) {
        command.checking.timeout = Integer.parseInt(next);
        i++;
      } else {
        return Optional.empty();
      }
    }
    return command.paths.isEmpty() ? Optional.empty() : Optional.of(command);
  }

  private static boolean isNumber(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return !text.isEmpty() && text.length() <= MOST_DIGITS;
  }
}
