package dev.soundcheck.benchmarks;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Two trials side by side. A pair of which one tool says nothing counts there as undecided. */
final class Scoreboard {
  private final ToolRun ours;
  private final ToolRun theirs;
  private final Set<String> pairs = new LinkedHashSet<>();

  Scoreboard(ToolRun ours, ToolRun theirs) {
    this.ours = ours;
    this.theirs = theirs;
    pairs.addAll(ours.answers().keySet());
    pairs.addAll(theirs.answers().keySet());
  }

  /** Returns the table, given the CPU time that the peer's processes spent on starting. */
  List<String> table(double peerStartUp) {
    double cpu = ours.cost().cpuSeconds();
    double peerCpu = theirs.cost().cpuSeconds();
    return List.of(
        line(pairs.size() + " pairs", "soundcheck", "peer", "peer/soundcheck"),
        ratio("CPU seconds", "%.2f", cpu, peerCpu),
        ratio("  less the peer's start-ups", "%.2f", cpu, Math.max(0, peerCpu - peerStartUp)),
        ratio("wall seconds", "%.2f", ours.wallSeconds(), theirs.wallSeconds()),
        ratio("peak MiB of one process", "%.0f", mib(ours), mib(theirs)),
        count("proved", PairVerdict.PROVED),
        count("refuted", PairVerdict.REFUTED),
        count("unknown, or timed out", PairVerdict.TIMED_OUT),
        count("undecided otherwise", PairVerdict.OTHER),
        line("disagreements", String.valueOf(disagreements().size()), "", ""));
  }

  List<String> disagreements() {
    return pairs.stream()
        .filter(pair -> ours.answer(pair).contradicts(theirs.answer(pair)))
        .map(pair -> pair + " is " + word(ours, pair) + ", but by the peer " + word(theirs, pair))
        .toList();
  }

  private static String word(ToolRun trial, String pair) {
    return trial.answer(pair).name().toLowerCase(Locale.ROOT);
  }

  private static double mib(ToolRun trial) {
    return trial.cost().peakKib() / 1024.0;
  }

  private String count(String what, PairVerdict answer) {
    return ratio(
        what,
        "%.0f",
        (double) pairs.stream().filter(pair -> ours.answer(pair) == answer).count(),
        (double) pairs.stream().filter(pair -> theirs.answer(pair) == answer).count());
  }

  static String ratio(String what, String format, double one, double other) {
    return line(
        what,
        String.format(Locale.ROOT, format, one),
        String.format(Locale.ROOT, format, other),
        one == 0 ? "-" : String.format(Locale.ROOT, "%.2f", other / one));
  }

  static String line(String what, String one, String other, String ratio) {
    return String.format(Locale.ROOT, "%-28s %10s %10s %16s", what, one, other, ratio)
        .stripTrailing();
  }
}
