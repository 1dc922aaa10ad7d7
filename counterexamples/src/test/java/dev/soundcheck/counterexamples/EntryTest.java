package dev.soundcheck.counterexamples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.counterexamples.internal.Subject;
import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.counterexamples.internal.format.Header;
import dev.soundcheck.counterexamples.internal.format.WitnessText;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.claim.Claims;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntryTest {
  private static final String TEXT =
      """
      ; soundcheck counterexample, format 1
      ; kind: pair
      ; claim: @tgt refines @src
      ; failure: the target is poison where the source is not
      ; witness: %x = 127
      ; subject: my pass
      ; seed: 7
      ; origin: two
      ; origin: lines

      define i8 @src(i8 %x) {
        %r = add i8 %x, 1
        ret i8 %r
      }

      define i8 @tgt(i8 %x) {
        %r = add nsw i8 %x, 1
        ret i8 %r
      }
      """;

  private static Entry read(String text) {
    return Entry.read(SourceText.of(text, "e.ll"));
  }

  @Test
  void writesAndReadsVersionOne() {
    assertEquals(
        TEXT,
        Entry.builder(Folds.overflow(1, 127))
            .subject("my pass")
            .seed(7)
            .field("origin", "two\nlines")
            .build()
            .text());
    Entry entry = read(TEXT);
    assertEquals(Optional.of("my pass"), entry.subject());
    assertEquals(Optional.of("two\nlines"), entry.field("origin"));
    assertEquals(
        Optional.of("the target is poison where the source is not"),
        entry.refutation().reproduce());
  }

  @Test
  void aHarmlessWitnessDoesNotReproduce() {
    assertEquals(Optional.empty(), read(TEXT.replace("= 127", "= 126")).refutation().reproduce());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          format 1 | format 3 | 1:37: error: this entry has format 3, which needs a newer soundcheck
          ; soundcheck | ; | 1:1: error: this is no counterexample: its first line must be '; soundcheck counterexample, format 1'
          kind: pair | kind: trio | 2:9: error: this soundcheck knows no such kind of entry
          = 127 | = 999 | 5:12: error: 999 does not fit i8
          %x = 127 | %z = 127 | 5:12: error: the function has no parameter %z
          %x = 127 | no inputs | 5:12: error: the witness gives no value for %x
          %x = 127 | choice 1 (999999999 times) | 5:12: error: the witness is over the limit of 16777216 steps
          @tgt( | @other( | 1:1: error: the pair has no function @tgt
          add nsw | add now | 17:12: error: expected a type, not 'now'
          """)
  void pointsAtTheDamage(String good, String bad, String message) {
    assertEquals(
        "e.ll:" + message,
        assertThrows(InputException.class, () -> read(TEXT.replace(good, bad))).headline());
  }

  @Test
  void writesALongWitnessInRuns() {
    Constant five = Constant.of(new Type.Int(8), 5);
    List<Reply> replies = new ArrayList<>(Collections.nCopies(100_000, Reply.of(Constant.VOID)));
    replies.addAll(List.of(Reply.of(five), new Reply(Reply.Ending.DIVERGES, Constant.VOID)));
    Inputs inputs =
        new Inputs(
            List.of(IrReader.constant("<2 x i8> <undef(1|2), poison>"), Constant.VOID),
            replies,
            List.of(new Inputs.PureReply("a returns b", 2, List.of(five, five), Reply.of(five))),
            List.of(five, five),
            List.of(BigInteger.TEN));
    List<Parameter> parameters =
        List.of(
            Parameter.of("a = b", new Type.Vector(2, 8)),
            Parameter.of("p", new Type.Opaque("ptr")));
    Header header = new Header();
    WitnessText.write(parameters, inputs, header);
    assertEquals(
        List.of(
            "%\"a = b\" = <i8 undef(1|2), i8 poison>",
            "call returns (100000 times)",
            "call returns i8 5",
            "call diverges",
            "pure call 2 of @\"a returns b\" with i8 5; i8 5 returns i8 5",
            "load i8 5 (2 times)",
            "choice 10"),
        header.values("witness"));
    assertEquals(
        inputs, WitnessText.read(parameters, new Document(SourceText.of(header.text(""), ""))));
  }

  @Test
  void recheckAsksTheSubjectOrElseTheVerifier() {
    try (Verifier verifier = new Verifier()) {
      Subject other = entry -> Optional.empty();
      Subject mended = entry -> Optional.of(Result.proved("test"));
      assertEquals(
          Verdict.PROVED, Subject.recheck(read(TEXT), verifier, List.of(other, mended)).verdict());
      assertEquals(
          Verdict.UNKNOWN, Subject.recheck(read(TEXT), verifier, List.of(other)).verdict());
      assertEquals(
          Verdict.REFUTED,
          Subject.recheck(read(TEXT.replace("my pass", "none")), verifier, List.of()).verdict());
    }
  }

  @Test
  void drawsThePathAndKeepsNamesAsText() {
    String body = "br i1 %c, label %\"a\\22\", label %b\n\"a\\22\": ret i8 VALUE\nb: ret i8 0";
    Refinement claim =
        Folds.claim("i8 @f(i1 %c)", body.replace("VALUE", "1"), body.replace("VALUE", "2"));
    String dot =
        Entry.builder(new Mismatch(claim, Inputs.of(List.of(Constant.of(Type.I1, 1)))))
            .build()
            .dot()
            .orElseThrow();
    assertEquals(
        List.of(
            "  \"0/0\" -> \"0/a\\\"\" [label=\"\", color=red, penwidth=2];",
            "  \"0/0\" -> \"0/b\" [label=\"\"];",
            "  \"1/0\" -> \"1/a\\\"\" [label=\"\", color=red, penwidth=2];",
            "  \"1/0\" -> \"1/b\" [label=\"\"];"),
        dot.lines().filter(line -> line.contains("->")).toList());
  }

  @Test
  void keepsFieldsAndRemarksThatItDoesNotKnow() {
    String text = TEXT.replace("; seed:", "; A remark.\n; found-by 2: a: b\n; seed:");
    assertEquals(text, read(text).text());
    assertEquals(Optional.of("a: b"), read(text).field("found-by 2"));
  }

  @Test
  void aCallersFieldCannotChangeTheMeaning() {
    Entry.Builder builder = Entry.builder(Folds.overflow(1, 127));
    for (String key : List.of("choice", "witness", "Origin", "a: b", "")) {
      assertThrows(IllegalArgumentException.class, () -> builder.field(key, "1"));
    }
    String value = "```\ndefine void @src() {\r; witness: %x = 0\0";
    Entry entry = read(builder.field("note", value).subject(value).build().text());
    assertEquals(Map.of("%x", "127"), entry.refutation().inputs());
    assertEquals(Optional.of("```\ndefine void @src() {\n; witness: %x = 0"), entry.field("note"));
  }

  private static Entry refutedAndReadBack(Claim claim) {
    try (Verifier verifier = new Verifier()) {
      Refutation found = verifier.check(claim).refutation().orElseThrow();
      Entry entry = read(Entry.builder(found).build().text());
      assertTrue(entry.refutation().reproduce().isPresent(), entry.text());
      return entry;
    }
  }

  @Test
  void aClaimKeepsItsValueWhenNumbersAreOutOfSequence() {
    IrFunction function =
        IrReader.function("define i8 @f(i8 %0) { %3 = or i8 %0, 0  %5 = and i8 %0, 7  ret i8 %5 }");
    assertEquals("%5 in [0,7)", refutedAndReadBack(Claims.about(function, "%5 in [0,7)")).claim());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          i8 @g(i8) | noundef i8 @g(i8)
          i8 @g(i8) | range(i8 0, 9) i8 @g(i8)
          i8 @g(i8) nounwind | i8 @g(i8 noundef) nounwind
          i8 @g(i8) nounwind nofree | i8 @g(i8) nounwind willreturn
          """)
  void sidesThatDeclareACalleeDifferentlyStayDifferent(String before, String after) {
    String body = "define i8 @f(i8 %x) { %r = call i8 @g(i8 %x)  ret i8 %r }\ndeclare ";
    refutedAndReadBack(
        new Refinement(IrReader.function(body + before), IrReader.function(body + after)));
  }

  @Test
  void aCalleeMayBeNamedLikeASide() {
    String text =
        """
        declare i8 @src(i8) willreturn nounwind memory(none)
        define i8 @f() { %a = call i8 @src(i8 1)  %r = sdiv i8 %a, 2  ret i8 %r }
        """;
    Entry entry =
        refutedAndReadBack(
            new Refinement(
                IrReader.function(text), IrReader.function(text.replace("sdiv", "udiv"))));
    assertTrue(entry.field("witness").orElseThrow().startsWith("pure call 0 of @src.callee with"));
  }
}
