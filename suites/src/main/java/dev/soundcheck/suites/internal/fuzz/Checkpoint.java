package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.counterexamples.internal.format.AtomicFiles;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;

/** How far a campaign has come. It is saved after each unit, so that the campaign can resume. */
final class Checkpoint {
  private static final String COUNT = "count.";
  private static final String SHAPE = "shape.";
  private static final String CAUSE = "cause.";
  private static final String EXAMPLE = "example.";

  final long seed;
  long nextUnit;
  Duration spent = Duration.ZERO;
  final Map<String, Long> counts = new TreeMap<>();
  final Map<String, Long> shapes = new TreeMap<>();

  /** How many failures each cause has had. */
  final Map<String, Long> causes = new TreeMap<>();

  /** The stored file that first showed each cause. */
  final Map<String, String> examples = new TreeMap<>();

  Checkpoint(long seed) {
    this.seed = seed;
  }

  /** Reads what {@link #save} wrote, or nothing if the file is damaged. */
  static Optional<Checkpoint> load(Path file) throws IOException {
    Properties saved = new Properties();
    try {
      saved.load(new StringReader(Files.readString(file)));
      Checkpoint progress = new Checkpoint(Long.parseLong(saved.getProperty("seed")));
      progress.nextUnit = Long.parseLong(saved.getProperty("next-unit"));
      progress.spent = Duration.ofMillis(Long.parseLong(saved.getProperty("milliseconds")));
      for (String key : saved.stringPropertyNames()) {
        String name = key.substring(key.indexOf('.') + 1);
        Map<String, Long> table = progress.tables().get(key.substring(0, key.indexOf('.') + 1));
        if (table != null) {
          table.put(name, Long.valueOf(saved.getProperty(key)));
        } else if (key.startsWith(EXAMPLE)) {
          progress.examples.put(name, saved.getProperty(key));
        }
      }
      return Optional.of(progress).filter(loaded -> loaded.nextUnit >= 0);
    } catch (IllegalArgumentException | CharacterCodingException damaged) {
      return Optional.empty();
    }
  }

  void save(Path file) throws IOException {
    Properties saved = new Properties();
    saved.setProperty("seed", String.valueOf(seed));
    saved.setProperty("next-unit", String.valueOf(nextUnit));
    saved.setProperty("milliseconds", String.valueOf(spent.toMillis()));
    tables()
        .forEach(
            (prefix, table) ->
                table.forEach((name, count) -> saved.setProperty(prefix + name, count.toString())));
    examples.forEach((cause, example) -> saved.setProperty(EXAMPLE + cause, example));
    StringWriter text = new StringWriter();
    saved.store(
        text, "An unfinished campaign of soundcheck fuzz. Delete this file to start afresh.");
    AtomicFiles.write(file, text.toString());
  }

  private Map<String, Map<String, Long>> tables() {
    return Map.of(COUNT, counts, SHAPE, shapes, CAUSE, causes);
  }

  long count(String what) {
    return counts.getOrDefault(what, 0L);
  }
}
