package dev.soundcheck.cli;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;

/** Loads the classes that common runs need, so that the launcher can put them in an archive. */
final class WarmUp {
  private WarmUp() {}

  public static void main(String[] arguments) throws IOException {
    Locale.setDefault(Locale.ROOT);
    run("warm-up.ll", "prove", "-", "--format", "json", "--timeout", "2", "--seed", "1");
    run("warm-up.ll", "prove", "-", "--name", "src_wrong", "--jobs", "1", "--engine", "auto");
    run("warm-up.ll", "validate", "-", "-");
    run("warm-up.ll", "run", "-", "--function", "src_wrong", "1", "2");
    run("warm-up.opt", "prove", "-", "--max-width", "4");
  }

  private static void run(String input, String... arguments) throws IOException {
    try (InputStream in = WarmUp.class.getResourceAsStream(input)) {
      InputStream text = new ByteArrayInputStream(in.readAllBytes());
      OutputStream nowhere = OutputStream.nullOutputStream();
      Main.run(new Terminal(text, nowhere, nowhere, false, false), arguments);
    }
  }
}
