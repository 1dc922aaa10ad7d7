package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.hint.MissingFlags;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each licence with a fold that it proves, and near misses that it does not. A body is a list such
 * as {@code a = fmul reassoc x y; r = sqrt a}, whose last value is returned.
 */
class LicenceTest {
  private static final Options DEFINED =
      Options.builder().undefInputs(false).timeout(Duration.ofSeconds(30)).build();
  private static final Verifier VERIFIER = new Verifier(DEFINED);
  private static final Pattern FLAG =
      Pattern.compile("reassoc|arcp|contract|afn|fast|nnan|ninf|nsz");

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          reassoc  | a = fadd reassoc x y; r = fadd reassoc a z | a = fadd reassoc y z; r = fadd reassoc x a
          reassoc  | a = fmul reassoc x y; r = fmul reassoc a z | a = fmul y z; r = fmul x a
          reassoc  | a = fmul reassoc x z; b = fmul reassoc y z; r = fadd reassoc nsz a b | a = fadd x y; r = fmul nsz a z
          reassoc  | a = fmul reassoc x y; r = fdiv reassoc nnan a y | x
          reassoc  | a = fdiv reassoc x 3.0; r = fmul reassoc a 5.0 | r = fmul x 0x3FFAAAAAA0000000
          reassoc  | a = sqrt reassoc x; r = fmul reassoc nnan nsz a a | x
          reassoc  | a = fmul reassoc x x; r = sqrt reassoc a | r = fabs x
          reassoc  | a = fmul reassoc x 3.0; b = fmul reassoc a 5.0; r = fadd b y | b = fmul x 15.0; r = fadd b y
          reassoc  | a = exp reassoc x; b = exp reassoc y; r = fmul reassoc a b | a = fadd x y; r = exp a
          reassoc  | a = exp2 reassoc x; r = log2 reassoc nsz a | x
          reassoc  | a = sin reassoc x; b = cos reassoc x; r = fdiv reassoc a b | r = tan x
          reassoc  | a = pow reassoc x y; r = fmul reassoc nsz a x | a = fadd y 1.0; r = pow x a
          reassoc  | a = exp fast x; r = pow fast a y | a = fmul fast x y; r = exp fast a
          reassoc  | a = pow reassoc arcp x y; r = fdiv reassoc arcp z a | a = fneg y; b = pow x a; r = fmul z b
          reassoc  | a = arithmetic.fence x; b = fadd reassoc a y; r = fadd reassoc b z | a = arithmetic.fence x; b = fadd reassoc y z; r = fadd reassoc a b
          arcp     | r = fdiv arcp x y | a = fdiv arcp 1.0 y; r = fmul arcp x a
          arcp     | r = fdiv arcp x 10.0 | r = fmul x 0x3FB99999A0000000
          arcp     | a = fdiv arcp y z; r = fdiv arcp x a | a = fdiv z y; r = fmul x a
          contract | a = fmul contract x y; r = fadd contract z a | r = fma contract x y z
          contract | a = fmul contract x y; r = fsub contract z a | a = fneg x; r = fma a y z
          afn      | r = pow afn ninf nsz x 3.0 | a = fmul x x; r = fmul a x
          afn      | r = pow afn ninf nsz 10.0 x | a = fmul x 0x400A934F00000000; r = exp2 a
                   | a = fmul fast x y; r = fadd fast a z | a = fmul y x; r = fadd reassoc a z
                   | a = fadd reassoc x y; b = arithmetic.fence a; r = arithmetic.fence b | a = fadd reassoc x y; r = arithmetic.fence a
                   | r = fdiv arcp x 4.0 | r = fmul arcp x 0.25
          """)
  void proves(@Nullable String flag, String source, String target) {
    Result result = VERIFIER.check(pair(source, target));
    assertEquals(Verdict.PROVED, result.verdict(), result.reason());
    assertEquals(flag == null ? List.of() : List.of(flag), Licence.keywords(result.licensedBy()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          needs reassoc on the source's %a  | a = fadd x y; r = fadd reassoc a z | a = fadd y z; r = fadd x a
          needs reassoc on the source's %a, %r | a = fadd contract x y; r = fadd contract a z | a = fadd y z; r = fadd x a
          needs nnan on the source's %r     | a = fmul reassoc x y; r = fdiv reassoc a y | x
          needs nnan on the source's %r     | a = sqrt reassoc x; r = fmul reassoc nsz a a | x
          needs arcp on the source's %r     | r = fdiv reassoc x y | a = fdiv 1.0 y; r = fmul x a
          needs contract on the source's %a | a = fmul reassoc x y; r = fadd fast a z | r = fma x y z
          needs nnan on the source's %r     | a = fadd reassoc x y; r = fmul reassoc nsz a 0.0 | 0.0
          needs nnan on the source's %r     | a = fadd reassoc x y; r = fsub reassoc nsz a a | 0.0
          needs nsz on the source's %r      | a = fsub reassoc x y; r = fdiv reassoc -1.0 a | a = fsub y x; r = fdiv 1.0 a
          needs nsz on the source's %r      | a = fadd reassoc x 0.0; r = fdiv reassoc 1.0 a | r = fdiv 1.0 x
          and nsz on the source's %r        | a = sqrt reassoc x; b = fmul reassoc a a; r = fdiv reassoc nnan 1.0 b | r = fdiv 1.0 x
          needs nsz on the source's %r      | r = pow afn x -0.5 | a = sqrt x; r = fdiv 1.0 a
          drops the arithmetic fence on %b  | a = fadd reassoc x y; b = fneg a; c = arithmetic.fence b; r = fadd reassoc z c | a = fadd reassoc x y; r = fsub reassoc z a
          drops the arithmetic fence on %a  | a = fmul reassoc x 2.0; b = arithmetic.fence a; r = fadd reassoc b z | a = fadd reassoc x x; r = fadd reassoc a z
          drops the arithmetic fence on %a  | a = fadd reassoc x y; b = arithmetic.fence a; c = fadd reassoc b z; r = fdiv reassoc c b | a = fadd reassoc x y; b = arithmetic.fence a; c = fadd reassoc a z; r = fdiv reassoc c b
          needs ninf on the source's %r     | r = fdiv reassoc nnan 1.0 x | a = fmul x x; r = fdiv x a
          needs arcp on the source's %a     | a = fdiv reassoc x 3.0; b = fadd reassoc a y; r = fadd reassoc nsz b z | a = fmul x 0x3FD5555560000000; b = fadd y z; r = fadd a b
          needs contract on the source's %b | a = fma reassoc x y z; b = fmul reassoc z y; r = fadd reassoc nsz a b | a = fma x y z; r = fma z y a
          the target is poison              | r = fmul fast x y | a = fdiv fast 1.0 y; r = fdiv fast x a
          %x = -inf                         | r = pow reassoc nsz x 0.5 | r = sqrt x
          drops the arithmetic fence on %a  | a = fadd reassoc x y; b = arithmetic.fence a; r = fadd reassoc b z | a = fadd reassoc x y; r = fadd reassoc a z
          needs reassoc on the source's %r  | r = pow afn ninf nsz x 2.0 | a = fadd x 4096.0; b = fsub a 4096.0; r = fmul b b
          target's %r has reassoc           | r = fadd x y | r = fadd reassoc x y
          target's %a has arcp              | a = fmul reassoc x y; r = fmul reassoc arcp a z | a = fmul reassoc arcp y z; r = fmul reassoc x a
          target's %a has reassoc           | a = fadd reassoc x y; b = fadd x y; r = fdiv a b | a = fadd reassoc x y; r = fdiv a a
          may license that                  | a = fmul reassoc x z; b = fmul reassoc y z; r = fadd reassoc a b | a = fadd x y; r = fmul a z
          may license that                  | r = fdiv arcp x 10.0 | r = fmul x 0x3FB9999980000000
          may license that                  | a = fmul reassoc x 3.0; r = fmul reassoc a 5.0 | r = fmul x 0x402E000020000000
          may license that                  | r = fsub reassoc nsz x x | 0.0
          """)
  void leavesUndecided(String reason, String source, String target) {
    Result result = VERIFIER.check(pair(source, target));
    assertEquals(Verdict.UNKNOWN, result.verdict());
    assertTrue(result.reason().contains(reason), result.reason());
  }

  /** The target is another real function, or may be NaN where the source is a number. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a = fmul fast x x; r = sqrt fast a | x
          a = fmul fast x y; r = sqrt fast a | a = sqrt x; b = sqrt y; r = fmul a b
          a = pow fast x y; r = log fast a | a = log x; r = fmul y a
          a = fadd fast y z; r = pow fast x a | a = pow x y; b = pow x z; r = fmul a b
          a = fmul fast x x; r = pow fast a y | a = fadd y y; r = pow x a
          a = fadd fast y y; b = pow fast x a; r = fmul fast b z | a = fadd y y; b = pow x a; c = fabs b; r = fmul c z
          a = fadd fast x z; r = fadd fast a y | a = fmul x y; b = fadd y z; c = fdiv a y; r = fadd b c
          a = sqrt reassoc x; b = pow reassoc a y; c = fabs x; r = fadd reassoc nsz b c | a = sqrt x; b = pow a y; r = fadd b x
          a = floor nsz x; b = floor x; c = fmul reassoc a y; r = fmul reassoc c b | a = floor nsz x; c = fmul a a; r = fmul c y
          a = sin fast x; r = asin fast a | x
          r = pow fast 10.0 x | a = fmul x 0x400A934F80000000; r = exp2 a
          """)
  void findsNoRewrite(String source, String target) {
    Refinement pair = pair(source, target);
    assertEquals(Set.of(), Licence.of(pair.source(), pair.target()).flags());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          VALUE  | a = fmul fast x 3.0; r = fmul fast a 5.0 | r = fmul fast x 16.0
          VALUE  | a = fmul reassoc x y; r = fadd x 1.0 | r = fadd x 0x3FF0000020000000
          POISON | a = fadd reassoc x y; r = fadd reassoc a z | a = fadd ninf y z; r = fadd x a
          """)
  void refutesWhatNoRewriteExcuses(Mismatch.Kind kind, String source, String target) {
    Mismatch found = (Mismatch) VERIFIER.check(pair(source, target)).refutation().orElseThrow();
    assertEquals(Optional.of(kind), new Mismatch(found.claim(), found.witness()).kind());
  }

  /** One NaN of the source's differs at the call; with the other, only the flagged result does. */
  @Test
  void everyChoiceOfTheSourceMustFailWithoutExcuse() {
    String text =
        """
        declare void @use(float)
        define float @f() {
          %%nan = fdiv float 0.0, 0.0
          call void @use(float %s)
          %%r = fdiv arcp float 9.0, %s
          ret float %%r
        }
        """;
    Refinement pair =
        new Refinement(
            IrReader.function(text.formatted("%nan", "10.0")),
            IrReader.function(text.formatted("0xFFF8000000000000", "0x4024000020000000")));
    assertEquals(Optional.empty(), new Mismatch(pair, Inputs.of(List.of())).kind());
  }

  @Test
  void aRoundingErrorIsAWitnessOnlyWithoutTheFlag() {
    Inputs inputs =
        Inputs.of(
            Stream.of(1e30, -1e30, 1.0).map(x -> Floats.constant(Type.Floating.FLOAT, x)).toList());
    String target = "a = fadd y z; r = fadd x a";
    Refinement strict = pair("a = fadd x y; r = fadd a z", target);
    Refinement flagged = pair("a = fadd reassoc x y; r = fadd reassoc a z", target);
    assertEquals(Optional.of(Mismatch.Kind.VALUE), new Mismatch(strict, inputs).kind());
    assertEquals(Optional.empty(), new Mismatch(flagged, inputs).kind());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          with nsz on the source's %r | r = fadd x 0.0 | x
          with nnan on the source's %r | r = fdiv x x | 1.0
          without ninf on the target's %r | r = fadd x y | r = fadd ninf x y
          with reassoc on the source's %a, %r | a = fmul x y; r = fmul a z | a = fmul y z; r = fmul x a
          with nsz on the source's %r | a = fadd reassoc x y; r = fsub reassoc a y | x
          with nsz on the source's %r | r = pow afn ninf x 0.5 | r = sqrt x
          with ninf on the source's %r | r = pow afn nsz x 0.5 | r = sqrt x
          """)
  void namesTheFlagThatAFoldLacks(String edit, String source, String target) {
    Refinement pair = pair(source, target);
    assertEquals(
        Optional.of("holds " + edit), MissingFlags.hint(pair, VERIFIER.check(pair), VERIFIER));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | %s = call ninf afn double @llvm.exp.f64(double %e); %r = fptrunc ninf double %s to float | %r = call ninf float @llvm.exp.f32(float %x)
          true  | %s = call ninf afn double @llvm.exp.f64(double %e); %r = fptrunc double %s to float | %r = call float @llvm.exp.f32(float %x)
          false | %s = call ninf afn double @llvm.exp.f64(double %e); %r = fptrunc double %s to float | %r = call ninf float @llvm.exp.f32(float %x)
          false | %r = call fast float @llvm.exp.f32(float %x) | %h = fptrunc float %x to half; %s = call half @llvm.exp.f16(half %h); %r = fpext half %s to float
          false | %s = call fast double @llvm.exp.f64(double %e); %c = fcmp ogt double %s, 2.0; %r = uitofp i1 %c to float | %n = call fast float @llvm.exp.f32(float %x); %s = fpext float %n to double; %c = fcmp ogt double %s, 2.0; %r = uitofp i1 %c to float
          false | %s = call fast double @nextafter(double %e, double 0.0); %r = fptrunc double %s to float | %r = call fast float @nextafterf(float %x, float 0.0)
          """)
  void afnChangesTheFormatOnlyWhereNothingIsLost(boolean proved, String source, String target) {
    String text =
        """
        declare double @nextafter(double, double) memory(none)
        declare float @nextafterf(float, float) memory(none)
        define float @f(float %x) {
          %e = fpext float %x to double
          BODY
          ret float %r
        }
        """;
    Function<String, IrFunction> read =
        body -> IrReader.function(text.replace("BODY", body.replace(';', '\n')));
    Result result = VERIFIER.check(new Refinement(read.apply(source), read.apply(target)));
    assertEquals(proved, result.verdict() == Verdict.PROVED, result.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "nnan, afn, UNSUPPORTED",
    "afn, fast, UNSUPPORTED",
    "afn, afn, PROVED",
    "fast, afn, PROVED"
  })
  void anUnknownCallGainsNoRewriteFlag(String before, String after, Verdict expected) {
    String text =
        """
        declare float @g(float)
        define float @f(float %x) {
          %a = call float @g(float %x)
          %r = call nnan ninf nsz FLAG float @g(float %a)
          ret float %r
        }
        """;
    Function<String, IrFunction> read = flag -> IrReader.function(text.replace("FLAG", flag));
    assertEquals(
        expected, VERIFIER.check(new Refinement(read.apply(before), read.apply(after))).verdict());
  }

  @Test
  void aRewriteMayNotMultiplyTheUsesOfUndef() {
    Verifier withUndef =
        VERIFIER.withOptions(
            DEFINED.toBuilder().undefInputs(true).timeout(Duration.ofSeconds(2)).build());
    Refinement spread =
        pair(
            "a = fsub reassoc nsz y z; r = fmul reassoc nsz x a",
            "a = fmul x y; b = fmul x z; r = fsub a b");
    assertEquals(Verdict.PROVED, VERIFIER.check(spread).verdict());
    assertNotEquals(Verdict.PROVED, withUndef.check(spread).verdict());
  }

  @Test
  void rewritesLaneByLaneThroughShufflesAndReductions() {
    String sum =
        """
        define float @f(<3 x float> %%x) {
          %%v = shufflevector <3 x float> %%x, <3 x float> poison, <3 x i32> <%s>
          %%r = call reassoc nsz float @llvm.vector.reduce.fadd.v3f32(float 0.0, <3 x float> %%v)
          ret float %%r
        }
        """;
    Function<String, Result> check =
        mask ->
            VERIFIER.check(
                new Refinement(
                    IrReader.function(sum.formatted("i32 0, i32 1, i32 2")),
                    IrReader.function(sum.formatted(mask))));
    assertEquals(Set.of(Flag.REASSOC), check.apply("i32 2, i32 1, i32 0").licensedBy());
    assertEquals(Verdict.REFUTED, check.apply("i32 2, i32 1, i32 1").verdict());
  }

  private static Refinement pair(String source, String target) {
    return new Refinement(function(source), function(target));
  }

  static IrFunction function(String body) {
    StringBuilder text = new StringBuilder("define float @f(float %x, float %y, float %z) {\n");
    String last = body;
    for (String line : body.contains("=") ? body.split("; ", -1) : new String[0]) {
      List<String> words = List.of(line.split(" ", -1));
      last = words.get(0);
      text.append(instruction(last, words.get(2), words.subList(3, words.size())));
    }
    return IrReader.function(text + "ret float " + operand(last) + "\n}\n");
  }

  private static String instruction(String name, String operation, List<String> words) {
    String flags = words.stream().filter(FLAG.asMatchPredicate()).collect(Collectors.joining(" "));
    List<String> operands =
        words.stream().filter(FLAG.asMatchPredicate().negate()).map(LicenceTest::operand).toList();
    return operation.matches("f(add|sub|mul|div|neg)")
        ? "%%%s = %s %s float %s\n".formatted(name, operation, flags, String.join(", ", operands))
        : "%%%s = call %s float @llvm.%s.f32(float %s)\n"
            .formatted(name, flags, operation, String.join(", float ", operands));
  }

  private static String operand(String word) {
    return Character.isLetter(word.charAt(0)) ? "%" + word : word;
  }
}
