package dev.soundcheck.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Folds of the math library. In a body, {@code |} separates lines, {@code F} stands for {@code
 * float}, {@code @@} for {@code @llvm.}, and {@code %r} is returned.
 */
class MathRefinementTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofSeconds(30)).undefInputs(false).build());
  private static final String LIBRARY =
      """
      declare float @sqrtf(float)
      declare double @sqrt(double)
      declare float @powf(float, float)
      declare float @exp2f(float)
      declare float @expf(float)
      declare float @ldexpf(float, i32)
      declare float @floorf(float)
      declare float @fmaxf(float, float)
      declare float @fdimf(float, float)
      declare float @erff(float)
      declare i32 @ilogbf(float)
      declare float @tgammaf(float)
      declare float @cos(float)
      declare float @g(float)
      """;

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  %m = fneg F %x | %r = call F @@cos(F %m);  %r = call F @@cos(F %x)
          PROVED;  %m = fneg F %x | %r = call F @@sin(F %m);  %s = call F @@sin(F %x) | %r = fneg F %s
          REFUTED; %m = fneg F %x | %r = call F @@sin(F %m);  %r = call F @@sin(F %x)
          REFUTED; %r = call F @@exp(F %x);                   %r = call ninf F @@exp(F %x)
          REFUTED; %r = call F @@exp(F %x);                   %r = call F @@log(F %x)
          UNKNOWN; %r = call F @@exp(F %x);                   %r = call F @@exp2(F %x)
          PROVED;  %r = call F @@pow(F %x, F 2.0);            %r = fmul F %x, %x
          PROVED;  %r = call F @@pow(F %x, F -1.0);           %r = fdiv F 1.0, %x
          REFUTED; %r = call F @@pow(F %x, F 0.5);            %r = call F @@sqrt(F %x)
          PROVED;  %r = call F @@pow(F 10.0, F %x);           %r = call F @@exp10(F %x)
          UNKNOWN; %r = call F @@pow(F 8.0, F %x);            %m = fmul F %x, 3.0 | %r = call F @@exp2(F %m)
          PROVED;  %m = fneg F %x | %r = call F @@powi(F %m, i32 4); %r = call F @@powi(F %x, i32 4)
          REFUTED; %m = fneg F %x | %r = call F @@powi(F %m, i32 3); %r = call F @@powi(F %x, i32 3)
          UNKNOWN; %r = call F @@pow(F %x, F 3.0);            %r = call F @@powi(F %x, i32 3)
          PROVED;  %r = call F @@powi(F 3.0, i32 4);          %r = fneg F -81.0
          PROVED;  %r = call F @@sin(F 0.5);                  %r = fneg F 0xBFDEAEE880000000
          UNKNOWN; %r = call F @@sin(F 0.5);                  %r = fneg F 0xBFDEAEE8A0000000
          REFUTED; %r = call F @@cos(F 0.0);                  %r = fneg F 1.0
          REFUTED; %r = call F @@sin(F 0.5);                  %s = call F @@sin(F 0.5) | %r = select nnan i1 %c, F %x, F %s
          PROVED;  %p = call {F, F} @@sincos(F %x) | %r = extractvalue {F, F} %p, 1; %r = call F @@cos(F %x)
          PROVED;  %p = call {F, F} @@modf(F %x) | %r = extractvalue {F, F} %p, 1;   %r = call F @@trunc(F %x)
          PROVED;  %r = call F @floorf(F %x);                 %r = call F @@floor(F %x)
          REFUTED; %r = call F @floorf(F %x) nobuiltin;       %r = call F @@floor(F %x)
          PROVED;  %r = call F @fmaxf(F %x, F 0.0);           %r = call nsz F @@maxnum(F %x, F 0.0)
          PROVED;  %r = call F @fdimf(F 3.0, F 1.0);          %r = fneg F -2.0
          REFUTED; %r = call F @fdimf(F 1.0, F 3.0);          %r = fneg F -2.0
          PROVED;  %r = call F @erff(F -0.0);                 %r = fneg F 0.0
          PROVED;  %e = call i32 @ilogbf(F -7.0) | %r = sitofp i32 %e to F; %r = fneg F -2.0
          UNKNOWN; %e = call i32 @ilogbf(F 0.0) memory(none) | %r = sitofp i32 %e to F; %r = fneg F -2.0
          PROVED;  %r = call F @sqrtf(F %x) memory(none);     %r = call F @@sqrt(F %x)
          UNKNOWN; %r = call F @sqrtf(F %x);                  %r = call F @@sqrt(F %x)
          UNKNOWN; %r = call F @@sqrt(F %x);                  %r = call F @sqrtf(F %x)
          PROVED;  %r = call nnan F @sqrtf(F %x);             %r = call nnan F @@sqrt(F %x)
          PROVED;  %a = call F @@fabs(F %x) | %r = call F @sqrtf(F %a); %a = call F @@fabs(F %x) | %r = call F @@sqrt(F %a)
          UNKNOWN; %r = call F @powf(F %x, F 2.0);            %r = fmul F %x, %x
          UNKNOWN; %r = call F @expf(F -1000.0);              %r = fneg F -0.0
          PROVED;  %f = sitofp i32 %n to F | %r = call F @exp2f(F %f); %r = call F @ldexpf(F 1.0, i32 %n)
          PROVED;  %r = call nnan F @g(F poison);             %r = call nnan F @g(F %x)
          UNSUPPORTED; %a = fadd F %x, 0.0 | %r = call nsz F @g(F %a); %r = call nsz F @g(F %x)
          UNSUPPORTED; %r = call F @tgammaf(F 1.0);           %r = fneg F -1.0
          UNSUPPORTED; %r = call F @cos(F 0.0);               %r = fneg F -1.0
          """)
  void aFoldGetsItsVerdict(Verdict expected, String source, String target) {
    Result result = VERIFIER.check(new Refinement(function(source), function(target)));
    assertEquals(expected, result.verdict(), result.toString());
  }

  @Test
  void errnoMattersOnlyOnThePathsThatCanSetIt() {
    String guarded =
        "%d = fcmp GUARD F %x, 0.0 | br i1 %d, label %t, label %e | t: | %s = call F NAME(F %x)"
            + " | br label %e | e: | %r = phi F [ %x, %0 ], [ %s, %t ]";
    for (String guard : List.of("oge", "ole")) {
      String body = guarded.replace("GUARD", guard);
      Result result =
          VERIFIER.check(
              new Refinement(
                  function(body.replace("NAME", "@sqrtf")),
                  function(body.replace("NAME", "@@sqrt"))));
      assertEquals(guard.equals("oge"), result.verdict() == Verdict.PROVED, result.toString());
      assertEquals(guard.equals("ole"), result.reason().contains("errno"), result.toString());
    }
  }

  @Test
  void aCallersPromiseDoesNotKeepALibraryCallFromSettingErrno() {
    String text =
        LIBRARY
            + "define float @f(float %x) memory(none) {\n"
            + "%r = call float @NAME(float %x)\nret float %r\n}";
    IrFunction intrinsic = IrReader.function(text.replace("NAME", "llvm.sqrt"));
    IrFunction call = IrReader.function(text.replace("NAME", "sqrtf"));
    assertEquals(Verdict.UNKNOWN, VERIFIER.check(new Refinement(intrinsic, call)).verdict());
    assertEquals(Verdict.PROVED, VERIFIER.check(new Refinement(call, call)).verdict());
  }

  @Test
  void theTargetsOwnFlagsDoNotTurnErrnoOff() {
    String kept = "%r = fneg F %x";
    IrFunction speculating = function("%d = call fast F @sqrtf(F %x) | " + kept);
    assertEquals(
        Verdict.UNKNOWN, VERIFIER.check(new Refinement(function(kept), speculating)).verdict());
  }

  @Test
  void fastMathElsewhereInTheSourceDoesNotTurnErrnoOff() {
    String kept = "%r = fadd fast F %x, 1.0";
    IrFunction speculating = function("%d = call fast F @sqrtf(F %x) | " + kept);
    assertEquals(
        Verdict.UNKNOWN, VERIFIER.check(new Refinement(function(kept), speculating)).verdict());
  }

  @Test
  void anIntegerConvertedToHalfIsNoIntegerAsBfloat() {
    String text =
        """
        define bfloat @f(i8 %i) {
          %h = uitofp i8 %i to half
          %b = bitcast half %h to bfloat
          %n = zext i8 %i to i32
          %r = call bfloat CALL
          ret bfloat %r
        }
        """;
    IrFunction power = IrReader.function(text.replace("CALL", "@llvm.exp2.bf16(bfloat %b)"));
    IrFunction scaled =
        IrReader.function(text.replace("CALL", "@llvm.ldexp.bf16.i32(bfloat 1.0, i32 %n)"));
    assertNotEquals(Verdict.PROVED, VERIFIER.check(new Refinement(power, scaled)).verdict());
  }

  @Test
  void aStrictFunctionGainsNoInstructionThatMayTrap() {
    String text =
        "define float @f(float %x) strictfp {\n%r = fadd float %x, 1.0\nMORE\nret float %r\n}";
    IrFunction plain = IrReader.function(text.replace("MORE", ""));
    IrFunction dividing = IrReader.function(text.replace("MORE", "%d = fdiv float 1.0, %x"));
    assertEquals(Verdict.UNSUPPORTED, VERIFIER.check(new Refinement(plain, dividing)).verdict());
    assertEquals(Verdict.PROVED, VERIFIER.check(new Refinement(plain, plain)).verdict());
  }

  @Test
  void aMathFunctionIsUnsupportedWhereDenormalsMayBeFlushed() {
    IrFunction flushing =
        IrReader.function(
            """
            define float @f(float %x) "denormal-fp-math"="preserve-sign" {
              %r = call float @llvm.sin(float %x)
              ret float %r
            }""");
    assertEquals(
        "a math function where denormals may be flushed",
        flushing.unmodelled().orElseThrow().construct());
  }

  @Test
  void aLibraryCallPrintsAsItWasWritten() {
    assertEquals(
        "%r = call nnan float @sqrtf(float %x)",
        function("%r = call nnan F @sqrtf(F %x)").instructions().get(0).toString());
  }

  private static IrFunction function(String body) {
    String lines = body.replaceAll("\\bF\\b", "float").replace("@@", "@llvm.").replace('|', '\n');
    return IrReader.function(
        LIBRARY + "define float @f(float %x, i32 %n, i1 %c) {\n" + lines + "\nret float %r\n}");
  }
}
