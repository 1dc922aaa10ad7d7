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
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTextTest {
  private static final String CLEAN = "define i8 @\"größe\"() {\n  ret i8 1 ; é\n}\n";

  private static String decoded(byte[] bytes) throws IOException {
    return SourceText.decode(bytes, "f.ll").text();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void readsWhatWindowsSaves(String charset) throws IOException {
    assertEquals(CLEAN, decoded(("\ufeff" + CLEAN.replace("\n", "\r\n")).getBytes(charset)));
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8, größe",
    "UTF-8, é",
    "UTF-8, 表示",
    "ISO-8859-1, café",
    "windows-1252, œuvre à 5 €",
    "Shift_JIS, 足し算の表示",
    "windows-1251, сумма"
  })
  void readsNamesInAnEncodingWithoutAMark(String charset, String name) throws IOException {
    String text = "define i8 @\"" + name + "\"() {\n  ret i8 1\n}\n";
    assertEquals(text, decoded(text.getBytes(charset)));
  }

  @Test
  void readsLatin1AndTheShortestFiles() throws IOException {
    // Three letters are too few to tell the alphabet, but the rest of the text is whole.
    assertEquals(
        CLEAN.replaceAll("\\P{ASCII}", "?"),
        decoded(CLEAN.getBytes(StandardCharsets.ISO_8859_1))
            .replaceAll("\\p{L}(?<!\\p{ASCII})", "?"));
    assertEquals("ret i8 1", decoded("ret\u00a0i8 1".getBytes(StandardCharsets.ISO_8859_1)));
    assertEquals("", decoded(new byte[0]));
    assertEquals("", decoded("\ufeff".getBytes(StandardCharsets.UTF_8)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\u00ef\u00bb\u00bf", "; caf\u00c3\u00a9\n"})
  void twoNamesStayTwoOrTheFileIsRefused(String octetsBefore) throws IOException {
    int read = 0;
    for (char a = 0x80; a <= 0xff; a++) {
      for (char b : new char[] {0x81, 0x8d, 0xe9, 0xff}) {
        String octets = octetsBefore + "@\"f" + a + "\"\n@\"f" + b + "\"\n";
        try {
          List<String> names =
              decoded(octets.getBytes(StandardCharsets.ISO_8859_1))
                  .lines()
                  .filter(line -> line.startsWith("@"))
                  .toList();
          assertEquals(a == b, names.get(0).equals(names.get(1)), octets);
          read++;
        } catch (InputException refused) {
          assertTrue(refused.line() > 0 && refused.reason().contains("encoding"), octets);
        }
      }
    }
    assertEquals(octetsBefore.length() == 3, read == 0, "only a mark makes every such byte stray");
  }

  @Test
  void aStrayByteInACommentOrASpeltReplacementIsNoLoss() throws IOException {
    byte[] stray = "\u00ef\u00bb\u00bfx ; \"\u00e9\"".getBytes(StandardCharsets.ISO_8859_1);
    assertEquals("x ; \"\ufffd\"", decoded(stray));
    assertEquals("@\"é\ufffd\"", decoded("@\"é\ufffd\"".getBytes(StandardCharsets.UTF_8)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-32BE"})
  void namesAMissingMarkAsTheCause(String charset) {
    assertTrue(
        assertThrows(InputException.class, () -> decoded(CLEAN.getBytes(charset)))
            .reason()
            .contains("without a byte-order mark"));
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
