package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.Store;
import dev.soundcheck.counterexamples.internal.format.AtomicFiles;
import dev.soundcheck.suites.internal.PlainFiles;
import dev.soundcheck.text.SourceText;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;

/**
 * One failure of {@code opt}, as text that can travel between machines.
 *
 * @param cause the same for failures that are likely to be one bug
 * @param text an entry; or, if {@code opt} crashed or hung, the function on which it did
 */
public record OptFailure(String cause, String reason, String text, boolean isEntry)
    implements Serializable {
  /** Stores this finding in {@code folder}, unless it is there, and returns its file. */
  Path keep(Path folder) throws IOException {
    if (isEntry) {
      return new Store(folder).add(entry());
    }
    Path file = folder.resolve("crash-" + PlainFiles.digest(text) + ".case");
    AtomicFiles.write(file, text);
    return file;
  }

  Entry entry() {
    return Entry.read(SourceText.of(text, "<finding>"));
  }
}
