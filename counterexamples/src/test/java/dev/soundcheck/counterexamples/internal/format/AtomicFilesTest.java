package dev.soundcheck.counterexamples.internal.format;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it needs links and POSIX permissions")
class AtomicFilesTest {
  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void makeFile() throws IOException {
    file = Files.writeString(folder.resolve("file"), "old");
  }

  private Path link(String name, String target) throws IOException {
    return Files.createSymbolicLink(folder.resolve(name), Path.of(target));
  }

  @Test
  void aReaderOfTheOldFileSeesAllOfIt() throws IOException {
    try (InputStream reader = Files.newInputStream(file)) {
      AtomicFiles.writeOutput(link("link", "file"), "new");
      assertEquals("old", new String(reader.readAllBytes(), StandardCharsets.UTF_8));
    }
    assertEquals("new", Files.readString(file));
    assertTrue(Files.isSymbolicLink(folder.resolve("link")));
  }

  @Test
  void permissionsStay() throws IOException {
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-----"));
    AtomicFiles.writeOutput(file, "new");
    assertEquals("rwxr-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
  }

  @Test
  void aReadOnlyFileIsRefused() throws IOException {
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--"));
    assumeTrue(!Files.isWritable(file), "root may write any file");
    assertThrows(IOException.class, () -> AtomicFiles.writeOutput(file, "new"));
    assertEquals("old", Files.readString(file));
  }

  @Test
  void aDanglingLinkGetsItsTargetAndALoopOfLinksIsAnError() throws IOException {
    link("second", "absent");
    AtomicFiles.writeOutput(link("first", "second"), "new");
    assertEquals("new", Files.readString(folder.resolve("absent")));
    assertThrows(IOException.class, () -> AtomicFiles.writeOutput(link("loop", "loop"), "new"));
  }

  @Test
  void aLinkInAStoreIsNotFollowed() throws IOException {
    AtomicFiles.write(link("link", "file"), "new");
    assertEquals("old", Files.readString(file));
    assertEquals("new", Files.readString(folder.resolve("link")));
  }
}
