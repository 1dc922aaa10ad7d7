package dev.soundcheck.cli.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class NativeCacheTest {
  private final NativeCache cache = new NativeCache("com/microsoft/z3/windows/x86/");

  @TempDir Path home;

  @Test
  void firstRunsAtOnceLeaveOneWholeFolder() throws Exception {
    Path root = home.resolve("soundcheck/natives");
    ExecutorService pool = Executors.newFixedThreadPool(3);
    Set<Path> folders = new HashSet<>();
    for (Future<Path> run :
        pool.invokeAll(Collections.<Callable<Path>>nCopies(3, () -> cache.cached(root)))) {
      folders.add(run.get());
    }
    pool.shutdown();
    try (Stream<Path> left = Files.list(root)) {
      assertEquals(List.copyOf(folders), left.toList());
    }
    assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(root)));
  }

  @Test
  void theCacheIsWhereTheLauncherPutsIt() {
    assertEquals(
        Path.of("/c"), NativeCache.userCache(Map.of("HOME", "/h", "XDG_CACHE_HOME", "/c")));
    assertEquals(
        Path.of("/h/.cache"), NativeCache.userCache(Map.of("HOME", "/h", "XDG_CACHE_HOME", "c")));
  }

  @Test
  void aDamagedFolderIsMadeAgain() throws IOException {
    Path library = cache.cached(home.resolve("natives")).resolve("libz3.dll");
    long size = Files.size(library);
    Files.writeString(library, "cut short");
    assertEquals(size, Files.size(cache.cached(home.resolve("natives")).resolve("libz3.dll")));
  }

  @Test
  void aFolderThatOthersCanWriteToIsNotUsed() throws IOException {
    Path root = Files.createDirectories(home.resolve("natives"));
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertEquals(
        "another user can write to " + root,
        assertThrows(IOException.class, () -> cache.cached(root)).getMessage());
  }
}
