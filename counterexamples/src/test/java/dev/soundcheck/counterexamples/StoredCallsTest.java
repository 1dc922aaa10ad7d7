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
          pair # @tgt refines @src|; witness: %x = 1 # define i8 @src(i8 nonnull %x) { ret i8 %x }|define i8 @tgt(i8 nonnull %x) { ret i8 0 }
          pair # @tgt refines @src|; witness: %x = 1 # define nofpclass(odd) i8 @src(i8 nofpclass(nan) %x) { ret i8 %x }|define nofpclass(odd) i8 @tgt(i8 nofpclass(nan) %x) { ret i8 0 }
          pair # @tgt refines @src|; witness: %x = 1 # define madeupcc i8 @src(i8 %x) { ret i8 1 }|define madeupcc i8 @tgt(i8 %x) { ret i8 0 }
          pair # @tgt refines @src|; witness: call returns # declare amdgpu_kernel void @g()|define void @src() {|call amdgpu_kernel void @g()|ret void }|define void @tgt() { ret void }
          pair # @tgt refines @src|; witness: %x = 1 # define i8 @src(i8 %x) {|%r = call i8 @llvm.ctpop.i8(i8 %x), !range !{i8 2, i8 4, i8 0, i8 3}|ret i8 %r }|define i8 @tgt(i8 %x) { ret i8 0 }
          claim # %x in [0,1)|; steps: 1|; witness: %x = 1 # define void @f(i8 signext zeroext %x) { ret void }
          pair # @tgt refines @src|; witness: %x = true # define void @src(i1 %x) {|br label %l|l:|br label %l }|define void @tgt(i1 %x) {|br label %l|l:|br i1 %x, label %l, label %m, !llvm.loop !0|m:|br label %l, !llvm.loop !1 }|!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}|!1 = distinct !{!1, !{!"llvm.loop.mustprogress"}}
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
