package dev.soundcheck.counterexamples;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.text.SourceText;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Entries as the first release wrote them, with calls that the reader now judges more strictly. In
 * an entry, {@code |} separates lines.
 */
class StoredCallsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          claim # %r in [0,33)|; steps: 2|; witness: %x = 4294967296 # declare i32 @ffsl(i64)|define i32 @f(i64 %x) {|%r = call i32 @ffsl(i64 %x)|ret i32 %r }
          pair # @tgt refines @src|; witness: %x = 4 # declare i32 @fls(i32)|define i32 @src(i32 %x) {|%r = call i32 @fls(i32 %x)|ret i32 %r }|define i32 @tgt(i32 %x) { ret i32 0 }
          pair # @tgt refines @src|; witness: %x = 4 # declare i32 @flsl(i64)|define i32 @src(i64 %x) { ret i32 0 }|define i32 @tgt(i64 %x) {|%r = call i32 @flsl(i64 %x)|ret i32 %r }
          pair # @tgt refines @src|; witness: call returns # declare void @g(i8)|define void @src() {|call void @g(i8 0)|ret void }|define void @tgt() {|call void @g(i8 1) mustprogress|ret void }
          pair # @tgt refines @src|; witness: call returns # declare void @g(...)|define void @src() {|call void (...) @g(i8 0)|ret void }|define void @tgt() {|call void @g(i8 1)|ret void }
          """)
  void opensAndReplays(String kind, String claim, String body) {
    String text =
        "; soundcheck counterexample, format 1|; kind: "
            + kind
            + "|; claim: "
            + claim
            + "||"
            + body;
    Entry entry = Entry.read(SourceText.of(text.replace('|', '\n'), "entry"));
    assertTrue(entry.refutation().reproduce().isPresent());
  }
}
