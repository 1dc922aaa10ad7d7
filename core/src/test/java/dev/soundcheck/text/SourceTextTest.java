package dev.soundcheck.text;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTextTest {
  private static final String CLEAN = "define i8 @\"größe\"() {\n  ret i8 1 ; é\n}\n";

  private static String decoded(byte[] bytes) {
    return SourceText.decode(bytes, "f.ll").text();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsWhatWindowsSaves(String charset) throws IOException {
    assertEquals(CLEAN, decoded(("\ufeff" + CLEAN.replace("\n", "\r\n")).getBytes(charset)));
  }

  @Test
  void readsStrayBytesAsLatin1BesideUtf8() {
    assertEquals(CLEAN, decoded(CLEAN.getBytes(StandardCharsets.ISO_8859_1)));
    assertEquals("ö é", decoded(new byte[] {(byte) 0xc3, (byte) 0xb6, ' ', (byte) 0xe9}));
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void readsAPipeAsAStreamAndByItsName(@TempDir Path folder) throws Exception {
    Path pipe = folder.resolve("pipe");
    assertEquals(0, new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor());
    String moreThanAPipeHolds = CLEAN.repeat(5000);
    Callable<Path> write = () -> Files.writeString(pipe, moreThanAPipeHolds);
    ExecutorService writer = Executors.newSingleThreadExecutor();
    try {
      Future<Path> written = writer.submit(write);
      try (InputStream likeStandardInput = new FileInputStream(pipe.toFile())) {
        assertEquals(moreThanAPipeHolds, SourceText.read(likeStandardInput, "-").text());
      }
      written.get();
      written = writer.submit(write);
      assertEquals(moreThanAPipeHolds, SourceText.read(pipe).text());
      written.get();
    } finally {
      writer.shutdownNow();
    }
  }

  @Test
  void makesSpacesPlainExceptInQuotes() {
    assertEquals("a b \"c\u00a0d\"", SourceText.of("a\u00a0b\u202f\"c\u00a0d\"", "").text());
  }

  @Test
  void blanksFencesAndProseButKeepsLineNumbers() {
    String review = "Is this right?\n```llvm\n" + CLEAN + "```\nThanks!";
    assertEquals("\n\n" + CLEAN + "\n", SourceText.of(review, "").text());
  }

  @Test
  void neverTakesCodeOutsideFencesForProse() {
    assertEquals("\nx\n\n" + CLEAN, SourceText.of("```\nx\n```\n" + CLEAN, "").text());
    assertEquals(CLEAN + "\n", SourceText.of(CLEAN + "```\n", "").text());
  }

  @Test
  void namesTheRemedyForBitcode() {
    byte[] bitcode = {'B', 'C', (byte) 0xc0, (byte) 0xde, 0x35};
    assertEquals(
        "f.ll: error: this is LLVM bitcode; turn it into text with llvm-dis",
        assertThrows(InputException.class, () -> decoded(bitcode)).render());
  }

  @Test
  void refusesALargeFileWithoutReadingIt(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("large.ll");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(SourceText.MAX_BYTES + 1L);
    }
    assertTrue(
        assertThrows(InputException.class, () -> SourceText.read(file))
            .reason()
            .contains("64 MiB"));
  }

  @Test
  void caretsLineUpAfterTabsAndHideControlCharacters() {
    assertEquals(
        "f:2:4: error: no\n\t? bad\n\t  ^^^",
        SourceText.of("ok\n\t\033 bad", "f").error(6, 3, "no").render());
  }

  @Test
  void namesAColourCodeAsTheCause() {
    assertEquals(
        "this is a terminal's colour code; save the text without colour",
        SourceText.of("\033[32mdefine", "f").error(0, 1, "no").reason());
  }

  @Test
  void showsOnlyThePartOfALongLineThatMatters() {
    String line = "a".repeat(500) + "!" + "b".repeat(500);
    assertEquals(
        List.of(
            "f:1:501: error: no", "..." + line.substring(400, 600) + "...", " ".repeat(103) + "^"),
        SourceText.of(line, "f").error(500, 1, "no").render().lines().toList());
  }
}
