package dev.soundcheck.suites.internal;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The files that lie in a store beside its entries, and that {@code replay} passes over. */
public final class PlainFiles {
  private PlainFiles() {}

  /** Returns a short name that stands for {@code text}. */
  public static String digest(String text) {
    return HexFormat.of()
        .toHexDigits(
            UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
                .getLeastSignificantBits());
  }

  /** Returns the files of {@code folder} whose names start and end so, in order. */
  public static List<Path> list(Path folder, String prefix, String suffix) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> String.valueOf(file.getFileName()).startsWith(prefix))
          .filter(file -> file.toString().endsWith(suffix))
          .sorted()
          .toList();
    }
  }
}
