package dev.soundcheck.verify;

import static dev.soundcheck.verify.RefinementTest.pair;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.Slips;
import dev.soundcheck.generators.Values;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.verify.internal.claim.refinement.PairSearch;
import dev.soundcheck.verify.internal.claim.refinement.product.ProductProver;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class LoopRefinementTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofMinutes(2)).build());

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  /** A loop that counts %i from 0, runs {@code body}, and goes on while %more. */
  private static String loop(String phis, String body, String after) {
    return "entry:|br label %loop|loop:|%i = phi i32 [0, %entry], [%next, %loop]|"
        + phis
        + "|%next = add i32 %i, 1|"
        + body
        + "|br i1 %more, label %loop, label %exit|exit:|"
        + after;
  }

  private static Result check(String source, String target) {
    return VERIFIER.check(pair("i32 @f(i32 %n)", source, target));
  }

  @Test
  void aFoldThatIsWrongOnlyAfterAHundredThousandIterationsIsRefutedAndItsRepairIsProved() {
    String sum = "%s = phi i32 [0, %entry], [%t, %loop]";
    String count = "%more = icmp ult i32 %i, %n|%t = add i32 %s, ";
    String source =
        loop(
            sum,
            "%late = icmp ugt i32 %i, 100000|%k = select i1 %late, i32 2, i32 1|" + count + "%k",
            "ret i32 %s");
    Result wrong = check(source, loop(sum, count + "1", "ret i32 %s"));
    assertEquals(Verdict.REFUTED, wrong.verdict());
    Constant limit = ((Mismatch) wrong.refutation().orElseThrow()).witness().arguments().get(0);
    assertTrue(((Lane.Bits) limit.lanes().get(0)).unsigned().longValue() > 100_000);
    String repaired =
        "%late = icmp uge i32 %i, 100001|%z = zext i1 %late to i32|%k = add nuw i32 %z, 1|";
    assertEquals(
        Verdict.PROVED, check(source, loop(sum, repaired + count + "%k", "ret i32 %s")).verdict());
  }

  @Test
  void aLoopIsReplacedByItsClosedForm() {
    String source =
        loop(
            "%s = phi i32 [5, %entry], [%t, %loop]",
            "%t = add i32 %s, 4|%more = icmp ne i32 %i, %n", "ret i32 %s");
    assertEquals(
        "induction", check(source, "%m = shl i32 %n, 2|%r = add i32 %m, 5|ret i32 %r").engine());
    assertEquals(
        Verdict.REFUTED,
        check(source, "%m = shl nuw i32 %n, 30|%r = add i32 %m, 5|ret i32 %r").verdict());
  }

  @Test
  void aCounterIsWidened() {
    String body = "%w = trunc i32 %i to i8|call void @use(i8 %w)|%more = icmp slt i32 %next, %n";
    String wide =
        "entry:|%limit = sext i32 %n to i64|br label %loop|loop:|%j = phi i64 [0, %entry], [%k, %loop]|%k = add nuw nsw i64 %j, 1"
            + "|%w = trunc i64 %j to i8|call void @use(i8 %w)|%more = icmp slt i64 %k, %limit|br i1 %more, label %loop, label %exit|exit:|ret i32 0";
    assertEquals(Verdict.PROVED, check(loop("", body, "ret i32 0"), wide).verdict());
  }

  @Test
  void terminationIsCompared() {
    String spins =
        "entry:|br label %loop|loop:|%k = icmp eq i32 %n, 77|br i1 %k, label %loop, label %exit|exit:|ret i32 0";
    String returns = "ret i32 0";
    assertEquals(
        "the target loops for ever where the source returns",
        VERIFIER.check(pair("i32 @f(i32 noundef %n)", returns, spins)).reason());
    assertEquals(
        "the target returns where the source loops for ever", check(spins, returns).reason());
    assertEquals(
        Verdict.PROVED,
        VERIFIER.check(pair("i32 @f(i32 %n) mustprogress", spins, returns)).verdict());
  }

  @Test
  void aTargetThatCallsForEverIsNotRunForEver() {
    Refinement claim =
        pair(
            "i32 @f()",
            "ret i32 0",
            loop("", "call void @quiet(i8 0)|%more = icmp eq i32 0, 0", "ret i32 0"));
    Mismatch mismatch = new Mismatch(claim, Inputs.of(List.of()));
    assertEquals(Optional.of(Mismatch.Kind.CALLS), mismatch.kind());
    assertTrue(mismatch.steps() < 1000);
  }

  @Test
  void aLoopThatMayNeverEndIsNotProvedAway() {
    String source = loop("", "%even = shl i32 %i, 1|%more = icmp ne i32 %even, %n", "ret i32 0");
    Refinement claim = pair("i32 @f(i32 %n)", source, "ret i32 0");
    assertFalse(
        new ProductProver(claim.source(), claim.target(), true, Set.of())
            .prove(Solver.of(VERIFIER)));
  }

  @Test
  void anUndefArgumentReadTwiceInALoopIsNotProved() {
    String tail =
        "|%w = trunc i32 %d to i8|call void @use(i8 %w)|%g = call i8 @get()|%more = icmp ne i8 %g, 0";
    Refinement claim =
        pair(
            "i32 @f(i32 %n)",
            loop("", "%d = shl i32 %n, 1" + tail, "ret i32 0"),
            loop("", "%d = add i32 %n, %n" + tail, "ret i32 0"));
    assertTrue(
        new ProductProver(claim.source(), claim.target(), true, Set.of())
            .prove(Solver.of(VERIFIER)));
    assertFalse(
        new ProductProver(claim.source(), claim.target(), true, Set.of(0))
            .prove(Solver.of(VERIFIER)));
    assertTrue(
        new ProductProver(claim.target(), claim.source(), true, Set.of(0))
            .prove(Solver.of(VERIFIER)));
  }

  private static boolean inductionProves(Refinement claim, Set<Integer> undef) {
    return new ProductProver(claim.source(), claim.target(), true, undef)
        .prove(Solver.of(VERIFIER));
  }

  @Test
  void noInvariantAssumesThatACalleeAnswersAlike() {
    String head =
        "entry:|%go = icmp eq i4 %k, 6|%on = and i1 %go, %p|%run = and i1 %on, %q|br i1 %run, label %loop, label %out|out:|ret i4 0"
            + "|loop:|%i = phi i4 [0, %entry], [%j, %loop]|%s = phi i4 [0, %entry], [%t, %loop]|%g = call noundef i4 @nibble()"
            + "|%t = add i4 %s, %g|%j = add i4 %i, 1|%end = icmp eq i4 %j, 5|br i1 %end, label %done, label %loop|done:|";
    assertFalse(
        inductionProves(
            pair(
                "i4 @f(i4 %k, i1 %p, i1 %q)",
                head + "ret i4 %t", head + "%m = mul i4 %j, %g|ret i4 %m"),
            Set.of()));
  }

  @Test
  void aFreezeFollowsTheRepliesBeforeItAndNotThoseAfter() {
    String call = "|%r = call noundef i8 @echo(i8 %f) willreturn nounwind|";
    String source =
        "%f = freeze i8 poison"
            + call
            + "%ne = icmp ne i8 %f, %r|call void @llvm.assume(i1 %ne)|ret i8 0";
    String target =
        "%t = freeze i1 poison|%f = select i1 %t, i8 poison, i8 0"
            + call
            + "%v = select i1 %t, i8 %r, i8 0|ret i8 0";
    assertFalse(inductionProves(pair("i8 @f()", source, target), Set.of()));
    String between =
        "%r = call i8 @get()|%s = add nsw i8 %r, 1|%f = freeze i8 %s|call void @use(i8 %f)|ret i8 0";
    assertTrue(inductionProves(pair("i8 @f()", between, between), Set.of()));
  }

  @Test
  void aBranchOnUndefIsUndefinedEvenIfItsEdgesMeet() {
    String body = "%more = icmp ult i32 %i, 5";
    Refinement claim =
        pair(
            "i32 @f()",
            loop("", body, "ret i32 0"),
            loop("", body, "br i1 undef, label %a, label %a|a:|ret i32 0"));
    assertFalse(inductionProves(claim, Set.of()));
    assertEquals(Verdict.REFUTED, VERIFIER.check(claim).verdict());
  }

  @Test
  void aLoopThatMustMakeProgressCoversTheLoopsInsideItAndNotThoseAround() {
    String nest =
        "entry:|br label %outer|outer:|br label %inner|inner:|br i1 %a, label %inner, label %latch INNER"
            + "|latch:|br i1 %b, label %outer, label %out OUTER|out:|ret i8 0";
    String signature = "i8 @f(i1 noundef %a, i1 noundef %b)";
    String outer = nest.replace("INNER", "").replace("OUTER", ", !llvm.loop !0");
    String inner = nest.replace("INNER", ", !llvm.loop !0").replace("OUTER", "");
    assertEquals(Verdict.PROVED, VERIFIER.check(pair(signature, outer, "ret i8 0")).verdict());
    Result result = VERIFIER.check(pair(signature, inner, "ret i8 0"));
    assertEquals(Map.of("%a", "false", "%b", "true"), result.refutation().orElseThrow().inputs());
  }

  @Test
  void aLoopWhoseLatchIsNeverReachedStillBindsTheLoopInsideIt() {
    String free =
        "entry:|br i1 %a, label %outer, label %out|outer:|br label %inner|inner:|br i1 true, label %inner, label %latch"
            + "|out:|ret i8 0|latch:|br label %outer";
    String bound = free + ", !llvm.loop !0";
    String signature = "i8 @f(i1 noundef %a)";
    assertFalse(inductionProves(pair(signature, free, bound), Set.of()));
    assertTrue(inductionProves(pair(signature, bound, bound), Set.of()));
    assertTrue(inductionProves(pair(signature, bound, "ret i8 0"), Set.of()));
  }

  @Test
  void aProofIsVacuousIfEveryExecutionOfTheSourceIsUndefined() {
    String spins = "entry:|br label %idle|idle:|br label %idle";
    assertTrue(VERIFIER.check(pair("i32 @f() mustprogress", spins, "ret i32 0")).isVacuous());
    String counts = "%more = icmp ult i32 %i, 100000";
    String doomed = loop("", counts, "unreachable");
    assertTrue(check(doomed, doomed).isVacuous());
    // No short run of this source ends, so only the solver can tell that it is defined.
    String sound = loop("", counts, "ret i32 0");
    Result result = check(sound, sound);
    assertEquals(Verdict.PROVED, result.verdict());
    assertFalse(result.isVacuous());
  }

  @Test
  void aReasonSaysThatTimeRanOutOnlyIfMoreTimeCouldHelp() {
    String body = loop("", "%more = icmp ult i32 %i, %n", "ret i32 %i");
    Refinement provable = pair("i32 @f(i32 noundef %n)", body, body);
    Solver spent = Solver.of(VERIFIER).until(Deadline.after(Duration.ZERO));
    PairSearch.End end =
        new PairSearch(provable.source(), provable.target(), true, true, spent).run();
    assertTrue(((PairSearch.Unknown) end).reason().startsWith("time ran out"), end::toString);

    Refinement wrong = pair("i32 @f(i32 noundef %n)", body, body.replace("ult", "ule"));
    ProductProver prover = new ProductProver(wrong.source(), wrong.target(), true, Set.of());
    assertFalse(prover.prove(Solver.of(VERIFIER)));
    assertFalse(prover.ranOutOfTime());
  }

  /**
   * The induction is asked directly, as the search would refute most slips before it got that far.
   * The number and the size of the pairs limit the work, and no query comes near the deadline.
   */
  @Test
  void noRunBreaksWhatInductionProves() {
    int pairs = Integer.getInteger("pairs", 160);
    int proved = 0;
    int unbroken = 0;
    Profile profile = Profile.small().withMaxLanes(0).withMaxParameters(2).withSize(2, 6);
    for (int i = 0; i < pairs; i++) {
      IrFunction source =
          (i % 2 == 0 ? Functions.looping(profile) : Functions.counting(profile)).sample(1, i);
      IrFunction target = Slips.in(source, profile).sample(2, i);
      if (PairCompatibility.obstacle(source, target).isPresent()) {
        continue;
      }
      Set<Integer> undef =
          i % 3 == 0
              ? IntStream.range(0, source.parameters().size()).boxed().collect(Collectors.toSet())
              : Set.of();
      List<Lane> lanes = undef.isEmpty() ? List.of(Lane.POISON) : List.of(Lane.POISON, Lane.UNDEF);
      Refinement claim = new Refinement(source, target);
      Optional<Inputs> witness =
          Values.inputs(source, lanes).samples(3, 60).stream()
              .filter(inputs -> new Mismatch(claim, inputs, 3000).reproduce().isPresent())
              .findFirst();
      unbroken += witness.isEmpty() ? 1 : 0;
      if (inductionProves(claim, undef)) {
        proved++;
        assertEquals(
            Optional.empty(), witness, () -> IrPrinter.print(source) + IrPrinter.print(target));
      }
    }
    String counts = proved + " proved, " + unbroken + " unbroken, of " + pairs;
    assertTrue(proved >= pairs / 4 && proved >= unbroken / 2, counts);
    assertTrue(pairs - unbroken >= pairs / 5, counts);
  }
}
