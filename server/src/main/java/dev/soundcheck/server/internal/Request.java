package dev.soundcheck.server.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.StorePolicy;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A text, and how to check it. The text stands for standard input, so a request names no file. */
final class Request {
  /** The only input of a run. */
  static final List<InputFile> FILES = List.of(new InputFile("-", true));

  private static final int LONGEST_TIMEOUT_SECONDS = 24 * 3600;

  private final byte[] body;
  private final Verifier verifier;
  private final NameFilter names;

  private Request(byte[] body, Verifier verifier, NameFilter names) {
    this.body = body;
    this.verifier = verifier;
    this.names = names;
  }

  /**
   * Reads a request whose query spells options as the command line does, without the dashes.
   *
   * @throws Refusal if an option is unknown, or its value is bad
   */
  static Request of(byte[] body, @Nullable String query, Verifier shared) {
    Options.Builder options = Options.builder();
    List<String> globs = new ArrayList<>();
    int width = 0;
    for (String parameter : query == null ? new String[0] : query.split("&", -1)) {
      String[] parts = parameter.split("=", 2);
      String name = parts[0];
      String value = parts.length > 1 ? URLDecoder.decode(parts[1], UTF_8) : "";
      switch (name) {
        case "" -> {}
        case "name" -> globs.add(value);
        case "timeout" -> options.timeout(seconds(value));
        case "disable-undef-input" -> options.undefInputs(!isOn(name, value));
        case "disable-poison-input" -> options.poisonInputs(!isOn(name, value));
        case "max-width" -> options.widths(1, width(name, value));
        case "width" -> width = width(name, value);
        default -> throw bad("there is no option " + name);
      }
    }
    if (width > 0) {
      options.widths(width, width);
    }
    return new Request(body, shared.withOptions(options.build()), new NameFilter(globs));
  }

  InputStream in() {
    return new ByteArrayInputStream(body);
  }

  Verifier verifier() {
    return verifier;
  }

  /** Returns a checker that shrinks counterexamples, and stores none. */
  Checker checker() {
    return new Checker(verifier, new StorePolicy(true, Optional.empty()));
  }

  NameFilter names() {
    return names;
  }

  private static Duration seconds(String value) {
    double seconds = value.matches("[0-9]*\\.?[0-9]+") ? Double.parseDouble(value) : 0;
    if (seconds <= 0) {
      throw bad("timeout must be a positive number of seconds");
    }
    return Duration.ofNanos((long) Math.ceil(Math.min(seconds, LONGEST_TIMEOUT_SECONDS) * 1e9));
  }

  private static int width(String name, String value) {
    int width = value.matches("[0-9]{1,9}") ? Integer.parseInt(value) : 0;
    if (width < 1 || width > RuleReader.WIDEST) {
      throw bad(name + " must be from 1 to " + RuleReader.WIDEST);
    }
    return width;
  }

  private static boolean isOn(String name, String value) {
    if (!value.matches("|true|false")) {
      throw bad(name + " takes no value, or true or false");
    }
    return !value.equals("false");
  }

  private static Refusal bad(String message) {
    return new Refusal(Refusal.BAD_REQUEST, message);
  }
}
