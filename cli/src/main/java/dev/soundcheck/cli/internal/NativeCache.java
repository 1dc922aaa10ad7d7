package dev.soundcheck.cli.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.stream.Stream;

/**
 * Unpacks native libraries once, into a folder that only this user can write to.
 *
 * <p>A folder is filled under another name and then renamed, so a run never sees half of one, and
 * of two first runs the later one just uses the earlier one's. Where there is no safe place, the
 * libraries go to a temporary folder that lasts as long as the process.
 */
public final class NativeCache {
  private static final String MANIFEST = "turnkey.xml";

  /** The libraries to load, in order; then an empty line; then every library with its size. */
  private static final String INDEX = "index";

  private final String resources;

  /**
   * @param resources the folder on the class path that holds one platform's libraries and manifest
   */
  NativeCache(String resources) {
    this.resources = resources;
  }

  /** Loads this platform's libraries from under {@code prefix} on the class path. */
  public static void load(String prefix) {
    String system = System.getProperty("os.name", "").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch", "").replace("x86_64", "amd64");
    String platform =
        (system.startsWith("mac") ? "osx" : system.startsWith("windows") ? "windows" : system)
            + "/"
            + processor;
    Path cache = userCache(System.getenv());
    try {
      new NativeCache(prefix + "/" + platform + "/")
          .load(cache.resolve("soundcheck").resolve("natives"));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot unpack Z3 for " + platform + ": " + e.getMessage(), e);
    }
  }

  /** Returns the user's cache folder, which is the one that the Unix launcher uses. */
  static Path userCache(Map<String, String> environment) {
    Path chosen = Path.of(environment.getOrDefault("XDG_CACHE_HOME", ""));
    String home = environment.getOrDefault("HOME", System.getProperty("user.home", ""));
    return chosen.isAbsolute() ? chosen : Path.of(home, ".cache");
  }

  private void load(Path root) throws IOException {
    try {
      loadFrom(cached(root));
    } catch (IOException | UnsatisfiedLinkError e) {
      // The cache may be unsafe, read-only, or on a file system that runs no code.
      Path folder = Files.createTempDirectory("soundcheck-z3");
      folder.toFile().deleteOnExit();
      unpack(folder);
      contents(folder).forEach(file -> file.toFile().deleteOnExit());
      loadFrom(folder);
    }
  }

  private static void loadFrom(Path folder) throws IOException {
    List<String> index = Files.readAllLines(folder.resolve(INDEX));
    for (String library : index.subList(0, index.indexOf(""))) {
      System.load(folder.resolve(library).toString());
    }
  }

  /** Returns a folder under {@code root} that holds the libraries, making it if need be. */
  Path cached(Path root) throws IOException {
    if (!root.isAbsolute()) {
      throw new IOException("there is no home folder");
    }
    if (root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectories(
          root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      requirePrivate(root);
      requirePrivate(Objects.requireNonNull(root.getParent()));
    } else {
      Files.createDirectories(root);
    }
    Path folder = root.resolve(key());
    if (!isWhole(folder)) {
      Path draft = Files.createTempDirectory(root, "draft");
      try {
        unpack(draft);
        if (Files.exists(folder) && !isWhole(folder)) {
          delete(folder);
        }
        Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        delete(draft);
        if (!isWhole(folder)) {
          throw e;
        }
      }
    }
    return folder;
  }

  private static void requirePrivate(Path folder) throws IOException {
    var attributes =
        Files.getFileAttributeView(folder, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
            .readAttributes();
    if (!attributes.owner().getName().equals(System.getProperty("user.name"))
        || attributes.permissions().contains(PosixFilePermission.GROUP_WRITE)
        || attributes.permissions().contains(PosixFilePermission.OTHERS_WRITE)) {
      throw new IOException("another user can write to " + folder);
    }
  }

  /** Names the folder after the jar's own checksums, so that another Z3 gets another folder. */
  private String key() throws IOException {
    if (!(resource(MANIFEST).openConnection() instanceof JarURLConnection jar)) {
      throw new IOException("the libraries are not in a jar");
    }
    long sum = 0;
    for (JarEntry entry : Collections.list(jar.getJarFile().entries())) {
      if (entry.getName().startsWith(resources)) {
        sum = sum * 1_000_003 + entry.getCrc() + entry.getSize();
      }
    }
    return "z3-" + Long.toHexString(sum);
  }

  private static boolean isWhole(Path folder) {
    try {
      List<String> index = Files.readAllLines(folder.resolve(INDEX));
      for (String line : index.subList(index.indexOf("") + 1, index.size())) {
        if (!line.equals(describe(folder.resolve(line.substring(line.indexOf(' ') + 1))))) {
          return false;
        }
      }
      return index.indexOf("") > 0;
    } catch (IOException e) {
      return false;
    }
  }

  private void unpack(Path folder) throws IOException {
    Properties manifest = new Properties();
    try (InputStream in = resource(MANIFEST).openStream()) {
      manifest.loadFromXML(in);
    }
    List<String> index = list(manifest, "load-commands");
    index.add("");
    for (String library : list(manifest, "bundled-libraries")) {
      try (InputStream in = resource(library).openStream()) {
        Files.copy(in, folder.resolve(library));
      }
      index.add(describe(folder.resolve(library)));
    }
    Files.write(folder.resolve(INDEX), index);
  }

  private static String describe(Path library) throws IOException {
    return Files.size(library) + " " + library.getFileName();
  }

  private static List<String> list(Properties manifest, String key) {
    List<String> values = new ArrayList<>();
    while (manifest.containsKey(key + "." + values.size())) {
      values.add(manifest.getProperty(key + "." + values.size()));
    }
    return values;
  }

  private URL resource(String name) throws IOException {
    URL url = NativeCache.class.getResource("/" + resources + name);
    if (url == null) {
      throw new IOException("the class path has no " + resources + name);
    }
    return url;
  }

  private static List<Path> contents(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  private static void delete(Path folder) throws IOException {
    for (Path file : contents(folder)) {
      Files.deleteIfExists(file);
    }
    Files.deleteIfExists(folder);
  }
}
