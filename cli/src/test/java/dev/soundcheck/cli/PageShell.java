package dev.soundcheck.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs a page's commands in one JVM, and writes each one's output to a file named by its line.
 *
 * <p>It knows {@code ./soundcheck}, {@code cat}, {@code head -N}, {@code echo $?}, quotes, {@code
 * |}, {@code <} and {@code >}.
 */
final class PageShell {
  private static final Pattern WORD = Pattern.compile("'([^']*)'|\"([^\"]*)\"|(\\S+)");

  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
  private int status;

  private PageShell() {}

  /** Takes the page, and the folder for the outputs. */
  public static void main(String[] arguments) throws IOException {
    Locale.setDefault(Locale.ROOT);
    PageShell shell = new PageShell();
    for (Transcript transcript : Transcript.in(Files.readAllLines(Path.of(arguments[0])))) {
      shell.screen.reset();
      shell.pipeline(transcript.command());
      Files.write(Path.of(arguments[1], transcript.line() + ".out"), shell.screen.toByteArray());
    }
  }

  private void pipeline(String command) throws IOException {
    List<String> words = new ArrayList<>();
    byte[] input = new byte[0];
    for (Matcher word = WORD.matcher(command); word.find(); ) {
      String bare = word.group(3);
      if (bare == null) {
        words.add(word.group(1) != null ? word.group(1) : word.group(2));
      } else if (bare.equals("<") && word.find()) {
        input = Files.readAllBytes(Path.of(word.group()));
      } else if (bare.equals("|") || bare.equals(">")) {
        ByteArrayOutputStream pipe = new ByteArrayOutputStream();
        status = run(words, input, pipe);
        words.clear();
        input = pipe.toByteArray();
        if (bare.equals(">") && word.find()) {
          Files.write(Path.of(word.group()), input);
          return;
        }
      } else {
        words.add(bare);
      }
    }
    status = run(words, input, screen);
  }

  private int run(List<String> words, byte[] input, OutputStream out) throws IOException {
    String line = String.join(" ", words);
    if (words.get(0).equals("./soundcheck")) {
      Terminal terminal = new Terminal(new ByteArrayInputStream(input), out, screen, false, false);
      return Main.run(terminal, words.stream().skip(1).toArray(String[]::new));
    }
    if (line.equals("echo $?")) {
      out.write((status + "\n").getBytes(UTF_8));
    } else if (words.size() == 2 && words.get(0).equals("cat")) {
      out.write(Files.readAllBytes(Path.of(words.get(1))));
    } else if (line.matches("head -[0-9]+")) {
      int count = -Integer.parseInt(words.get(1));
      for (String kept : new String(input, UTF_8).lines().limit(count).toList()) {
        out.write((kept + "\n").getBytes(UTF_8));
      }
    } else {
      out.write(("the test of the pages cannot run " + words.get(0)).getBytes(UTF_8));
    }
    return 0;
  }
}
