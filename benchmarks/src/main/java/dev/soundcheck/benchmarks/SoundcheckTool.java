package dev.soundcheck.benchmarks;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.soundcheck.runner.internal.opt.Subprocess;
import dev.soundcheck.runner.internal.result.UsageException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** soundcheck, run as a user would: one process, through its launcher, for all the files. */
final class SoundcheckTool {
  private final String launcher;
  private final Settings settings;
  private final List<String> extra;

  SoundcheckTool(String launcher, Settings settings, List<String> extra) {
    this.launcher = launcher;
    this.settings = settings;
    this.extra = extra;
  }

  /** Returns the version. Asking also gets the one-time work of a first run out of the way. */
  String version() throws IOException {
    Subprocess.Exit exit = Cost.of(List.of(launcher, "--version"), Duration.ofHours(1)).exit();
    if (exit.status() != 0) {
      throw new UsageException("cannot run " + launcher + ": " + exit.err().strip());
    }
    return exit.out().strip();
  }

  /** Proves the pairs in {@code files}. */
  ToolRun run(List<String> files) throws IOException {
    long start = System.nanoTime();
    Cost.Measured run = measure("prove", files);
    return new ToolRun(answers(run.exit().out()), run.cost(), (System.nanoTime() - start) / 1e9);
  }

  /** Runs a command to its end, with JSON output. */
  Cost.Measured measure(String name, List<String> files) throws IOException {
    List<String> command = new ArrayList<>(List.of(launcher, name, "--format=json"));
    command.add("--timeout=" + settings.timeoutSeconds());
    command.add("--jobs=" + settings.jobs());
    command.addAll(settings.flags());
    command.addAll(extra);
    command.add("--");
    command.addAll(files);
    Cost.Measured run = Cost.of(command, Duration.ofDays(7));
    Subprocess.Exit exit = run.exit();
    if (exit.status() < 0 || exit.status() > 3 || exit.out().isEmpty()) {
      throw new UsageException("soundcheck ended with status " + exit.status() + "\n" + exit.err());
    }
    return run;
  }

  static Map<String, PairVerdict> answers(String output) throws IOException {
    Map<String, PairVerdict> answers = new LinkedHashMap<>();
    try (JsonParser json = new JsonFactory().createParser(output)) {
      while (json.nextToken() == JsonToken.START_OBJECT) {
        Map<String, String> fields = new HashMap<>();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
          json.nextToken();
          fields.put(name, json.getText());
          json.skipChildren();
        }
        answers.put(
            ToolRun.key(fields.getOrDefault("file", ""), fields.getOrDefault("name", "")),
            switch (fields.getOrDefault("verdict", "")) {
              case "proved" -> PairVerdict.PROVED;
              case "refuted" -> PairVerdict.REFUTED;
              case "unknown" -> PairVerdict.TIMED_OUT;
              default -> PairVerdict.OTHER;
            });
      }
    }
    return answers;
  }
}
