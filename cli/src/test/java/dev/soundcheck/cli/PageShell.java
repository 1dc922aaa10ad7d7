package dev.soundcheck.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.soundcheck.runner.internal.opt.Subprocess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Runs a page's commands in order, and writes each command's output to a file named by its line.
 *
 * <p>A plain call of {@code ./soundcheck} runs in this JVM, which saves its start-up. Every other
 * line, and so every pipeline and redirection, runs in a real {@link Shell}.
 */
final class PageShell {
  private static final Pattern PLAIN =
      Pattern.compile("\\./soundcheck( ++([\\w@%+=:,./-]++|'[^']*+'))*+");
  private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");

  private PageShell() {}

  /** Takes the page, and the folder for the outputs. */
  public static void main(String[] arguments) throws IOException {
    Locale.setDefault(Locale.ROOT);
    int status = 0;
    for (Transcript transcript : Transcript.in(Files.readAllLines(Path.of(arguments[0])))) {
      ByteArrayOutputStream screen = new ByteArrayOutputStream();
      status = run(transcript.command(), status, screen);
      Files.write(Path.of(arguments[1], transcript.line() + ".out"), screen.toByteArray());
    }
  }

  private static int run(String command, int lastStatus, OutputStream screen) throws IOException {
    if (PLAIN.matcher(command).matches()) {
      return Main.run(
          new Terminal(InputStream.nullInputStream(), screen, screen, false, false),
          WORD.matcher(command)
              .results()
              .skip(1)
              .map(word -> word.group(word.group(1) == null ? 2 : 1))
              .toArray(String[]::new));
    }
    Subprocess.Exit exit = Shell.run(Path.of("."), "(exit " + lastStatus + "); " + command);
    screen.write(exit.out().getBytes(UTF_8));
    return exit.status();
  }
}
