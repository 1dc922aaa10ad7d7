package dev.soundcheck.counterexamples;

import dev.soundcheck.text.InputException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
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
    Files.createDirectories(folder);
    write(entry.text(), file);
    return file;
  }

  /** Returns the entry files in the folder and below it, in order of their paths. */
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

  /** Two writers may race to one name. Both hold the same failure, so either may win. */
  private void write(String text, Path file) throws IOException {
    Path hidden = folder.resolve("." + UUID.randomUUID() + ".tmp");
    try {
      try (FileChannel channel =
          FileChannel.open(hidden, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        ByteBuffer bytes = StandardCharsets.UTF_8.encode(text);
        while (bytes.hasRemaining()) {
          channel.write(bytes);
        }
        channel.force(false);
      }
      Files.move(hidden, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(hidden);
    }
  }
}
