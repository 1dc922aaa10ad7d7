package dev.soundcheck.counterexamples;

import dev.soundcheck.counterexamples.internal.format.AtomicFiles;
import dev.soundcheck.text.InputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * A folder of entries, one file each, which threads and processes may share.
 *
 * <p>A file's name is a hash of its failure, so there is no index to damage and no lock to leave
 * behind. An entry is written to a hidden file, flushed, and then renamed. A reader therefore sees
 * all of it or none, and a kill or a full disk touches no other entry.
 */
public final class Store {
  private final Path folder;

  /** Opens the store in {@code folder}, which is made when the first entry is added. */
  public Store(Path folder) {
    this.folder = folder;
  }

  /** Returns the folder. */
  public Path folder() {
    return folder;
  }

  /**
   * Stores {@code entry}, unless the same failure of the same subject is stored already. A file
   * that has its name but is damaged, newer or edited to be harmless is left as it is, and the
   * entry goes beside it.
   *
   * @return the file that holds the failure
   * @throws IOException if the file cannot be written, or if the entry's text would not replay as
   *     its refutation does. The store is then as it was.
   */
  public Path add(Entry entry) throws IOException {
    String name = entry.fileName();
    int dot = name.lastIndexOf('.');
    Path file = folder.resolve(name);
    for (int copy = 2; Files.exists(file); copy++) {
      if (holds(file, entry)) {
        return file;
      }
      file = folder.resolve(name.substring(0, dot) + "-" + copy + name.substring(dot));
    }
    requireFaithful(entry);
    // Two writers may race to one name. Both hold the same failure, so either may win.
    AtomicFiles.write(file, entry.text());
    return file;
  }

  /**
   * Returns the entry files in the folder and below it, in order of their paths. Those are the
   * files that end in {@code .ll}, {@code .opt} or {@code .txt} and are not hidden. A folder that
   * does not exist has none.
   *
   * @throws IOException if a folder cannot be listed
   */
  public List<EntryFile> files() throws IOException {
    List<Path> found = new ArrayList<>();
    Deque<Path> folders = new ArrayDeque<>(Files.exists(folder) ? List.of(folder) : List.of());
    while (!folders.isEmpty()) {
      // Files.walk would fail on a hidden file that another writer renames meanwhile.
      try (Stream<Path> children = Files.list(folders.remove())) {
        for (Path child : children.toList()) {
          String name = String.valueOf(child.getFileName());
          if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS) && !name.startsWith(".")) {
            folders.add(child);
          } else if (EntryFile.isEntryName(name) && Files.isRegularFile(child)) {
            found.add(child);
          }
        }
      }
    }
    return found.stream().sorted(Comparator.comparing(Path::toString)).map(EntryFile::at).toList();
  }

  private static boolean holds(Path file, Entry entry) {
    try {
      Entry stored = EntryFile.at(file).read();
      return stored.text().equals(entry.text())
          || (stored.fileName().equals(entry.fileName())
              && stored.refutation().reproduce().isPresent());
    } catch (InputException damaged) {
      return false;
    }
  }

  /** What is stored must open for good, so it is first read as a later run will read it. */
  private static void requireFaithful(Entry entry) throws IOException {
    try {
      byte[] bytes = entry.text().getBytes(StandardCharsets.UTF_8);
      if (new EntryFile("entry", "entry", () -> new ByteArrayInputStream(bytes))
              .read()
              .refutation()
              .reproduce()
              .isEmpty()
          && entry.refutation().reproduce().isPresent()) {
        throw new IOException("as text, this counterexample would not replay");
      }
    } catch (InputException e) {
      throw new IOException("as text, this counterexample could not be read: " + e.reason(), e);
    }
  }
}
