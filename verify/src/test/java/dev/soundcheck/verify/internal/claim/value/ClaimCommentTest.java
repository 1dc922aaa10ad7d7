package dev.soundcheck.verify.internal.claim.value;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.InputException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClaimCommentTest {
  private static final String FUNCTION =
      """
      define i8 @f(i8 %x, i16 %"a b") {
      entry:
        br label %loop
      loop:
        %i = phi i8 [ 0, %entry ], [ %next, %loop ]
        ; claim: CLAIM
        %next = add i8 %i, 1
        %go = icmp ult i8 %next, %x
        br i1 %go, label %loop, label %exit
      exit:
        %r = add i8 %i, 2
        ret i8 %r
      }
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%i in [-6,3)",
        "%\"a b\" in empty-set",
        "%i has bits 0??????1",
        "%i is nsw",
        "%r == (2 + {0,+,1,+,%x}<%loop> + (trunc i16 %\"a b\" to i8))",
        "%next on exit == (1 umax (%x umin_seq 3))",
        "%next on exit: (-1 * %x) is nsw",
        "%loop: i8 {0,+,1}<%loop> is nw",
        "%loop backedges <= 340282366920938463463374607431768211456",
        "%loop backedges == (%x /u 2) or 0 from %loop if i8 {0,+,1}<%loop> is nusw and %x sle 4",
        "%loop trips multiple of 4"
      })
  void aStatementPrintsAsItWasWritten(String text) {
    assertEquals(text, read(text).statement().orElseThrow().toString());
  }

  @Test
  void boundsMayBeUnsignedAndSpacedAndFollowedByAComment() {
    assertEquals(
        "%i in [-6,0)", read("%i  in [ 250 , 256 ) ; why").statement().orElseThrow().toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "%j in [0,1)|12|@f has no value or block %j",
        "i in [0,1)|12|expected a name such as %x, not 'i'",
        "%i in [0,300)|21|300 does not fit in i8",
        "%i in [0,10]|23|expected ')', as a range leaves out its upper bound, not ']'",
        "%i in [4,4)|18|the bounds are equal at i8; write full-set or empty-set",
        "%i in [0,1) or so|24|expected the end of the line, not 'or'",
        "%i is nice|18|expected nuw or nsw, not 'nice'",
        "%r is nuw|12|%r is not computed in a loop with one header",
        "%exit backedges <= 1|12|%exit is not the header of a loop",
        "%loop backedges <= -1|31|expected a count that is not negative, not '-1'",
        "%loop backedges <= %i|12|%i is not always computed before %loop",
        "%loop backedges <= 3 from %loop|12|'from' goes with '==': a bound holds however the loop is left",
        "%i == %next|12|%next is not always computed before %i",
        "%i == %\"a b\"|18|this is i16, but i8 is needed",
        "%i == {0,+,%i}<%loop>|12|%i is not always computed before %loop",
        "%i: {0,+,1}<%loop> is nuw|16|the width of this expression is not shown",
        "%i: (%x umax 1) is nuw|12|nuw applies to a sum, a product or a recurrence",
        "%i == (1 + %x)<nuw>|18|a flag is a claim of its own: write '%name: (1 + %x) is nuw'"
      })
  void aFaultIsReportedWhereItIs(String text, int column, String reason) {
    InputException error = read(text).error().orElseThrow();
    assertEquals(List.of(6, column, reason), List.of(error.line(), error.column(), error.reason()));
  }

  @Test
  void deepNestingIsAnErrorAndNoOverflow() {
    assertEquals(
        "the expression is more than 100 levels deep",
        read("%i == " + "(".repeat(100_000)).error().orElseThrow().reason());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "; Claim:", ";CLAIM :", ";; claim:", "; ; claim:", "; claims:", "; claim", "; claim -",
            "; claim;",
        "; claim\uff1a", "; claim 2:", "; claim that", "; - claim:", "; cliam:", "; clam:",
            "; claiim:", "; Clain:",
        "; preds = %a ; claim:"
      })
  void aSlipInTheMarkerStillGivesTheClaim(String marker) {
    IrModule module = withComment(marker + " %x in [0,8)");
    assertTrue(ClaimComment.mayBeIn(module) && ClaimComment.areIn(module.definitions().get(0)));
    assertEquals(List.of("%x in [0,8)"), statements(module));
    assertEquals(List.of(), ClaimComment.misplaced(module));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "; clamp %x",
        "; CHECK: %x = add",
        "; claims are cheap",
        "; we claim: %x",
        "; a ; claim: no"
      })
  void proseIsNoClaim(String comment) {
    IrModule module = withComment(comment);
    assertEquals(List.of(), statements(module));
    assertEquals(List.of(), ClaimComment.misplaced(module));
  }

  @Test
  void aLineMayHoldTwoClaims() {
    assertEquals(
        List.of("%x in [0,8)", "%x in [0,9)"),
        statements(withComment("; claim: %x in [0,8) ; claim: %x in [0,9)")));
  }

  @Test
  void aClaimThatIsNeverReadIsAnError() {
    IrModule module =
        IrReader.read(
            """
            ; Claim %x in [0,8)
            define i8 @f(i8 %x) {
              /* claim: %x in [0,8) */
              ret i8 %x
            } ; claim: %x in [0,8)
            """);
    assertEquals(
        List.of(1, 3, 5),
        ClaimComment.misplaced(module).stream().map(InputException::line).toList());
  }

  private static IrModule withComment(String comment) {
    return IrReader.read("define i8 @f(i8 %x) {\n  " + comment + "\n  ret i8 %x\n}\n");
  }

  private static List<String> statements(IrModule module) {
    return ClaimComment.read(module, module.definitions().get(0)).stream()
        .map(claim -> claim.statement().orElseThrow().toString())
        .toList();
  }

  private static ClaimComment read(String text) {
    IrModule module = IrReader.read(FUNCTION.replace("CLAIM", text));
    return ClaimComment.read(module, module.definitions().get(0)).get(0);
  }
}
