package dev.soundcheck.counterexamples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StructureEntriesTest {
  private static String text(String name) {
    try (InputStream in = StructureEntriesTest.class.getResourceAsStream("/format-1/" + name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Entry read(String text) {
    return Entry.read(SourceText.of(text, "entry"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rewrite-loop.ll   | %v0 = add i1 %x, false | %v0 = freeze i1 %x",
        "branch-weights.ll | icmp ule i1 %x, false  | icmp ugt i1 %x, false",
        "placement.ll      | at %b1:0               | at %b0:0",
        "region-graph.txt  | b4 b5 b3               | b4 b3 b5"
      })
  void entrySurvivesWritingAndIsHarmlessOnceRepaired(String name, String wrong, String right) {
    Entry entry = read(text(name));
    Entry again = read(Entry.builder(entry.refutation()).build().text());
    assertEquals(
        entry.refutation().reproduce().orElseThrow(), again.refutation().reproduce().orElseThrow());
    assertEquals(entry.refutation().explain(), again.refutation().explain());
    assertTrue(entry.dot().orElseThrow().startsWith("digraph"));
    assertEquals(Optional.empty(), read(text(name).replace(wrong, right)).refutation().reproduce());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rewrite-loop.ll   | ; witness:  | ; remark:   | the header needs lines",
        "branch-weights.ll | to: %m      | to: %d      | the two selects do not have",
        "placement.ll      | at %b1:0    | at %gone:0  | the body has no %gone",
        "region-graph.txt  | b4 b5 b3    | b4 b9 b3    | there is no node called",
        "region-graph.txt  | block b5    | blob b5     | the body is no region graph: line 13"
      })
  void damageIsNamed(String name, String sound, String damaged, String reason) {
    String text = text(name).replace(sound, damaged);
    String found = assertThrows(InputException.class, () -> read(text)).reason();
    assertTrue(found.startsWith(reason), found);
  }
}
