package dev.soundcheck.counterexamples;

import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * A file that should hold an entry. It is read only when asked, so a damaged one harms no other.
 */
public final class EntryFile {
  /** Opens the file's bytes. */
  @FunctionalInterface
  interface Opener {
    InputStream open() throws IOException;
  }

  /** One byte more than {@link SourceText} accepts. */
  private static final int MOST_BYTES_READ = (64 << 20) + 1;

  private final String fileName;
  private final String location;
  private final Opener opener;

  EntryFile(String fileName, String location, Opener opener) {
    this.fileName = fileName;
    this.location = location;
    this.opener = opener;
  }

  /** Returns the entry file at {@code path}, which need not be in a store, and is not read yet. */
  public static EntryFile at(Path path) {
    return new EntryFile(
        String.valueOf(path.getFileName()), path.toString(), () -> Files.newInputStream(path));
  }

  /** Returns the entry's name: that of its file, without the extension. */
  public String name() {
    int dot = fileName.lastIndexOf('.');
    return dot > 0 ? fileName.substring(0, dot) : fileName;
  }

  /** Returns where the file is, for a message: its path, or {@code catalog/} and its name. */
  public String location() {
    return location;
  }

  /**
   * Reads the entry.
   *
   * @throws InputException if the file cannot be read, is damaged, or is of a newer version
   */
  public Entry read() {
    try (InputStream in = opener.open()) {
      // The format says UTF-8, and a detector can misread a lone letter of that. Only a file that
      // was saved again in another encoding is decoded as other input is.
      byte[] bytes = in.readNBytes(MOST_BYTES_READ);
      String stored = new String(bytes, StandardCharsets.UTF_8);
      return Entry.read(
          bytes.length < MOST_BYTES_READ
                  && Arrays.equals(stored.getBytes(StandardCharsets.UTF_8), bytes)
              ? SourceText.of(stored, location)
              : SourceText.read(new ByteArrayInputStream(bytes), location));
    } catch (IOException e) {
      throw new InputException(location, "the file cannot be read: " + e);
    }
  }

  /** Returns the {@link #location}. */
  @Override
  public String toString() {
    return location;
  }

  /** Entries have these extensions. Hidden files include those that are being written. */
  static boolean isEntryName(String fileName) {
    return !fileName.startsWith(".")
        && (fileName.endsWith(".ll") || fileName.endsWith(".opt") || fileName.endsWith(".txt"));
  }
}
