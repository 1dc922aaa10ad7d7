package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.opt.Subprocess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs command lines in Bash, in a folder whose {@code ./soundcheck} is the real launcher. */
final class Shell {
  private Shell() {}

  /**
   * Lays out a distribution in {@code home}, whose jar names the classes under test, and links its
   * launcher into {@code work}.
   */
  static void install(Path home, Path work) throws IOException {
    Path launcher = Files.createDirectories(home.resolve("bin")).resolve("soundcheck");
    Files.copy(Project.root().resolve("cli/src/main/dist/bin/soundcheck"), launcher);
    Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwx------"));
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.put(Attributes.Name.MAIN_CLASS, Main.class.getName());
    attributes.put(
        Attributes.Name.CLASS_PATH,
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(entry -> Path.of(entry).toUri().toString())
            .collect(Collectors.joining(" ")));
    Path jar = Files.createDirectories(home.resolve("lib")).resolve("soundcheck.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    Files.createSymbolicLink(work.resolve("soundcheck"), launcher);
  }

  /** Runs {@code command} in {@code work}. Both of its streams come back as the output. */
  static Subprocess.Exit run(Path work, String command) throws IOException {
    ProcessBuilder bash = new ProcessBuilder("bash", "-c", command).directory(work.toFile());
    Map<String, String> environment = bash.environment();
    environment.merge("PATH", work.toAbsolutePath().toString(), (old, ours) -> ours + ":" + old);
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("SOUNDCHECK_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    // A class-data archive cannot be made of folders of classes, so the launcher must not try.
    environment.put("SOUNDCHECK_ARCHIVES", "/dev/null/none");
    Subprocess.Exit exit =
        Subprocess.run(bash.redirectErrorStream(true), "", Duration.ofMinutes(5), 1 << 24);
    if (exit.ending() != Subprocess.Ending.EXITED) {
      throw new IOException(command + ": " + exit.ending());
    }
    return exit;
  }
}
