package dev.soundcheck.counterexamples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Refutation;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The files in {@code format-2} have memory, and users have files like them. They are never edited:
 * if one fails here, the code is wrong.
 */
class FormatTwoTest {
  static List<EntryFile> fixtures() throws IOException, URISyntaxException {
    return new Store(Path.of(FormatTwoTest.class.getResource("/format-2").toURI())).files();
  }

  private static Entry edited(String name, String old, String replacement) throws Exception {
    String text =
        fixtures().stream()
            .filter(f -> f.name().equals(name))
            .findFirst()
            .orElseThrow()
            .read()
            .text();
    assertTrue(text.contains(old), old);
    return Entry.read(
        SourceText.of(text.replace(old, replacement == null ? "" : replacement), "entry"));
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void replaysAndIsWrittenTheSameAgain(EntryFile file) {
    Entry entry = file.read();
    assertTrue(entry.refutation().reproduce().isPresent());
    assertEquals(entry.text(), Entry.builder(entry.refutation()).build().text());
    assertTrue(entry.dot().orElseThrow().startsWith("digraph"));
  }

  /** A fixture guards the meaning of a word only if it does no harm without that word. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      pair-alias           | block1 + 1           | block1 + 4
      pair-stored-pointer  | poison               | 00
      pair-stored-pointer  | 00>block2 00 20 01   | 00>block1 00 20 01
      pair-callee-writes   | witness: writes      | was: writes
      pair-pure-call-reads | witness: finds       | was: finds
      pair-kinds           | , dead               |
      pair-kinds           | , heap               |
      pair-kinds           | , filled with 2a     |
      claim-memory         | witness: holds       | was: holds
      claim-jump           | witness: jump        | was: jump
      claim-jump           | 715827871 iterations | 715827881 iterations
      claim-jump           | after 25 steps       | after 26 steps
      pair-jump            | witness: target jump | was: target jump
      pair-jump            | %n = -1              | %n = 1000
      """)
  void needsItsLines(String name, String old, String replacement) throws Exception {
    assertEquals(Optional.empty(), edited(name, old, replacement).refutation().reproduce());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      pair-alias           | format 2       | format 1        | a witness with memory needs format 2
      claim-jump           | format 2       | format 1        | a witness with a jump needs format 2
      claim-jump           | jump 7         | jump -7         | expected a jump such as 'jump 1000 iterations after 50 steps'
      pair-alias           | block1 + 1     | block3          | the witness has no block3
      pair-alias           | block1 + 1     | arg0            | an argument can point only into a block of the caller's
      pair-alias           | 4 bytes        | four bytes      | expected a block such as 'block1 is 8 bytes at 0x1000'
      pair-alias           | block1 is      | block40000 is   | a block's number must be below 32768
      pair-alias           | %q = block1 + 1 | writes block1: 00 | this line must follow that of a call
      pair-stored-pointer  | block2 is      | block1 is       | the witness gives block1 twice
      pair-stored-pointer  | : poison       | : poison 00     | these bytes lie outside their block
      pair-stored-pointer  | : poison       | : 100           | a byte is two hex digits, poison or undef, not '100'
      pair-callee-writes   | witness: writes | witness: finds | this line must follow that of a pure call
      """)
  void saysWhatIsDamaged(String name, String old, String replacement, String reason) {
    assertEquals(
        reason, assertThrows(InputException.class, () -> edited(name, old, replacement)).reason());
  }

  @Test
  void aClaimShowsItsMemory() throws Exception {
    Refutation witness = edited("claim-memory", "%v", "%v").refutation();
    assertEquals(
        List.of("inputs   %p = block1 + 2", "memory   block1   4 bytes: 00 00 00 01"),
        witness.explain().subList(0, 2));
    assertEquals(Map.of("%p", "block1 + 2", "block1", "4 bytes: 00 00 00 01"), witness.inputs());
  }

  @Test
  void anEntryWithoutMemoryKeepsFormatOne() throws Exception {
    for (EntryFile file : FormatOneTest.fixtures()) {
      String text = Entry.builder(file.read().refutation()).build().text();
      assertEquals(
          "; soundcheck counterexample, format 1",
          text.lines().findFirst().orElseThrow(),
          file.name());
    }
  }
}
