package dev.soundcheck.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import org.junit.jupiter.api.Test;

/** Folds of wide products that bit-blasting does not decide. */
class WideArithmeticTest {
  private static final String PLAIN = "i64 noundef %a, i64 noundef %b, i64 noundef %c";
  private static final String ANY = "i64 %a, i64 %b, i64 %c";
  private static final String HALVES =
      "%a1 = lshr i64 %a, 32; %a0 = and i64 %a, 4294967295; %b1 = lshr i64 %b, 32;"
          + "%b0 = and i64 %b, 4294967295; %ll = mul nuw i64 %a0, %b0; %hl = mul nuw i64 %a1, %b0;"
          + "%lh = mul nuw i64 %a0, %b1; %hh = mul nuw i64 %a1, %b1; %up = lshr i64 %ll, 32;";

  @Test
  void aHighHalfNeedsItsCarry() {
    String parts =
        HALVES
            + "%x = add i64 %hl, %up; %y = add i64 %x, %lh; %carry = icmp ult i64 %y, %lh;"
            + "%more = add i64 %hh, 4294967296; %s = select i1 %carry, i64 %more, i64 %hh;"
            + "%yh = lshr i64 %y, 32; %r = add i64 %s, %yh";
    String whole =
        "%x = zext i64 %a to i128; %y = zext i64 %b to i128; %p = mul nuw i128 %x, %y;"
            + "%h = lshr i128 %p, 64; %r = trunc nuw i128 %h to i64";
    assertProvedWithoutZ3(ANY, parts, whole);
    assertProvedWithoutZ3(PLAIN, whole, parts);
    assertEquals(Verdict.REFUTED, check(PLAIN, whole, parts.replace("ult", "ule")).verdict());
  }

  @Test
  void eachUseOfUndefFollowsAnotherOfTheTargets() {
    String low = "%x = add i64 %p, %q; %s = shl i64 %x, 32; %r = add i64 %s, %ll";
    assertProvedWithoutZ3(
        ANY,
        HALVES + "%p = mul i64 %a1, %b0; %q = mul i64 %a0, %b1;" + low,
        HALVES + "%p = mul i64 %b, %a1; %q = mul i64 %b1, %a;" + low);
  }

  @Test
  void usesOfUndefThatMustAgreeAreFoundOnExamples() {
    String rest = "%p = mul i64 %s, %a; %r = mul i64 %p, %d";
    assertProvedWithoutZ3(
        ANY,
        "%d = shl i64 %a, 2; %k = icmp eq i64 %a, 77; %s = select i1 %k, i64 308, i64 %d;" + rest,
        "%d = shl i64 %a, 2; %s = shl i64 %a, 2;" + rest);
  }

  @Test
  void aFreezeMovesToTheFactors() {
    assertProvedWithoutZ3(
        ANY,
        "%p = mul nsw i64 %a, %b; %f = freeze i64 %p; %r = shl i64 %f, 3",
        "%x = freeze i64 %a; %y = freeze i64 %b; %p = shl i64 %x, 3; %r = mul i64 %y, %p");
  }

  @Test
  void aSelectIsDroppedOnlyIfItIsNeverTaken() {
    String source = "%p = mul i64 %a, 12; %r = mul i64 %p, %b";
    String target =
        "%p = mul i64 %a, %b; %o = or i64 %p, %c; %n = and i64 %p, %c; %k = icmp ult i64 %o, %n;"
            + "%s = select i1 %k, i64 %b, i64 %p; %r = mul i64 %s, 12";
    assertProvedWithoutZ3(PLAIN, source, target);
    assertEquals(Verdict.REFUTED, check(PLAIN, source, target.replace("ult", "ule")).verdict());
  }

  @Test
  void aCarryLessProductDistributesOverXor() {
    assertProvedWithoutZ3(
        PLAIN,
        "%x = xor i64 %b, %c; %r = call i64 @llvm.clmul.i64(i64 %a, i64 %x)",
        "%p = call i64 @llvm.clmul.i64(i64 %b, i64 %a);"
            + "%q = call i64 @llvm.clmul.i64(i64 %a, i64 %c); %r = xor i64 %p, %q");
  }

  @Test
  void aFactorThatIsReadTwiceMayBeUndef() {
    Result result =
        check(
            ANY,
            "%s = add i64 %a, %b; %r = mul i64 %s, %c",
            "%p = mul i64 %a, %c; %q = mul i64 %b, %c; %r = add i64 %p, %q");
    assertEquals(Verdict.REFUTED, result.verdict(), result::toString);
  }

  @Test
  void theLowBitsOfAProductShowThatASourceIsNeverDefined() {
    String source =
        "%s = add i64 %a, 1; %p = mul i64 %a, %s; %q = mul i64 %p, %b; %t = trunc i64 %q to i1;"
            + "call void @llvm.assume(i1 %t); %r = add i64 %a, 0";
    assertTrue(assertProvedWithoutZ3(PLAIN, source, "%r = add i64 %b, 0").isVacuous());
  }

  private static Result assertProvedWithoutZ3(String parameters, String source, String target) {
    Result result = check(parameters, source, target);
    assertEquals(Verdict.PROVED, result.verdict(), result::toString);
    assertNotEquals("z3", result.engine().split("-", 2)[0]);
    return result;
  }

  private static Result check(String parameters, String source, String target) {
    try (Verifier verifier = new Verifier(Options.defaults())) {
      return verifier.check(new Refinement(read(parameters, source), read(parameters, target)));
    }
  }

  private static IrFunction read(String parameters, String body) {
    return IrReader.function(
        "define i64 @f(" + parameters + ") {\n" + body.replace(';', '\n') + "\nret i64 %r\n}");
  }
}
