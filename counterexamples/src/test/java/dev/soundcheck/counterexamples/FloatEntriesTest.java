package dev.soundcheck.counterexamples;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Type;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.internal.claim.value.ValueWitness;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Users have files like those in {@code floats}, so they are never edited or written again. */
class FloatEntriesTest {
  static List<EntryFile> fixtures() throws IOException, URISyntaxException {
    return new Store(Path.of(FloatEntriesTest.class.getResource("/floats").toURI())).files();
  }

  private static Entry fixture(String name) throws Exception {
    return fixtures().stream().filter(f -> f.name().equals(name)).findFirst().orElseThrow().read();
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void replaysAndIsStoredBitForBit(EntryFile file, @TempDir Path folder) throws IOException {
    Refutation found = file.read().refutation();
    assertTrue(found.reproduce().isPresent());
    Store store = new Store(folder);
    store.add(Entry.builder(found).build());
    Refutation again = store.files().get(0).read().refutation();
    assertEquals(found.inputs(), again.inputs());
    assertEquals(found.explain(), again.explain());
  }

  @ParameterizedTest
  @CsvSource({
    "pair-signaling-payload, 0xFFF4000020000000, 0xFFF4000040000000",
    "pair-wide-formats, returns fp128 0xL0000000000000001, returns fp128 0xL0000000000000002",
    "pair-wide-formats, = 0xK3FFF8000000000000001, = 0xK3FFF8000000000000000",
    "pair-denormal, preserve-sign, ieee",
    "pair-choice, choice 1, choice 0",
    "claim-choices, choice 1, choice 0"
  })
  void restsOnEachBitChoiceAndMode(String name, String old, String changed) throws Exception {
    String text = fixture(name).text().replace(old, changed);
    assertEquals(Optional.empty(), Entry.read(SourceText.of(text, name)).refutation().reproduce());
  }

  /** The first release wrote this entry, and took such an argument to be void. */
  @Test
  void anUnusedFloatNeedsNoValueEvenIfZeroIsRuledOut() throws Exception {
    Entry entry = fixture("claim-unused-parameters");
    ValueWitness stored = (ValueWitness) entry.refutation();
    Inputs inputs =
        Inputs.of(List.of(Constant.VOID, Constant.of(new Type.Int(8), -1), Constant.VOID));
    ValueWitness made = new ValueWitness(stored.claim(), inputs, 2);
    assertEquals(Optional.of("%d is 15"), made.reproduce());
    assertEquals(stored.inputs(), Entry.builder(made).build().refutation().inputs());
    String used = entry.text().replace("  ret", "  %n = fneg float %f\n  ret");
    assertEquals(
        "the witness gives no value for %f",
        assertThrows(InputException.class, () -> Entry.read(SourceText.of(used, "e")).refutation())
            .reason());
  }

  /** One letter is too little for a statistical guess at the encoding. */
  @ParameterizedTest
  @ValueSource(strings = {"é", "á", "ß", "ñ", "µ", "Ω", "я", "ש", "表", "한", "𝑥"})
  void aLoneLetterOpensAsWrittenAndAsSavedAgain(String letter, @TempDir Path folder)
      throws Exception {
    String text = fixture("claim-unused-parameters").text().replace("é", letter);
    assertTrue(text.contains("%\"" + letter + "\""));
    String windows = "\ufeff" + text.replace("\n", "\r\n");
    for (byte[] bytes :
        List.of(
            text.getBytes(UTF_8),
            text.replace("\n", "\r\n").getBytes(UTF_8),
            windows.getBytes(UTF_8),
            windows.getBytes(UTF_16LE),
            windows.getBytes(UTF_16BE))) {
      Path file = Files.write(folder.resolve("entry.ll"), bytes);
      assertEquals(text, EntryFile.at(file).read().text());
      assertTrue(Entry.read(SourceText.read(file)).refutation().reproduce().isPresent());
    }
  }
}
