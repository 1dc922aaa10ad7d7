package dev.soundcheck.cli;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/**
 * A run's standard streams. Output is UTF-8 with bare line feeds on every system, and a control
 * character from the input is shown as an escape, so that no file can drive the terminal.
 */
final class Terminal {
  /** The colours of verdicts. */
  enum Colour {
    RED("1;31"),
    GREEN("32"),
    YELLOW("33");

    private final String code;

    Colour(String code) {
      this.code = code;
    }
  }

  private static final String ESCAPE = "\033[";

  private final InputStream in;
  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean colour;
  private final boolean interactive;
  private final StatusLine statusLine;

  /** The state of the line of progress, which a terminal shares with its {@link #aside}. */
  private static final class StatusLine {
    volatile boolean shown;
    volatile boolean stopping;
  }

  /**
   * Wraps three streams.
   *
   * @param colour whether {@code out} is a terminal that wants colour
   * @param interactive whether {@code err} is a terminal, on which a line can be redrawn
   */
  Terminal(
      InputStream in, OutputStream out, OutputStream err, boolean colour, boolean interactive) {
    this.in = in;
    this.out = new PrintWriter(new OutputStreamWriter(new LoudOutput(out), StandardCharsets.UTF_8));
    this.err = new PrintWriter(new OutputStreamWriter(err, StandardCharsets.UTF_8));
    this.colour = colour;
    this.interactive = interactive;
    this.statusLine = new StatusLine();
  }

  private Terminal(Terminal whole) {
    this.in = whole.in;
    this.out = whole.err;
    this.err = whole.err;
    this.colour = whole.colour && whole.interactive;
    this.interactive = whole.interactive;
    this.statusLine = whole.statusLine;
  }

  /** Returns a terminal that prints all on standard error, for a command whose output is a file. */
  Terminal aside() {
    return new Terminal(this);
  }

  /** Java cannot ask which of its streams are terminals, so the launcher says. */
  static Terminal ofProcess() {
    String terminals =
        "dumb".equals(System.getenv("TERM")) ? "" : System.getProperty("soundcheck.terminals", "");
    String noColour = System.getenv("NO_COLOR");
    Terminal terminal =
        new Terminal(
            new FileInputStream(FileDescriptor.in),
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            terminals.contains("1") && (noColour == null || noColour.isEmpty()),
            terminals.contains("2"));
    if (terminal.interactive) {
      Runtime.getRuntime().addShutdownHook(new Thread(terminal::stopStatus));
    }
    return terminal;
  }

  InputStream in() {
    return in;
  }

  /** Returns standard output, for text that must arrive as it is: IR, JSON, an exported file. */
  synchronized PrintWriter out() {
    clearStatus();
    return out;
  }

  /** Prints {@code text} and a line feed on standard output. */
  synchronized void print(String text) {
    out().write(visible(text) + "\n");
    flush();
  }

  /** Prints a line whose first word is in colour, where colour is wanted. */
  synchronized void print(Colour shade, String word, String rest) {
    out().write(colour ? ESCAPE + shade.code + "m" + word + ESCAPE + "0m" : word);
    print(rest);
  }

  /** Prints {@code text} and a line feed on standard error. */
  synchronized void error(String text) {
    clearStatus();
    out.flush();
    err.write(visible(text) + "\n");
    err.flush();
  }

  /** Sends what was written to {@link #out()}. */
  synchronized void flush() {
    out.flush();
  }

  boolean isInteractive() {
    return interactive;
  }

  /** Shows a line on an interactive terminal, until anything else is printed. */
  synchronized void status(String line) {
    if (interactive && !statusLine.stopping) {
      // Wrapping is off meanwhile, since a line that wrapped could not be erased.
      err.write("\r" + ESCAPE + "?7l" + visible(line) + ESCAPE + "K" + ESCAPE + "?7h");
      err.flush();
      statusLine.shown = true;
    }
  }

  /** Erases the status line, and sends what is pending. */
  synchronized void settle() {
    clearStatus();
    out.flush();
  }

  /** Takes no lock, since a thread that waits on a full pipe may hold it for ever. */
  private void stopStatus() {
    statusLine.stopping = true;
    clearStatus();
  }

  private void clearStatus() {
    if (statusLine.shown) {
      err.write("\r" + ESCAPE + "K");
      err.flush();
      statusLine.shown = false;
    }
  }

  private static String visible(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (Character.isISOControl(letter) && letter != '\n' && letter != '\t') {
        shown.append('\\').append(HexFormat.of().withUpperCase().toHexDigits((byte) letter));
      } else {
        shown.append(letter);
      }
    }
    return shown.toString();
  }
}
