package dev.soundcheck.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.runner.internal.opt.Subprocess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the checkout's launcher in a small checkout whose Maven is a script. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the launcher is a shell script")
class LauncherTest {
  private static final String MAVEN =
      """
      echo built >> builds.log
      echo 'build output'
      cat > /dev/null
      grep -q broken core/src/main/A.java && exit 1
      sleep 0.3
      mkdir -p cli/target/quick/dist/soundcheck-1/bin
      cp product cli/target/quick/dist/soundcheck-1/bin/soundcheck
      """;

  @TempDir Path folder;
  private Path root;
  private Path source;

  @BeforeEach
  void makeCheckout() throws IOException {
    root = folder.resolve("a checkout");
    source = Files.createDirectories(root.resolve("core/src/main")).resolve("A.java");
    Files.writeString(source, "one");
    Files.writeString(root.resolve("pom.xml"), "");
    Files.copy(
        Project.root().resolve("soundcheck"),
        root.resolve("soundcheck"),
        StandardCopyOption.COPY_ATTRIBUTES);
    Files.createSymbolicLink(folder.resolve("link"), Path.of("a checkout/soundcheck"));
    script(root.resolve("product"), "printf '%s|' \"$@\"; cat; ls link; exit 3");
    script(folder.resolve("mvn"), MAVEN);
  }

  private static void script(Path file, String body) throws IOException {
    Files.writeString(file, "#!/bin/sh\n" + body + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Subprocess.Exit launch() {
    ProcessBuilder command = new ProcessBuilder("./link", "a b", "*").directory(folder.toFile());
    command.environment().merge("PATH", folder.toString(), (old, ours) -> ours + ":" + old);
    try {
      return Subprocess.run(command, "input|", Duration.ofMinutes(2), 1 << 20);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int builds() throws IOException {
    return Files.readAllLines(root.resolve("builds.log")).size();
  }

  private void edit(String text) throws IOException {
    Files.writeString(source, text);
    Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(60)));
  }

  @Test
  void twoFirstRunsBuildOnceAndPassEverythingOn() throws IOException {
    CompletableFuture<Subprocess.Exit> other = CompletableFuture.supplyAsync(this::launch);
    for (Subprocess.Exit exit : List.of(launch(), other.join())) {
      assertEquals("a b|*|input|link\n", exit.out(), exit.err());
      assertEquals(3, exit.status());
    }
    assertEquals(1, builds());
  }

  @Test
  void onlyAChangeOfContentRebuilds() throws IOException {
    launch();
    edit("one");
    assertEquals("", launch().err());
    edit("two");
    assertTrue(launch().err().contains("build output"));
    assertEquals(2, builds());
  }

  @Test
  void aFailedBuildNeverRunsTheStaleOne() throws IOException {
    launch();
    edit("broken");
    Subprocess.Exit exit = launch();
    assertEquals("", exit.out());
    assertEquals(4, exit.status());
  }
}
