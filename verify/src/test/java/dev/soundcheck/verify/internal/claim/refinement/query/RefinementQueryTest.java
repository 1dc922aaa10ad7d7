package dev.soundcheck.verify.internal.claim.refinement.query;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.verify.Engine;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.Bodies;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Terms;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pairs that are only just wrong, each in a way that one obligation or one guard alone catches. */
class RefinementQueryTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofMinutes(2)).build());

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  private static RefinementQuery query(String source, String target, boolean undef) {
    String header = "i4 @f(i4 %x, i4 %y, i1 noundef %c)";
    IrFunction ours = Bodies.function(header, source);
    Terms terms = new Terms();
    return new RefinementQuery(
        terms,
        ours,
        Bodies.function(header, target),
        RefinementQuery.arguments(terms, ours, false, undef),
        terms.bool(true));
  }

  private static boolean proves(RefinementQuery query) {
    return query.check(Solver.of(VERIFIER)) instanceof QueryResult.Proved;
  }

  /** The source has the first filling for {@code ?}. The second is right, and the third wrong. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          ?|ret i4 0; ''; ''; call void @quiet(i4 0)
          ?|ret i4 0; call void @quiet(i4 0); call void @quiet(i4 0); ''
          br i1 ?, label %a, label %b|a:|call void @quiet(i4 0)|ret i4 0|b:|ret i4 0; %c; %c; true
          call void @use2(i4 0, i4 ?)|ret i4 0; 1; 1; 2
          br i1 %c, label %a, label %b|a:|call void @use2(i4 0, i4 1)|ret i4 0|b:|call void @use2(i4 0, i4 ?)|ret i4 0; 2; 2; 1
          br i1 %c, label %a, label %b|a:|call void @use2(i4 0, i4 ?)|ret i4 0|b:|call void @use2(i4 0, i4 1)|ret i4 0; 2; 2; 1
          ?|ret i4 0; ''; %r = call i4 @safe(i4 1); %r = call i4 @pure(i4 1)
          ?|ret i4 0; ''; %r = call i4 @safe(i4 1); %r = call i4 @safe(i4 1) nofree nosync norecurse
          %f = freeze i4 poison|%g = freeze i4 poison|%r = ?|ret i4 %r; select i1 undef, i4 %f, i4 %g; add i4 1, 2; and i4 undef, 3
          %r = call i4 @pure(i4 ?)|ret i4 0; 1; 1; 2
          %r = call i4 @pure(i4 1) ?|ret i4 0; ''; nounwind; nofree nosync norecurse
          call void @use(i4 1) ?|ret i4 0; nofree; ''; nosync
          ?|ret i4 0; call void @llvm.trap(); call void @llvm.trap(); ''
          <2 x i4> @f() {|ret <2 x i4> <i4 0, i4 ?>; 1; 1; 2
          <2 x i4> @f() {|ret <2 x i4> <i4 0, i4 ?>; undef; 1; poison
          %f = freeze i4 undef|%r = add i4 ?, 0|ret i4 %r; %f; 3; undef
          %f = freeze i4 undef|%r = and i4 ?, 1|call void @use(i4 %r)|ret i4 0; %f; 3; undef
          %f = freeze i4 poison|call void @use(i4 ?)|ret i4 %f; %f; %f; 0
          %r = mul i4 undef, ?|ret i4 %r; 2; 4; 3
          %f = freeze i4 poison|%r = mul i4 %f, ?|ret i4 %r; 6; 2; 3
          """)
  void aRightTargetIsProvedAndItsWrongNeighbourIsNot(
      String body, String source, String right, String wrong) {
    assertTrue(proves(query(body.replace("?", source), body.replace("?", right), true)));
    assertFalse(proves(query(body.replace("?", source), body.replace("?", wrong), true)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          ret i4 0; i4 @f(i4 %x, i4 noundef %y, i1 noundef %c) {|ret i4 0
          ret i4 %x; noundef i4 @f(i4 %x, i4 %y, i1 noundef %c) {|ret i4 %x
          call void @use(i4 0)|ret i4 0; %d = sub i4 %x, %x|call void @use(i4 %d)|ret i4 0
          ret i4 0; %n = xor i4 %x, -1|%d = xor i4 %x, %n|%q = udiv i4 1, %d|ret i4 0
          ret i4 0; %k = icmp ult i4 %x, 5|br i1 %k, label %a, label %b|a:|ret i4 0|b:|ret i4 0
          %a = call i4 @safe(i4 %x)|%d = and i4 %a, 0|ret i4 %d; %a = call i4 @safe(i4 %x)|%b = call i4 @safe(i4 %x)|%d = sub i4 %a, %b|ret i4 %d
          %r = freeze i4 %x|ret i4 %r; ret i4 %x
          %r = and i4 %x, %y|ret i4 %r; %a = and i4 %x, %y|%d = sub i4 %y, %y|%r = or i4 %a, %d|ret i4 %r
          %k = icmp eq i4 %y, 3|call void @llvm.assume(i1 %k)|%r = shl i4 %x, 1|ret i4 %r; %r = add i4 %x, %x|ret i4 %r
          {i4, i1} @f(i4 %x) {|%r = call {i4, i1} @llvm.uadd.with.overflow.i4(i4 %x, i4 1)|ret {i4, i1} %r; {i4, i1} @f(i4 %x) {|%s = add i4 %x, 1|%o = icmp eq i4 %x, -1|%a = insertvalue {i4, i1} poison, i4 %s, 0|%r = insertvalue {i4, i1} %a, i1 %o, 1|ret {i4, i1} %r
          {i4, i4} @f(i4 %x) {|%a = insertvalue {i4, i4} poison, i4 %x, 0|%r = insertvalue {i4, i4} %a, i4 0, 1|ret {i4, i4} %r; {i4, i4} @f(i4 %x) {|%d = sub i4 %x, %x|%a = insertvalue {i4, i4} poison, i4 %x, 0|%r = insertvalue {i4, i4} %a, i4 %d, 1|ret {i4, i4} %r
          br label %l|l:|%i = phi i1 [false, %0], [true, %l]|br i1 %i, label %o, label %l|o:|ret i4 0; br label %l|l:|%i = phi i1 [false, %0], [true, %l]|br i1 %i, label %o, label %l|o:|%d = sub i4 %x, %x|ret i4 %d
          """)
  void aPairThatOnlyAnUndefArgumentBreaksIsProvedOnlyWithoutOne(String source, String target) {
    assertTrue(proves(query(source, target, false).unrolling(3)));
    assertFalse(proves(query(source, target, true).unrolling(3)));
  }

  @Test
  void aSourceCannotChooseTwoArgumentsForOnePureCall() {
    String source = "%a = call i4 @safe(i4 undef)|call void @use(i4 %a)|ret i4 %a";
    String target =
        "%a = call i4 @safe(i4 0)|%b = call i4 @safe(i4 1)|call void @use(i4 %a)|ret i4 %b";
    assertFalse(proves(query(source, target, false)));
  }

  /** Exhaustive evaluation gives up on 64 bits, and the other obligations hold. */
  @ParameterizedTest
  @ValueSource(strings = {"0", "undef"})
  void anObligationThatStaysOpenLeavesThePairOpen(String masked) {
    String body =
        "i64 @f(i64 %x) {|%m = and i64 MASKED, 1|%r = ? i64 %x, 4|%s = xor i64 %r, %m|ret i64 %s"
            .replace("MASKED", masked);
    Options exhaustive = VERIFIER.options().toBuilder().engine(Engine.EXHAUSTIVE).build();
    assertInstanceOf(
        QueryResult.Unknown.class,
        query(body.replace("?", "add"), body.replace("?", "or"), true)
            .check(Solver.of(VERIFIER.withOptions(exhaustive))));
  }

  @Test
  void noUndefArgumentIsSettledByAQueryThatIsTooLargeOrTooLate() {
    StringBuilder body = new StringBuilder("%v0 = xor i4 %x, %y|");
    for (int i = 0; i < 1000; i++) {
      body.append("%v" + (i + 1) + " = mul i4 %v" + i + ", %v" + i + "|");
    }
    String huge = body + "ret i4 %v1000";
    Solver solver = Solver.of(VERIFIER);
    assertEquals(Set.of(0, 1), query(huge, huge, true).unsettledUndefs(solver));
    assertEquals(
        Set.of(0),
        query(Bodies.longChain(), Bodies.longChain(), true)
            .unsettledUndefs(solver.until(Deadline.after(Duration.ZERO))));
  }

  @Test
  void nothingIsProvedOfIterationsThatWereNotUnrolled() {
    String loop =
        "br label %l|l:|%i = phi i4 [0, %0], [%j, %l]|%j = add i4 %i, 1|%k = icmp ult i4 %i, 5"
            + "|br i1 %k, label %l, label %o|o:|ret i4 %i";
    assertTrue(proves(query(loop, "ret i4 5", true).unrolling(8)));
    assertFalse(proves(query(loop, "ret i4 4", true).unrolling(2)));
    assertFalse(proves(query("ret i4 4", loop, true).unrolling(2)));
  }

  @Test
  void anUndefArgumentIsSettledOnlyIfItEndsEveryExecutionEarly() {
    String loop =
        "br label %l|l:|%i = phi i4 [0, %0], [%j, %l]|%j = add i4 %i, 1|%k = icmp ne i4 %i, %x"
            + "|br i1 %k, label %l, label %o|o:|ret i4 %y";
    assertEquals(
        Set.of(1), query(loop, loop, true).unrolling(2).unsettledUndefs(Solver.of(VERIFIER)));
  }
}
