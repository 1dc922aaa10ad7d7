package dev.soundcheck.cli;

/** Draws a run's progress on an interactive terminal, a few times a second. */
final class ProgressBar {
  private static final int WIDTH = 24;
  private static final long PAUSE_NANOS = 100_000_000;

  private final Terminal terminal;
  private final long start = System.nanoTime();
  private long drawn = start;

  ProgressBar(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Redraws the bar if that is due; only then is {@code status} made into text. */
  void update(double fraction, Object status) {
    long now = System.nanoTime();
    if (terminal.isInteractive() && now - drawn >= PAUSE_NANOS) {
      drawn = now;
      terminal.status(line(fraction, (now - start) / 1_000_000_000, status.toString()));
    }
  }

  static String line(double fraction, long seconds, String status) {
    String time = seconds / 60 + (seconds % 60 < 10 ? ":0" : ":") + seconds % 60;
    if (fraction < 0) {
      return time + "  " + status;
    }
    int percent = (int) (Math.min(fraction, 1) * 100);
    int filled = percent * WIDTH / 100;
    String bar = "#".repeat(filled) + "-".repeat(WIDTH - filled);
    return "[" + bar + "] " + percent + "%  " + time + "  " + status;
  }
}
