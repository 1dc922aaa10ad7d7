package dev.soundcheck.counterexamples;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** The known miscompiles that ship with soundcheck. A later release may have more. */
public final class Catalog {
  private static final String FOLDER = "catalog/";

  private Catalog() {}

  /** Returns the catalog's entries in order of their names. */
  public static List<EntryFile> files() {
    try {
      return names().stream()
          .filter(EntryFile::isEntryName)
          .sorted()
          .map(name -> new EntryFile(name, FOLDER + name, () -> open(name)))
          .toList();
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("the catalog cannot be read", e);
    }
  }

  private static List<String> names() throws IOException, URISyntaxException {
    URL folder = Catalog.class.getResource(FOLDER);
    if (folder == null) {
      return List.of();
    }
    if (folder.openConnection() instanceof JarURLConnection connection) {
      String prefix = connection.getEntryName();
      connection.setUseCaches(false);
      try (JarFile jar = connection.getJarFile()) {
        return jar.stream()
            .map(JarEntry::getName)
            .filter(name -> name.startsWith(prefix))
            .map(name -> name.substring(prefix.length()))
            .toList();
      }
    }
    try (Stream<Path> files = Files.list(Path.of(folder.toURI()))) {
      return files.map(file -> String.valueOf(file.getFileName())).toList();
    }
  }

  private static InputStream open(String name) {
    return Objects.requireNonNull(Catalog.class.getResourceAsStream(FOLDER + name));
  }
}
