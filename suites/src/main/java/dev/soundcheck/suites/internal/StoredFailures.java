package dev.soundcheck.suites.internal;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.EntryFile;
import dev.soundcheck.counterexamples.Store;
import dev.soundcheck.counterexamples.internal.format.AtomicFiles;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Refutation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The failures that earlier runs stored. A failure with a witness is an entry. Any other failure,
 * such as a pass that threw, is a {@code .case} file that holds just the input.
 */
public final class StoredFailures {
  private final Optional<Path> folder;
  private final String flaw;
  private final Map<String, List<Refutation>> bySubject = new HashMap<>();
  private final Consumer<String> warnings;

  /**
   * Reads the store in {@code folder}, if there is one.
   *
   * @param flaw noted in each new entry, unless empty
   * @param warnings told of each file that cannot be read
   */
  public StoredFailures(Optional<Path> folder, String flaw, Consumer<String> warnings)
      throws IOException {
    this.folder = folder;
    this.flaw = flaw;
    this.warnings = warnings;
    for (EntryFile file :
        folder.isEmpty() ? List.<EntryFile>of() : new Store(folder.get()).files()) {
      try {
        Entry entry = file.read();
        bySubject
            .computeIfAbsent(entry.subject().orElse(""), s -> new ArrayList<>())
            .add(entry.refutation());
      } catch (InputException e) {
        warnings.accept("skipped " + e.headline());
      }
    }
  }

  <T> List<T> recall(String subject, Property<T> property) throws IOException {
    List<T> cases = new ArrayList<>();
    bySubject
        .getOrDefault(subject, List.of())
        .forEach(stored -> property.recall(stored).ifPresent(cases::add));
    for (Path file :
        folder.isEmpty()
            ? List.<Path>of()
            : PlainFiles.list(folder.get(), PlainFiles.digest(subject), ".case")) {
      try {
        property.read(SourceText.read(file).text()).ifPresent(cases::add);
      } catch (InputException e) {
        warnings.accept("skipped " + file + ": " + e.reason());
      }
    }
    return cases;
  }

  Entry entry(String subject, Refutation refutation, long seed) {
    Entry.Builder entry = Entry.builder(refutation).subject(subject).seed(seed);
    return (flaw.isEmpty() ? entry : entry.field("flaw", flaw)).build();
  }

  /** Returns the file that now holds a case's text, or nothing if there is no store. */
  Optional<Path> keep(String subject, String text) throws IOException {
    if (folder.isEmpty()) {
      return Optional.empty();
    }
    Path file =
        folder.get().resolve(PlainFiles.digest(subject) + "-" + PlainFiles.digest(text) + ".case");
    AtomicFiles.write(file, text);
    return Optional.of(file);
  }
}
