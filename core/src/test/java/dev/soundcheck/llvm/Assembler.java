package dev.soundcheck.llvm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Asks LLVM whether a text is valid IR, and skips the test where LLVM is not installed. */
final class Assembler {
  private Assembler() {}

  static void assertAccepts(String text) throws IOException, InterruptedException {
    Process process;
    try {
      process =
          new ProcessBuilder("llvm-as-22", "--disable-output").redirectErrorStream(true).start();
    } catch (IOException e) {
      abort("llvm-as-22 is not installed");
      return;
    }
    try (OutputStream in = process.getOutputStream()) {
      in.write(text.getBytes(StandardCharsets.UTF_8));
    }
    String complaints = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals("", complaints, text);
    assertEquals(0, process.waitFor());
  }
}
