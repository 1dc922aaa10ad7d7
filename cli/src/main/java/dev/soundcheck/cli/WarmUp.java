package dev.soundcheck.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Loads the classes that common runs need, so that the launcher can put them in an archive. */
final class WarmUp {
  private WarmUp() {}

  public static void main(String[] arguments) throws IOException {
    Locale.setDefault(Locale.ROOT);
    Path folder = Files.createTempDirectory("soundcheck");
    String pairs = unpack("warm-up.ll", folder);
    String rules = unpack("warm-up.opt", folder);
    try {
      Terminal terminal = Terminal.ofProcess();
      Main.run(terminal, "prove", pairs);
      Main.run(
          terminal, "prove", folder.toString(), "--format=json", "--max-width", "4", "--no-shrink");
      Main.run(terminal, "prove", pairs, "--name", "src_wide", "--engine", "z3", "--timeout", "5");
      Main.run(terminal, "validate", pairs, pairs);
      Main.run(terminal, "run", pairs, "--function", "src_wrong", "1", "2");
    } finally {
      Files.delete(Path.of(pairs));
      Files.delete(Path.of(rules));
      Files.delete(folder);
    }
  }

  private static String unpack(String name, Path folder) throws IOException {
    try (InputStream in = WarmUp.class.getResourceAsStream(name)) {
      Files.copy(in, folder.resolve(name));
      return folder.resolve(name).toString();
    }
  }
}
