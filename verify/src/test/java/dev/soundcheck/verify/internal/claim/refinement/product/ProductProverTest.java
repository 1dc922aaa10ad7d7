package dev.soundcheck.verify.internal.claim.refinement.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.Bodies;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Shows the induction pairs that are only just wrong. A whole check refutes them by a search before
 * it tries induction, and so would hide a prover that accepts them.
 */
class ProductProverTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofMinutes(2)).build());

  /** The start of a loop, up to its phis. */
  private static final String HEAD = "br label %loop|loop:";

  /** The end of a loop that a callee steers. */
  private static final String LATCH =
      "%go = call i1 @more()|br i1 %go, label %loop, label %out|out:";

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  private static IrFunction function(String body) {
    return Bodies.function("i4 @f(i4 %x)", body.replace("HEAD", HEAD).replace("LATCH", LATCH));
  }

  private static boolean proves(String source, String target, boolean poison, Set<Integer> undef) {
    return new ProductProver(function(source), function(target), poison, undef)
        .prove(Solver.of(VERIFIER));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          ret i4 %x; i4 @f(i4 noundef %x) {|ret i4 %x
          ret i4 %x; noundef i4 @f(i4 %x) {|ret i4 %x
          call void @use(i4 %x)|ret i4 0; call void @use(i4 noundef %x)|ret i4 0
          %r = call i4 @same(i4 %x)|ret i4 0; %r = call noundef i4 @same(i4 %x)|ret i4 0
          ret i4 0; %d = sub i4 %x, %x|ret i4 %d
          call void @use(i4 0)|ret i4 0; %d = sub i4 %x, %x|call void @use(i4 %d)|ret i4 0
          ret i4 0; %k = icmp eq i4 %x, %x|call void @llvm.assume(i1 %k)|ret i4 0
          ret i4 0; %k = icmp eq i4 %x, %x|br i1 %k, label %a, label %b|a:|ret i4 0|b:|ret i4 1
          ret i4 0; %n = xor i4 %x, -1|%d = xor i4 %x, %n|%q = udiv i4 1, %d|ret i4 0
          %r = call i4 @same(i4 %x)|ret i4 0; %r = call i4 @same(i4 %x)|%d = sub i4 %r, %x|ret i4 %d
          %a = call i4 @safe(i4 %x)|%d = and i4 %a, 0|ret i4 %d; %a = call i4 @safe(i4 %x)|%b = call i4 @safe(i4 %x)|%d = sub i4 %a, %b|ret i4 %d
          %r = freeze i4 %x|ret i4 %r; ret i4 %x
          ret i4 0; %v = insertelement <2 x i4> poison, i4 %x, i32 0|%s = shufflevector <2 x i4> %v, <2 x i4> poison, <2 x i32> zeroinitializer|%w = bitcast <2 x i4> %s to i8|%m = urem i8 %w, 17|%r = trunc i8 %m to i4|ret i4 %r
          ret i4 0; %k = icmp ult i4 %x, 5|br i1 %k, label %a, label %b|a:|ret i4 0|b:|ret i4 0
          HEAD|LATCH|ret i4 0; HEAD|%p = phi i4 [%x, %0], [%p, %loop]|LATCH|%k = icmp ult i4 %p, 5|br i1 %k, label %a, label %b|a:|ret i4 0|b:|ret i4 0
          HEAD|%p = phi i4 [%x, %0], [%q, %loop]|%q = add i4 %p, 1|LATCH|ret i4 %p; HEAD|%p = phi i4 [%x, %0], [%q, %loop]|%q = add i4 %p, 1|LATCH|%k = icmp ult i4 %p, 5|br i1 %k, label %a, label %b|a:|ret i4 %p|b:|ret i4 %p
          ret i4 0; %w = zext i4 %x to i32|%r = call i32 @ffs(i32 %w)|%d = sub i32 %r, %r|%t = trunc i32 %d to i4|ret i4 %t
          %m = and i4 %x, 1|HEAD|LATCH|ret i4 %m; %m = and i4 %x, 1|HEAD|%p = phi i4 [%m, %0], [%q, %loop]|%d = sub i4 %p, %m|%q = add i4 %d, %m|LATCH|ret i4 %p
          HEAD|LATCH|ret i4 0; HEAD|%p = phi i4 [0, %0], [%q, %loop]|%r = phi i4 [0, %0], [%p, %loop]|%q = sub i4 %x, %x|LATCH|ret i4 %r
          """)
  void aPairThatOnlyAnUndefArgumentBreaksIsProvedOnlyWithoutOne(String source, String target) {
    assertTrue(proves(source, target, false, Set.of()));
    assertFalse(proves(source, target, false, Set.of(0)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          ret i4 %x; i4 @f(i4 noundef %x) {|ret i4 %x
          ret i4 0; %r = and i4 %x, 0|ret i4 %r
          HEAD|LATCH|ret i4 0; HEAD|%p = phi i4 [0, %0], [%x, %loop]|LATCH|%r = and i4 %p, 0|ret i4 %r
          """)
  void aPairThatOnlyAPoisonArgumentBreaksIsProvedOnlyWithoutOne(String source, String target) {
    assertTrue(proves(source, target, false, Set.of()));
    assertFalse(proves(source, target, true, Set.of()));
  }

  /** The source has the first filling for {@code ?}. The second is right, and the third wrong. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          HEAD|LATCH|ret i4 ?; 0; 0; undef
          HEAD|LATCH|%r = and i4 undef, ?|ret i4 %r; 1; 1; 3
          HEAD|LATCH|%m = and i4 undef, 1|%r = ?|ret i4 %r; shl i4 %m, 1; mul i4 %m, 2; add i4 %m, %m
          HEAD|LATCH|%r = extractelement <2 x i4> ?, i32 0|ret i4 %r; <i4 0, i4 1>; <i4 0, i4 2>; <i4 undef, i4 1>
          HEAD|%v = phi <2 x i4> [<i4 ?, i4 1>, %0], [%v, %loop]|LATCH|%e = extractelement <2 x i4> %v, i32 0|%d = sub i4 %e, %e|ret i4 %d; 0; 0; undef
          HEAD|LATCH|br i1 ?, label %a, label %b|a:|ret i4 1|b:|ret i4 2; true; true; false
          HEAD|LATCH|?|a:|ret i4 1|b:|ret i4 2; br label %a; br i1 true, label %a, label %b; br i1 false, label %a, label %b
          HEAD|%i = phi i4 [0, %0], [%j, %loop]|%j = add ? i4 %i, 1|LATCH|ret i4 %i; nuw; nuw; nsw
          HEAD|%i = phi i4 [0, %0], [%j, %loop]|%j = add i4 %i, 1|%k = ? i4 %i, 15|LATCH|ret i4 %k; and; and; urem
          %f = freeze i4 poison|HEAD|call void @use(i4 ?)|LATCH|ret i4 %f; %f; %f; 0
          i4 @f(i4 %x) ? {|HEAD|br label %loop; nounwind; nounwind; mustprogress
          i4 @f(i4 %x) ? {|HEAD|call void @quiet(i4 0)|br label %loop; mustprogress; mustprogress; willreturn
          HEAD|%k = icmp ? i4 0, 0|br i1 %k, label %loop, label %out|out:|ret i4 0; eq; ule; ne
          HEAD|%k = icmp ? i4 0, 0|br i1 %k, label %loop, label %out|out:|call void @llvm.trap()|unreachable; eq; ule; ne
          HEAD|?; br label %loop; br label %loop; ret i4 0
          HEAD|?|br label %loop; ''; ''; call void @llvm.trap()
          ?|br label %next|next:|HEAD|call void @use(i4 0)|br label %loop; %r = call i4 @partial(i4 0); %r = call i4 @partial(i4 0); ''
          HEAD|br label %loop ?; ''; ''; , !llvm.loop !0
          """)
  void aRightTargetIsProvedAndItsWrongNeighbourIsNot(
      String body, String source, String right, String wrong) {
    assertTrue(proves(body.replace("?", source), body.replace("?", right), true, Set.of()));
    assertFalse(proves(body.replace("?", source), body.replace("?", wrong), true, Set.of()));
  }

  /** With the first filling for {@code ?} the loops end in silence, and with the second not. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          HEAD|%i = phi i4 [%x, %0], [%j, %loop]|%j = ? i4 %i, 1|%k = icmp ne i4 %i, 0|br i1 %k, label %loop, label %out; lshr; ashr
          HEAD|%i = phi i4 [%x, %0], [%j, %loop]|%j = sub i4 %i, 1|?|%k = icmp ne i4 %i, 0|br i1 %k, label %loop, label %out; %u = call i4 @safe(i4 0); call void @quiet(i4 0)
          HEAD|%i = phi i4 [0, %0], [%j, %loop]|%j = add i4 %i, 1|%r = call i4 @safe(i4 %i)|%k = icmp ne i4 %i, ?|br i1 %k, label %loop, label %out; %x; %r
          HEAD|%i = phi i4 [%x, %0], [%j, %a], [?, %b]|%j = sub i4 %i, 1|%up = add i4 %i, 1|switch i4 %i, label %a [i4 0, label %out i4 5, label %b]|a:|br label %loop|b:|br label %loop; %j; %up
          HEAD|%i = phi i4 [%x, %0], [%j, %a], [?, %b]|%j = sub i4 %i, 1|switch i4 %i, label %a [i4 0, label %out i4 5, label %b]|a:|br label %loop|b:|br label %loop; %j; %i
          HEAD|%i = phi i4 [%x, %0], [?, %latch]|%j = sub i4 %i, 1|br label %inner|inner:|%m = phi i4 [3, %loop], [%n, %inner]|%n = sub i4 %m, 1|%k = icmp ne i4 %m, 0|br i1 %k, label %inner, label %latch|latch:|%l = icmp ne i4 %i, 0|br i1 %l, label %loop, label %out; %j; %i
          HEAD|%i = phi i4 [%x, %0], [%j, %latch]|%j = sub i4 %i, 1|br label %inner|inner:|%m = phi i4 [%i, %loop], [%n, %inner]|%n = sub i4 %m, ?|%k = icmp ne i4 %m, 0|br i1 %k, label %inner, label %latch|latch:|%l = icmp ne i4 %i, 0|br i1 %l, label %loop, label %out; 1; 2
          """)
  void loopsAreRemovedOnlyIfTheyEndInSilence(String loops, String right, String wrong) {
    String source = loops + "|out:|ret i4 0";
    assertTrue(proves(source.replace("?", right), "ret i4 0", true, Set.of()));
    assertFalse(proves(source.replace("?", wrong), "ret i4 0", true, Set.of()));
  }

  /** The limits are spread so that time runs out at each stage of some attempt. */
  @Test
  void runningOutOfTimeProvesNothing() {
    String body = "HEAD|%i = phi i4 [0, %0], [%j, %loop]|%j = add i4 %i, 1|LATCH|ret i4 ";
    IrFunction source = function(body + "%i");
    IrFunction target = function(body + "%j");
    for (long nanos = 1; nanos < 100_000_000; nanos += nanos / 2 + 20_000) {
      ProductProver prover = new ProductProver(source, target, true, Set.of());
      assertFalse(prover.prove(Solver.of(VERIFIER).until(Deadline.after(Duration.ofNanos(nanos)))));
    }
  }

  @Test
  void runningOutOfTimeWhileEncodingProvesNothing() {
    IrFunction chain = function(Bodies.longChain());
    IrFunction wrong = function(Bodies.longChain().replaceFirst("ret .*", "ret i4 %y"));
    ProductProver prover = new ProductProver(chain, wrong, true, Set.of());
    assertFalse(prover.prove(Solver.of(VERIFIER).until(Deadline.after(Duration.ofMillis(5)))));
  }

  @Test
  void aProductThatIsCutShortProvesNothing() {
    for (int loops : new int[] {2, 41}) {
      StringBuilder body = new StringBuilder("br label %l0");
      for (int i = 0; i < loops; i++) {
        body.append(
            "|l#:|%g# = call i1 @more()|br i1 %g#, label %l#, label %l".replace("#", "" + i));
        body.append(i + 1);
      }
      body.append("|l" + loops + ":|ret i4 ");
      int result = loops == 2 ? 0 : 1;
      assertEquals(result == 0, proves(body + "0", body + "" + result, true, Set.of()));
    }
  }
}
