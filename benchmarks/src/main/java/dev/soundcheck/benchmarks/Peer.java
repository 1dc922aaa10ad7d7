package dev.soundcheck.benchmarks;

import dev.soundcheck.runner.internal.opt.Subprocess;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Alive2's {@code alive-tv}, which takes one file or pair of files and uses one core. */
final class Peer {
  private static final Pattern NAME =
      Pattern.compile("(?m)^define [^@\\n]*@(?:\"([^\"]*)\"|([^(]+))\\(");

  /** Its limit is for each query, and a pair takes several. Past this many, it is taken to hang. */
  private static final int MOST_QUERIES = 20;

  private static final int START_UP_RUNS = 10;

  private record FileResult(Map<String, PairVerdict> answers, Cost cost) {}

  private final String executable;
  private final Settings settings;

  Peer(String executable, Settings settings) {
    this.executable = executable;
    this.settings = settings;
  }

  /** Returns the version that its help page gives, having checked that it has our options. */
  String version() throws IOException {
    String help = Cost.of(List.of(executable, "--help"), Duration.ofMinutes(1)).exit().out();
    for (String flag : Stream.concat(Stream.of("--smt-to"), settings.flags().stream()).toList()) {
      if (!help.contains(flag)) {
        throw new UsageException(executable + " is no alive-tv, or is one without " + flag);
      }
    }
    return help.lines().filter(line -> line.startsWith("version ")).findFirst().orElse("");
  }

  /** Returns the CPU time of a process that has nothing to check. */
  double startUpSeconds() throws IOException {
    Path empty = Files.createTempFile("soundcheck-empty", ".ll");
    try {
      Cost total = Cost.NOTHING;
      for (int i = 0; i < START_UP_RUNS; i++) {
        List<String> command = List.of(executable, empty.toString(), empty.toString());
        total = total.plus(Cost.of(command, Duration.ofMinutes(1)).cost());
      }
      return total.cpuSeconds() / START_UP_RUNS;
    } finally {
      Files.delete(empty);
    }
  }

  /** Runs one process for each file, as many at once as there are jobs. */
  ToolRun run(List<String> files) {
    List<Optional<FileResult>> results = new ArrayList<>();
    List<Throwable> failures = Collections.synchronizedList(new ArrayList<>());
    long start = System.nanoTime();
    new OrderedExecutor(settings.jobs())
        .map(
            files.iterator(),
            file -> Optional.of(check(file)),
            (file, thrown) -> {
              failures.add(thrown);
              return Optional.<FileResult>empty();
            },
            result -> results.add(result) && result.isPresent());
    double wall = (System.nanoTime() - start) / 1e9;
    if (!failures.isEmpty()) {
      throw new IllegalStateException("cannot run " + executable, failures.get(0));
    }
    Map<String, PairVerdict> answers = new LinkedHashMap<>();
    Cost cost = Cost.NOTHING;
    for (Optional<FileResult> result : results) {
      answers.putAll(result.orElseThrow().answers());
      cost = cost.plus(result.orElseThrow().cost());
    }
    return new ToolRun(answers, cost, wall);
  }

  private FileResult check(String file) {
    List<String> command = new ArrayList<>(List.of(executable));
    command.add("--smt-to=" + Math.round(settings.timeoutSeconds() * 1000));
    command.addAll(settings.flags());
    command.add(file);
    if (file.endsWith(".src.ll")) {
      command.add(file.replaceFirst("\\.src\\.ll$", ".tgt.ll"));
    }
    try {
      String text = Files.readString(Path.of(file), StandardCharsets.ISO_8859_1);
      double seconds = NAME.matcher(text).results().count() * settings.timeoutSeconds();
      Cost.Measured run =
          Cost.of(command, Duration.ofSeconds(60 + (long) (MOST_QUERIES * seconds)));
      if (run.exit().ending() != Subprocess.Ending.EXITED) {
        System.err.println(file + ": the peer was stopped, and is charged the time until then");
      }
      return new FileResult(answers(file, run.exit().out()), run.cost());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads the output, in which a line of dashes comes before each pair and its verdict. */
  static Map<String, PairVerdict> answers(String file, String output) {
    Map<String, PairVerdict> answers = new LinkedHashMap<>();
    for (String part : output.split("(?m)^-{20,}$", -1)) {
      Matcher name = NAME.matcher(part);
      if (name.find()) {
        answers.put(ToolRun.key(file, name.group(name.group(1) != null ? 1 : 2)), answer(part));
      }
    }
    return answers;
  }

  private static PairVerdict answer(String part) {
    if (part.contains("Transformation seems to be correct")) {
      return PairVerdict.PROVED;
    }
    if (part.contains("Transformation doesn't verify") && !part.contains("doesn't type check")) {
      return PairVerdict.REFUTED;
    }
    return part.contains("ERROR: Timeout") ? PairVerdict.TIMED_OUT : PairVerdict.OTHER;
  }
}
