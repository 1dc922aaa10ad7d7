package dev.soundcheck.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.internal.claim.refinement.product.ProductProver;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import dev.soundcheck.verify.internal.engine.Solver;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each rule of the float semantics, as a fold and its near miss. A row holds a verdict, a function
 * header, the source and the target. A bar is a line break, and a body with no {@code ret} returns
 * its %r.
 */
class FloatRefinementTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofMinutes(1)).build());

  private static final String CALLEES =
      """
      declare void @use(half)
      declare half @any(half)
      declare nofpclass(nan) half @number()
      declare float @fminf(float, float)
      """;

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  private static IrFunction function(String header, String body) {
    String type = header.substring(0, header.indexOf(" @")).replace("noundef ", "");
    String whole = body.contains("ret ") ? body : body + "|ret " + type + " %r";
    return IrReader.function(
        CALLEES + "define " + header + " {\n" + whole.replace('|', '\n') + "}");
  }

  private static Result check(String header, String source, String target) {
    return VERIFIER.check(new Refinement(function(header, source), function(header, target)));
  }

  private static void expect(Verdict verdict, String header, String source, String target) {
    Result result = check(header, source, target);
    assertEquals(verdict, result.verdict(), result::toString);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  half @f(half %x); %r = fadd half %x, -0.0; ret half %x
          PROVED;  half @f(half %x) strictfp; %r = fadd half %x, -0.0; ret half %x
          PROVED;  i1 @f(half %x) strictfp; %a = call half @llvm.fabs.f16(half %x) strictfp|%r = call i1 @llvm.is.fpclass.f16(half %a, i32 3) strictfp; %r = call i1 @llvm.is.fpclass.f16(half %x, i32 3) strictfp
          UNSUPPORTED; half @f(half %x) strictfp; call void @use(half %x)|%r = fmul half %x, 3.0; %r = fmul half %x, 3.0|call void @use(half %x)
          REFUTED; half @f(half %x); %r = fadd half %x, 0.0; ret half %x
          PROVED;  double @f(double %x); %r = fdiv double %x, 4.0; %r = fmul double %x, 0.25
          REFUTED; half @f(half %x); %r = fdiv half %x, 3.0; %r = fmul half %x, 0xH3555
          REFUTED; half @f(half %x); %h = fmul half %x, 0.25|%r = fmul half %h, 0.5; %r = fmul half %x, 0.125
          PROVED;  half @f(); %r = frem half -5.0, 3.0; ret half -2.0
          REFUTED; half @f(); %r = frem half -5.0, 3.0; ret half 1.0
          PROVED;  half @f(half %x); %w = fpext half %x to float|%m = fmul float %w, 3.0|%r = fptrunc float %m to half; %r = fmul half %x, 3.0
          REFUTED; half @f(); %m = fptrunc double 0x3FF0020000000001 to float|%r = fptrunc float %m to half; %r = fptrunc double 0x3FF0020000000001 to half
          PROVED;  i11 @f(i11 %n); %x = uitofp i11 %n to half|%r = fptoui half %x to i11; ret i11 %n
          REFUTED; i12 @f(i12 %n); %x = uitofp i12 %n to half|%r = fptoui half %x to i12; ret i12 %n
          PROVED;  fp128 @f(fp128 %x); %r = fadd fp128 %x, %x; %r = fmul fp128 %x, 0xL00000000000000004000000000000000
          PROVED;  double @f(double %x); %w = fpext double %x to x86_fp80|%r = fptrunc x86_fp80 %w to double; ret double %x
          PROVED;  half @f(half noundef %x); %r = call half @llvm.fmuladd(half %x, half %x, half -1.0); %r = call half @llvm.fma(half %x, half %x, half -1.0)
          REFUTED; half @f(half noundef %x); %r = call half @llvm.fma(half %x, half %x, half -1.0); %r = call half @llvm.fmuladd(half %x, half %x, half -1.0)
          PROVED;  half @f(); %r = call half @llvm.minimum(half 0.0, half -0.0); ret half -0.0
          REFUTED; half @f(); %r = call half @llvm.minnum(half 0.0, half -0.0); ret half 0.0
          PROVED;  float @f(); %r = call float @fminf(float 0.0, float -0.0); ret float 0.0
          PROVED;  half @f(); %r = call half @llvm.minimumnum(half 0xH7C01, half 1.0); ret half 1.0
          REFUTED; half @f(); %r = call half @llvm.minimum(half 0xH7E00, half 1.0); ret half 1.0
          PROVED;  i8 @f(half %x); %r = fptosi half %x to i8; %r = call i8 @llvm.fptosi.sat.i8.f16(half %x)
          REFUTED; i8 @f(half %x); %r = call i8 @llvm.fptosi.sat.i8.f16(half %x); %r = fptosi half %x to i8
          PROVED;  i8 @f(); %r = fptosi half -129.0 to i8; ret i8 poison
          REFUTED; i8 @f(); %r = fptosi half -128.875 to i8; ret i8 poison
          """)
  void arithmeticIsExact(Verdict verdict, String header, String source, String target) {
    expect(verdict, header, source, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          REFUTED; bfloat @f(i8 %n); %h = uitofp i8 %n to half|%b = bitcast half %h to bfloat|%r = call bfloat @llvm.floor(bfloat %b); %h = uitofp i8 %n to half|%r = bitcast half %h to bfloat
          REFUTED; float @f(i8 %n); %h = uitofp i8 %n to half|%b = bitcast half %h to bfloat|%r = fpext bfloat %b to float; %r = uitofp i8 %n to float
          REFUTED; i1 @f(i128 %n); %b = uitofp i128 %n to bfloat|%h = bitcast bfloat %b to half|%r = fcmp uno half %h, 0.0; ret i1 false
          REFUTED; i8 @f(half %x); %t = call nnan half @llvm.trunc(half %x)|%b = bitcast half %t to bfloat|%r = fptoui bfloat %b to i8; %b = bitcast half %x to bfloat|%r = fptoui bfloat %b to i8
          PROVED;  half @f(i8 %n); %h = uitofp i8 %n to half|%r = call half @llvm.floor(half %h); %r = uitofp i8 %n to half
          """)
  void halfIsNotBfloat(Verdict verdict, String header, String source, String target) {
    expect(verdict, header, source, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  half @f(half %x); %r = fsub half -0.0, %x; %r = fneg half %x
          REFUTED; half @f(half %x); %r = fneg half %x; %r = fsub half -0.0, %x
          PROVED;  half @f(); %r = fadd half 0xH7C01, 1.0; ret half 0xHFC01
          PROVED;  half @f(); %r = fadd half 0xH7C01, 1.0; ret half 0xH7E01
          PROVED;  half @f(); %r = fadd half 0xH7C01, 1.0; ret half 0xH7E00
          REFUTED; half @f(); %r = fadd half 0xH7E01, 1.0; ret half 0xH7C01
          REFUTED; half @f(); %r = fdiv half 0.0, 0.0; ret half 0xH7E01
          REFUTED; half @f(); %r = call half @llvm.canonicalize(half 0xH7C01); ret half 0xH7C01
          PROVED;  void @f(half noundef %x); %a = fadd half %x, 1.0|%b = fadd half %x, 1.0|call void @use(half %a)|call void @use(half %b)|ret void; %a = fadd half %x, 1.0|call void @use(half %a)|call void @use(half %a)|ret void
          REFUTED; void @f(half noundef %x); %a = fadd half %x, 1.0|call void @use(half %a)|call void @use(half %a)|ret void; %a = fadd half %x, 1.0|%b = fadd half %x, 1.0|call void @use(half %a)|call void @use(half %b)|ret void
          PROVED;  i32 @f(); %r = call i32 @llvm.lrint.i32.f16(half 0xH7C00); ret i32 7
          REFUTED; i32 @f(); %r = call i32 @llvm.lrint.i32.f16(half 0xH7C00); ret i32 undef
          """)
  void aChoiceIsMadeOnce(Verdict verdict, String header, String source, String target) {
    expect(verdict, header, source, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  half @f(half %x); %r = fadd nsz half %x, 0.0; ret half %x
          PROVED;  half @f(half %x); %r = fmul nnan nsz half %x, 0.0; ret half 0.0
          REFUTED; half @f(half %x); %r = fmul nnan half %x, 0.0; ret half 0.0
          REFUTED; half @f(half %x); %r = fmul ninf nsz half %x, 0.0; ret half 0.0
          REFUTED; half @f(half %x); %r = fdiv half 1.0, %x; %r = fdiv nsz half 1.0, %x
          PROVED;  half @f(); ret half 1.0; %r = select nnan i1 true, half 1.0, half 0xH7E00
          REFUTED; half @f(half %x); ret half %x; e:|br label %n|n:|%r = phi nsz half [%x, %e]
          REFUTED; half @f(); %r = call half @any(half 1.0); %r = call ninf half @any(half 1.0)
          PROVED;  i1 @f(half nofpclass(nan) %x); %r = fcmp oeq half %x, %x; ret i1 true
          REFUTED; i1 @f(half nofpclass(qnan) %x); %r = fcmp oeq half %x, %x; ret i1 true
          PROVED;  i1 @f(); %x = call half @number()|%r = fcmp uno half %x, 0.0; %x = call half @number()|ret i1 false
          REFUTED; void @f(half %x); call void @use(half %x)|ret void; call void @use(half nofpclass(nzero) %x)|ret void
          """)
  void flagsAndClasses(Verdict verdict, String header, String source, String target) {
    expect(verdict, header, source, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  i1 @f(float %x) "denormal-fp-math"="ieee,preserve-sign"; %r = fcmp oeq float %x, 0.0; %r = call i1 @llvm.is.fpclass(float %x, i32 240)
          REFUTED; i1 @f(float %x) "denormal-fp-math"="preserve-sign,ieee"; %r = fcmp oeq float %x, 0.0; %r = call i1 @llvm.is.fpclass(float %x, i32 240)
          REFUTED; i1 @f(float %x) "denormal-fp-math"="preserve-sign" "denormal-fp-math-f32"=""; %r = fcmp oeq float %x, 0.0; %r = call i1 @llvm.is.fpclass(float %x, i32 240)
          REFUTED; i1 @f(half %x) "denormal-fp-math-f32"="preserve-sign"; %r = fcmp oeq half %x, 0.0; %r = call i1 @llvm.is.fpclass(half %x, i32 240)
          PROVED;  half @f() "denormal-fp-math"="preserve-sign,ieee"; %r = fmul half 0xH8400, 0.5; ret half -0.0
          PROVED;  half @f() "denormal-fp-math"="preserve-sign,ieee"; %r = fmul half 0xH8400, 0.5; ret half 0xH8200
          REFUTED; half @f() "denormal-fp-math"="positive-zero,ieee"; %r = fmul half 0xH8400, 0.5; ret half -0.0
          REFUTED; i1 @f(half %x) "denormal-fp-math"="dynamic"; %r = fcmp oeq half %x, 0.0; %r = call i1 @llvm.is.fpclass(half %x, i32 96)
          PROVED;  i1 @f(i16 %n); %m = shl i16 %n, 1|%r = icmp eq i16 %m, 0; %x = bitcast i16 %n to half|%r = fcmp oeq half %x, 0.0
          REFUTED; i1 @f(i16 %n) "denormal-fp-math"="dynamic"; %m = shl i16 %n, 1|%r = icmp eq i16 %m, 0; %x = bitcast i16 %n to half|%r = fcmp oeq half %x, 0.0
          """)
  void denormalModes(Verdict verdict, String header, String source, String target) {
    expect(verdict, header, source, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  half @f(half %x); %r = fadd half %x, undef; ret half 0xH7E00
          REFUTED; half @f(half %x); %r = fadd half %x, undef; ret half undef
          REFUTED; <2 x i32> @f(); %n = call i32 @llvm.lrint.i32.f16(half 0xH7C00)|%r = insertelement <2 x i32> undef, i32 %n, i32 0; ret <2 x i32> undef
          REFUTED; half @f(i1 %c); %z = fmul nsz half 0.0, 0.0|%r = select i1 %c, half %z, half %z; %r = select i1 %c, half 0.0, half -0.0
          PROVED;  half @f(i1 noundef %c); %z = fmul nsz half 0.0, 0.0|%r = select i1 %c, half %z, half %z; %r = select i1 %c, half 0.0, half -0.0
          REFUTED; noundef half @f(half noundef %x); %s = insertvalue {half, half} undef, half %x, 0|%e = extractvalue {half, half} %s, 0|%r = fadd half %e, 1.0; %r = fadd nnan half %x, 1.0
          PROVED;  noundef half @f(half noundef %x); %r = fadd half %x, 1.0; %s = insertvalue {half, half} undef, half %x, 1|%e = extractvalue {half, half} %s, 1|%r = fadd half %e, 1.0
          REFUTED; i32 @f(); %s = select i1 false, half undef, half 0xH7C00|%n = call i32 @llvm.lrint.i32.f16(half %s)|%r = sub i32 %n, %n; ret i32 7
          PROVED;  noundef half @f(half %x, half noundef %y); %r = fadd half %y, 1.0; %s = select i1 false, half %x, half %y|%r = fadd half %s, 1.0
          """)
  void onlyAnUndefThatIsReadRenewsAChoice(
      Verdict verdict, String header, String source, String target) {
    expect(verdict, header, source, target);
  }

  @Test
  void anUndefInTheOtherArmRenewsNoChoice() {
    String body = "%r = select nsz i1 %c, half 0.0, half poison|call void @use(half %r)|ret void";
    expect(Verdict.PROVED, "void @f(i1 noundef %c)", body, body.replace("poison", "undef"));
    assertNotEquals(
        Verdict.REFUTED, check("void @f(i1 %c)", body, body.replace("poison", "undef")).verdict());
  }

  @ParameterizedTest
  @CsvSource({"minnum, false", "minimum, true"})
  void aWitnessMayNotNeedMinnumToSignal(String intrinsic, boolean counts) {
    IrFunction source = function("half @f()", "ret half 1.0");
    IrFunction target =
        function("half @f()", "%r = call half @llvm." + intrinsic + "(half 0xH7C01, half 1.0)");
    assertEquals(
        counts,
        new WitnessChecker(source, target)
            .confirm(Inputs.of(List.of()), 100, () -> Solver.of(VERIFIER))
            .isPresent());
  }

  /** Both products name %x, but only the target's reads it, and so chooses at each use. */
  @Test
  void inductionNeedsTheSourceToChooseAsOften() {
    String loop =
        "e:|br label %l|l:|%i = phi i8 [0, %e], [%j, %l]|OPERAND|%z = fmul nsz half %p, 0.0"
            + "|call void @use(half %z)|call void @use(half %z)|%j = add i8 %i, 1"
            + "|%c = icmp eq i8 %j, %n|br i1 %c, label %o, label %l|o:|ret void";
    String header = "void @f(i16 %x, i8 noundef %n)";
    String unread = "%h = bitcast i16 %x to half|%p = select i1 false, half %h, half 0.0";
    String read = "%a = and i16 %x, 0|%p = bitcast i16 %a to half";
    IrFunction source = function(header, loop.replace("OPERAND", unread));
    IrFunction target = function(header, loop.replace("OPERAND", read));
    assertTrue(new ProductProver(source, target, false, Set.of()).prove(Solver.of(VERIFIER)));
    assertFalse(new ProductProver(source, target, false, Set.of(0)).prove(Solver.of(VERIFIER)));
  }

  @Test
  void aZeroThatIsChosenOnceMayNotFollowAnUndefCondition() {
    expect(
        Verdict.REFUTED,
        "half @f(i1 %c)",
        "%z = fmul nsz half 0.0, 0.0|%r = select i1 %c, half %z, half %z",
        "%s = select i1 %c, half 0.0, half -0.0|%r = fmul half %s, 1.0");
  }

  @Test
  void anUndefExponentOfAVectorIsNoWitness() {
    String powi = "call <2 x half> @llvm.powi.v2f16.i32(<2 x half> %s, i32 %%n)";
    String swap = "shufflevector <2 x half> %s, <2 x half> poison, <2 x i32> <i32 1, i32 0>";
    expect(
        Verdict.UNKNOWN,
        "<2 x half> @f(<2 x half> noundef %x, i32 %n)",
        "%s = " + swap.formatted("%x") + "|%r = " + powi.formatted("%s"),
        "%p = " + powi.formatted("%x") + "|%r = " + swap.formatted("%p"));
  }

  /** The source always returns 0, although its choice comes after a read of undef. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          %z = and i16 undef, 0|%b = or i16 %z, 31744|%x = bitcast i16 %b to half
          %v = bitcast <4 x i8> <i8 0, i8 124, i8 undef, i8 0> to <2 x half>|%x = extractelement <2 x half> %v, i32 0
          %v = select <1 x i1> <i1 true>, <1 x half> <half 0xH7C00>, <1 x half> undef|%x = extractelement <1 x half> %v, i32 0
          %x = call half @llvm.maximumnum(half undef, half 0xH7C00)
          """)
  void aMaskedUndefProvesNothing(String infinity) {
    String source = infinity + "|%n = call i32 @llvm.lrint.i32.f16(half %x)|%r = sub i32 %n, %n";
    assertNotEquals(Verdict.PROVED, check("i32 @f()", source, "ret i32 7").verdict());
  }
}
