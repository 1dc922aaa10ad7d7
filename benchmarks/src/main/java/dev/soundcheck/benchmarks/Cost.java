package dev.soundcheck.benchmarks;

import dev.soundcheck.runner.internal.opt.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What one or more processes used, as GNU time tells it. */
record Cost(double cpuSeconds, long peakKib) {
  static final Cost NOTHING = new Cost(0, 0);

  /** A process's output, and what it used. */
  record Measured(Subprocess.Exit exit, Cost cost) {}

  private static final int MAX_OUTPUT_BYTES = 1 << 30;

  /** Runs {@code command}. One that is killed at {@code limit} is charged that time. */
  static Measured of(List<String> command, Duration limit) throws IOException {
    Path file = Files.createTempFile("soundcheck-cost", ".txt");
    try {
      ProcessBuilder timed = new ProcessBuilder(gnuTime(), "-o", file.toString(), "-f", "%U %S %M");
      timed.command().addAll(command);
      timed.environment().put("LC_ALL", "C");
      Subprocess.Exit exit = Subprocess.run(timed, "", limit, MAX_OUTPUT_BYTES);
      List<String> lines = Files.readAllLines(file);
      if (exit.ending() != Subprocess.Ending.EXITED || lines.isEmpty()) {
        return new Measured(exit, new Cost(limit.toMillis() / 1000.0, 0));
      }
      String[] figures = lines.get(lines.size() - 1).split(" ", -1);
      double cpu = Double.parseDouble(figures[0]) + Double.parseDouble(figures[1]);
      return new Measured(exit, new Cost(cpu, Long.parseLong(figures[2])));
    } finally {
      Files.delete(file);
    }
  }

  /** Adds the times, and takes the memory of the largest process. */
  Cost plus(Cost other) {
    return new Cost(cpuSeconds + other.cpuSeconds, Math.max(peakKib, other.peakKib));
  }

  private static String gnuTime() {
    return System.getenv().getOrDefault("GNU_TIME", "time");
  }
}
