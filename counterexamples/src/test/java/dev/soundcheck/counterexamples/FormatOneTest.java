package dev.soundcheck.counterexamples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.counterexamples.internal.format.Kind;
import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.text.SourceText;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The files in {@code format-1} were written by the first release, and users have files like them.
 * They are never edited or written again: if one fails here, the code is wrong.
 */
class FormatOneTest {
  static List<EntryFile> fixtures() throws IOException, URISyntaxException {
    return new Store(Path.of(FormatOneTest.class.getResource("/format-1").toURI())).files();
  }

  private static Entry read(String text) {
    return Entry.read(SourceText.of(text, "entry"));
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void opensWholeAndReplays(EntryFile file) {
    Entry entry = file.read();
    assertTrue(entry.refutation().reproduce().isPresent());
    assertFalse(entry.refutation().explain().isEmpty());
    assertTrue(entry.dot().orElseThrow().startsWith("digraph"));

    Entry again = read(Entry.builder(entry.refutation()).build().text());
    for (String key :
        List.of(
            "kind",
            "claim",
            "witness",
            "steps",
            "typing",
            "predicate",
            "analysis",
            "choice",
            "rule",
            "from",
            "to")) {
      assertEquals(entry.field(key), again.field(key), key);
    }
    assertEquals(entry.refutation().explain(), again.refutation().explain());
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void opensAsPeoplePasteIt(EntryFile file) {
    Entry entry = file.read();
    String text = entry.text();
    for (String pasted :
        List.of(
            "\n \n" + text,
            "It fails:\n```\n" + text + "```\nSee:\n```sh\nsoundcheck replay\n```\n",
            "You wrote:\n" + text.replaceAll("(?m)^", "> ") + "\nStill so.",
            text.replaceAll("(?m)^", "    "),
            text.replace("\n", "\r\r\n"))) {
      Entry again = read(pasted);
      assertEquals(entry.field("witness"), again.field("witness"), pasted);
      assertEquals(entry.fileName(), again.fileName(), pasted);
      assertTrue(again.text().startsWith("; soundcheck"), pasted);
    }
  }

  /** A fixture guards the meaning of a line only if it does no harm without that line. */
  @ParameterizedTest
  @CsvSource({
    "pair-call-diverges, witness: call diverges",
    "pair-call-unwinds, witness: call unwinds",
    "pair-struct-reply, witness: call returns",
    "pair-pure-call, witness: pure call",
    "pair-pure-call-epochs, witness: pure call",
    "pair-odd-names, witness: pure call",
    "pair-undef-lane, witness: choice",
    "pair-choice-order, witness: choice",
    "pair-choice-lanes, witness: choice",
    "pair-frozen-poison, witness: choice",
    "pair-read-twice, witness: choice",
    "claim-loads, witness: load",
    "claim-calls, witness: call returns",
    "claim-choice, witness: choice",
    "rule-analyses, analysis: ComputeNumSignBits",
    "rule-analyses, analysis: MaskedValueIsZero",
    "rule-choices, choice:"
  })
  void needsItsLines(String name, String start) throws Exception {
    String text =
        fixtures().stream()
            .filter(f -> f.name().equals(name))
            .findFirst()
            .orElseThrow()
            .read()
            .text();
    String without = text.replace("; " + start, "; was " + start);
    if (!without.contains("; witness:")) {
      without = without.replace("; subject:", "; witness: no inputs\n; subject:");
    }
    assertEquals(Optional.empty(), read(without).refutation().reproduce());
  }

  @Test
  void everyKindHasAFixture() throws Exception {
    assertEquals(
        Kinds.all().stream().map(Kind::name).collect(Collectors.toSet()),
        fixtures().stream().map(file -> file.read().kind()).collect(Collectors.toSet()));
  }

  @Test
  void theCatalogReplays() {
    assertFalse(Catalog.files().isEmpty());
    for (EntryFile file : Catalog.files()) {
      assertTrue(file.read().refutation().reproduce().isPresent(), file.location());
    }
  }
}
