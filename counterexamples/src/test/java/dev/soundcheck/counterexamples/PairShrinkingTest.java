package dev.soundcheck.counterexamples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.Slips;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PairShrinkingTest {
  private static final Verifier VERIFIER = new Verifier();

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  private static Mismatch shrunk(Refinement claim, Verifier verifier) {
    Refutation small = Shrinker.shrink(verifier.check(claim).refutation().orElseThrow(), verifier);
    assertTrue(small.reproduce().isPresent());
    return (Mismatch) small;
  }

  /** Shows both bodies and the witness on one line. */
  private static String summary(Mismatch mismatch) {
    return mismatch.claim().source().instructions()
        + " => "
        + mismatch.claim().target().instructions()
        + " "
        + mismatch.inputs();
  }

  private static Verdict repaired(Mismatch mismatch, String slip, String repair) {
    String target = IrPrinter.print(mismatch.claim().target());
    assertTrue(target.contains(slip), target);
    return VERIFIER
        .check(
            new Refinement(
                mismatch.claim().source(), IrReader.function(target.replace(slip, repair))))
        .verdict();
  }

  /** Puts a fold from %in to %out between two runs of 100 shared instructions. */
  private static String buried(String fold, long seed) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder();
    String last = "%x";
    for (int i = 0; i < 200; i++) {
      String name = i == 99 ? "%in" : "%n" + i;
      String other = random.nextBoolean() ? "%y" : String.valueOf(random.nextInt(1000) * 2 + 1);
      String opcode =
          List.of("add", "xor", "sub", "mul").get(random.nextInt(other.equals("%y") ? 3 : 4));
      text.append(name + " = " + opcode + " i64 " + last + ", " + other + "\n")
          .append(i == 99 ? fold + "\n" : "");
      last = i == 99 ? "%out" : name;
    }
    return text + "ret i64 " + last;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          %out = mul i64 %in, 2 | %out = shl nsw i64 %in, 1 | shl nsw | shl | [%out = mul i2 %in, -2, ret i2 %out] => [%out = shl nsw i2 %in, 1, ret i2 %out] {%in=1}
          %out = sdiv i64 %in, -1 | %out = add i64 0, %in | add | sub | [%out = sdiv i2 %in, -1, ret i2 %out] => [%out = add i2 0, %in, ret i2 %out] {%in=1}
          %t = shl i64 %in, 63 %out = lshr i64 %t, 63 | %out = or i64 %in, 1 | or | and | [%t = shl i2 %in, 1, %out = lshr i2 %t, 1, ret i2 %out] => [%out = or i2 %in, 1, ret i2 %out] {%in=0}
          """)
  void digsAFoldOutOf200SharedInstructions(
      String source, String target, String slip, String repair, String minimum) {
    for (long seed = 0; seed < 2; seed++) {
      Mismatch small =
          shrunk(
              Folds.claim("i64 @f(i64 %x, i64 %y)", buried(source, seed), buried(target, seed)),
              VERIFIER);
      assertEquals(minimum, summary(small));
      assertEquals(Verdict.PROVED, repaired(small, slip, repair));
    }
  }

  @Test
  void keepsTheSharedContextThatTheRestOfTheFoldNeeds() {
    String context = "%a = and i32 %x, 2147483647\n";
    Mismatch small =
        shrunk(
            Folds.claim(
                "i32 @f(i32 %x)",
                context + "%r = ashr i32 %a, 1 ret i32 %r",
                context + "%r = lshr exact i32 %a, 1 ret i32 %r"),
            VERIFIER);
    assertEquals(
        "[%a = and i2 %x, 1, %r = ashr i2 %a, 1, ret i2 %r] => [%a = and i2 %x, 1, %r = lshr exact i2 %a, 1, ret i2 %r] {%x=1}",
        summary(small));
    assertEquals(Verdict.PROVED, repaired(small, " exact", ""));
  }

  @Test
  void dropsLanesCallsAndBlocksWhateverTheNumbering() {
    String body =
        """
          %3 = call i32 @next()
          %4 = icmp eq i32 %3, 5
          br i1 %4, label %5, label %7
        5:
          call void @use(i32 %3)
          %6 = sub FLAG <4 x i16> %0, %1
          ret <4 x i16> %6
        7:
          ret <4 x i16> %0
        """;
    String target = body.replace("FLAG", "nuw").replace("7", "17").replace("%6", "%16");
    Mismatch small =
        shrunk(
            Folds.claim(
                "<4 x i16> @f(<4 x i16> %0, <4 x i16> %1)", body.replace("FLAG", ""), target),
            VERIFIER);
    assertEquals(
        "[%v6 = sub i2 0, %v1, ret i2 %v6] => [%v6 = sub nuw i2 0, %v1, ret i2 %v6] {%v1=1}",
        summary(small));
  }

  @Test
  void dropsTheCallsWhoseArgumentsWereFoldedRightly() {
    String source =
        "%a = sub i32 %x, %x call void @use(i32 %a) %b = urem i32 %x, 1 call void @use(i32 %b) ret void";
    String target = "call void @use(i32 0) call void @use(i32 1) ret void";
    assertEquals(
        "[%b = urem i2 %x, 1, call void @use(i2 %b), ret void] => [call void @use(i2 1), ret void] {%x=0}",
        summary(shrunk(Folds.claim("void @f(i32 noundef %x)", source, target), VERIFIER)));
  }

  @Test
  void keepsUndefWhereTheBugNeedsIt() {
    Mismatch small =
        shrunk(
            Folds.claim(
                "i32 @f(i32 %x)",
                "%r = shl i32 %x, 1 ret i32 %r", "%r = add i32 %x, %x ret i32 %r"),
            VERIFIER);
    assertEquals(
        "[%r = shl i2 %x, 1, ret i2 %r] => [%r = add i2 %x, %x, ret i2 %r] {%x=undef}",
        summary(small));
  }

  @Test
  void makesNoPoisonArgumentWhereThoseAreRuledOut() {
    String context = "%p = icmp samesign eq i8 %x, 0\n";
    Refinement claim =
        Folds.claim(
            "i1 @f(i1 %c, i8 %x)",
            context + "%r = select i1 %c, i1 %p, i1 false ret i1 %r",
            context + "%r = and i1 %c, %p ret i1 %r");
    assertEquals(Map.of("%c", "false", "%p", "poison"), shrunk(claim, VERIFIER).inputs());
    Verifier plain =
        VERIFIER.withOptions(Options.builder().poisonInputs(false).undefInputs(false).build());
    assertEquals(Map.of("%c", "false", "%x", "-1"), shrunk(claim, plain).inputs());
  }

  @Test
  void anUndefArgumentDoesNotBecomePoisonWhereThatIsRuledOut() {
    Refinement claim =
        Folds.claim("void @f(i1 %x)", "ret void", "br i1 %x, label %a, label %a a: ret void");
    Verifier noPoison = VERIFIER.withOptions(Options.builder().poisonInputs(false).build());
    assertEquals(Map.of("%x", "undef"), shrunk(claim, noPoison).inputs());
  }

  @Test
  void whatDoesNotFailIsNotShrunk() {
    Mismatch harmless = Folds.overflow(1, 0);
    assertThrows(IllegalArgumentException.class, () -> Shrinker.shrink(harmless, VERIFIER));
    assertThrows(
        IllegalArgumentException.class,
        () -> Shrinker.shrinkInput(harmless.claim().source(), f -> false));
  }

  @Test
  void shrinksAWitnessAndLeavesTheFunctions() {
    Mismatch found = Folds.overflow(100, 127);
    Refutation plain = Kinds.shrinkWitness(found);
    assertEquals(found.claim(), plain.claim());
    assertEquals(Map.of("%x", "28"), plain.inputs());
  }

  @Test
  void everySlipShrinksTheSameWayTwiceAndSurvivesItsFile() {
    int refuted = 0;
    Random random = new Random(3);
    for (IrFunction source : Functions.acyclic(Profile.small()).samples(3, 60)) {
      Result result = VERIFIER.check(new Refinement(source, Slips.in(source).next(random)));
      for (Refutation found : result.refutation().stream().toList()) {
        Refutation small = Shrinker.shrink(found, VERIFIER);
        String text = Entry.builder(small).build().text();
        assertEquals(text, Entry.builder(Shrinker.shrink(found, VERIFIER)).build().text());
        assertTrue(small.instructions() <= found.instructions(), text);
        assertTrue(
            Entry.read(SourceText.of(text, "entry")).refutation().reproduce().isPresent(), text);
        refuted++;
      }
    }
    assertTrue(refuted >= 15, "only " + refuted + " slips were refuted");
  }
}
