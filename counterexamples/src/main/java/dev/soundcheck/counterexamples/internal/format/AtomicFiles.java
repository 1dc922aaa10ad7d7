package dev.soundcheck.counterexamples.internal.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Writes the files of a store, so that a reader sees all of one or none. */
public final class AtomicFiles {
  private AtomicFiles() {}

  /**
   * Makes or replaces {@code file}, and its folder, by way of a hidden file that is flushed and
   * then renamed. A kill or a full disk leaves the old text, if there was one.
   */
  public static void write(Path file, String text) throws IOException {
    Path hidden = file.toAbsolutePath().resolveSibling("." + UUID.randomUUID() + ".tmp");
    Files.createDirectories(hidden.getParent());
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
