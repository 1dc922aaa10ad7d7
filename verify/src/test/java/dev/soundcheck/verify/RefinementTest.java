package dev.soundcheck.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folds whose verdicts follow from the LangRef. In a body, {@code |} separates lines. */
class RefinementTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofMinutes(2)).build());
  private static final String CALLEES =
      """
      declare void @use(i8)
      declare void @quiet(i8) willreturn nounwind
      declare i8 @get()
      declare i4 @nibble()
      declare i8 @echo(i8)
      declare i8 @pure(i8) memory(none) willreturn nounwind
      declare i8 @partial(i8) memory(none) nounwind
      declare i8 @safe(i8) memory(none) willreturn nounwind speculatable
      declare i8 @peek() memory(read) willreturn nounwind
      declare i8 @same(i8 returned)
      declare i8 @ends(i8) memory(none) nounwind mustprogress
      declare i8 @args(i8) memory(argmem: read) willreturn nounwind
      declare noundef i8 @total(i8) memory(none) speculatable
      declare void @die() noreturn
      declare i8 @look() memory(read, inaccessiblemem: none) willreturn nounwind
      declare void @set(i8) memory(write) willreturn nounwind
      declare void @log(i8) memory(inaccessiblemem: readwrite) willreturn nounwind
      declare i32 @ffs(i32)
      declare i32 @isdigit(i32)
      """;

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  /** The two sides are one term, so only a look at the clock while encoding can give up. */
  @Test
  void encodingAHugePairStopsWhenTimeHasRunOut() {
    StringBuilder body = new StringBuilder("%v0 = xor i8 %x, %y|");
    for (int i = 1; i <= 20_000; i++) {
      body.append("%v" + i + " = " + (i % 2 == 0 ? "lshr" : "ashr") + " i8 %v" + (i - 1) + ", %y|");
    }
    IrFunction huge = function("i8 @f(i8 noundef %x, i8 noundef %y)", body + "ret i8 %v20000");
    Verifier hasty = VERIFIER.withOptions(Options.builder().timeout(Duration.ofNanos(1)).build());
    assertEquals("time ran out", hasty.check(new Refinement(huge, huge)).reason());
  }

  static Refinement pair(String signature, String source, String target) {
    return new Refinement(function(signature, source), function(signature, target));
  }

  private static IrFunction function(String signature, String body) {
    return IrReader.function(
        CALLEES
            + "define "
            + signature
            + " {\n"
            + body.replace('|', '\n')
            + "\n}\n!0 = distinct !{!0, !1}\n!1 = !{!\"llvm.loop.mustprogress\"}\n");
  }

  private static String outcome(Refinement claim) {
    Result result = VERIFIER.check(claim);
    return result
        .refutation()
        .map(
            found ->
                new Mismatch(claim, ((Mismatch) found).witness()).kind().orElseThrow().toString())
        .orElse(result.isVacuous() ? "vacuous" : result.verdict().toString());
  }

  @Test
  void theExampleInTheReadme() {
    IrFunction source = IrReader.function("define i8 @src(i8 %x) { %r = mul i8 %x, 2  ret i8 %r }");
    IrFunction target =
        IrReader.function("define i8 @tgt(i8 %x) { %r = add i8 %x, %x  ret i8 %r }");
    try (Verifier verifier = new Verifier()) {
      Result result = verifier.check(new Refinement(source, target));
      assertEquals(Verdict.REFUTED, result.verdict());
      assertEquals(Map.of("%x", "undef"), result.refutation().orElseThrow().inputs());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          proved;    %r = add i8 %x, %x|ret i8 %r; %r = shl i8 %x, 1|ret i8 %r
          VALUE;     %r = shl i8 %x, 1|ret i8 %r; %r = add i8 %x, %x|ret i8 %r
          POISON;    %r = add i8 %x, 1|ret i8 %r; %r = add nsw i8 %x, 1|ret i8 %r
          UNDEFINED; ret i8 0; %r = udiv i8 1, %x|ret i8 0
          vacuous;   %r = udiv i8 %x, undef|ret i8 %r; ret i8 7
          proved;    ret i8 undef; ret i8 %y.frozen
          POISON;    ret i8 undef; ret i8 poison
          UNDEF;     %r = freeze i8 undef|ret i8 %r; ret i8 undef
          proved;    %r = freeze i8 poison|ret i8 %r; ret i8 42
          proved;    %a = add nsw i8 %x, 1|%r = freeze i8 %a|ret i8 %r; %f = freeze i8 %x|%r = add i8 %f, 1|ret i8 %r
          proved;    %f = freeze i8 %x|%r = sub i8 %f, %f|ret i8 %r; ret i8 0
          POISON;    %r = select i1 %c, i8 %x, i8 0|ret i8 %r; %m = sext i1 %c to i8|%r = and i8 %m, %x|ret i8 %r
          UNDEFINED; %r = select i1 %c, i8 1, i8 2|ret i8 %r; br i1 %c, label %a, label %b|a:|ret i8 1|b:|ret i8 2
          proved;    br i1 %c, label %a, label %b|a:|ret i8 1|b:|ret i8 2; %r = select i1 %c, i8 1, i8 2|ret i8 %r
          CALLS;     call void @use(i8 %x)|ret i8 0; ret i8 0
          CALLS;     call void @use(i8 0)|ret i8 0; call void @use(i8 undef)|ret i8 0
          proved;    call void @use(i8 poison)|ret i8 0; call void @use(i8 3)|ret i8 0
          UNDEFINED; call void @use(i8 0)|%r = udiv i8 1, %x|ret i8 %r; %r = udiv i8 1, %x|call void @use(i8 0)|ret i8 %r
          proved;    call void @quiet(i8 0)|%r = udiv i8 1, %x|ret i8 %r; %r = udiv i8 1, %x|call void @quiet(i8 0)|ret i8 %r
          UNDEFINED; call void @use(i8 %x)|ret i8 0; call void @use(i8 noundef %x)|ret i8 0
          UNDEFINED; call void @use(i8 0)|ret i8 0; call void @use(i8 0) willreturn|ret i8 0
          VALUE;     %a = call i8 @get()|%b = call i8 @get()|ret i8 %a; %a = call i8 @get()|%b = call i8 @get()|ret i8 %b
          proved;    %a = call i8 @get()|%r = shl i8 %a, 1|ret i8 %r; %a = call i8 @get()|%r = add i8 %a, %a|ret i8 %r
          proved;    %a = call i8 @pure(i8 %x)|%b = call i8 @pure(i8 %x)|%r = xor i8 %a, %b|ret i8 %r; ret i8 0
          ENDING;    %a = call i8 @partial(i8 1)|ret i8 0; ret i8 0
          CALLS;     ret i8 0; %a = call i8 @pure(i8 1)|ret i8 0
          proved;    ret i8 0; %a = call i8 @safe(i8 1)|ret i8 0
          proved;    %a = call i8 @peek()|%b = call i8 @peek()|ret i8 %b; %a = call i8 @peek()|ret i8 %a
          proved;    %r = call i8 @same(i8 %x)|ret i8 %r; %r = call i8 @same(i8 %x)|ret i8 %x
          proved;    call void @die()|ret i8 0; call void @die()|unreachable
          ENDING;    call void @llvm.trap()|unreachable; ret i8 0
          proved;    %k = icmp ult i8 %x, 4|call void @llvm.assume(i1 %k)|%r = lshr i8 %x, 2|ret i8 %r; ret i8 0
          POISON;    %r = call i8 @get()|ret i8 %r; %r = call range(i8 0, 9) i8 @get()|ret i8 %r
          proved;    %a = call i8 @ends(i8 1)|ret i8 0; ret i8 0
          proved;    %a = call i8 @args(i8 1)|call void @use(i8 0)|%b = call i8 @args(i8 1)|ret i8 %b; %a = call i8 @args(i8 1)|call void @use(i8 0)|ret i8 %a
          unknown;   ret i8 0; %a = call noundef i8 @total(i8 1)|ret i8 0
          UNDEFINED; %w = zext i8 %x to i32|%a = call i32 @ffs(i32 %w)|ret i8 0; %w = zext i8 %x to i32|%a = call i32 @ffs(i32 noundef %w)|ret i8 0
          unsupported; ret i8 0; %a = call i32 @ffs(i32 1) noreturn|ret i8 0
          unsupported; ret i8 0; call void @llvm.donothing() noreturn|ret i8 0
          proved;    call void @use(i1 %c)|ret i8 0; call void @use(i1 %c)|ret i8 0
          unsupported; call void @use(i1 %c)|ret i8 0; call void @use(i1 %c)|ret i8 1
          unsupported; call void @set(i8 1)|call void @set(i8 1)|ret i8 0; call void @set(i8 1)|ret i8 0
          CALLS;     call void @set(i8 1)|ret i8 0; ret i8 0
          CALLS;     call void @log(i8 1)|call void @log(i8 1)|ret i8 0; call void @log(i8 1)|ret i8 0
          unsupported; %a = call i8 @look()|call void @log(i8 1)|%b = call i8 @look()|ret i8 %b; %a = call i8 @look()|call void @log(i8 1)|ret i8 %a
          unsupported; %p = alloca i8, addrspace(1)|ret i8 0; ret i8 0
          unsupported; call void @use(i8 0)|ret i8 0; call void @use(i8 0) nofree|ret i8 0
          """)
  void decides(String expected, String source, String target) {
    assertEquals(
        expected, outcome(pair("i8 @f(i8 %x, i1 %c, i8 noundef %y.frozen)", source, target)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          proved; i64; %m = mul nuw i64 %x, %y|%r = udiv i64 %m, %y|ret i64 %r; ret i64 %x
          proved; i64; %m = mul nsw i64 %x, %y|%r = sdiv i64 %m, %y|ret i64 %r; ret i64 %x
          VALUE;  i64; %m = mul i64 %x, %y|%r = udiv i64 %m, %y|ret i64 %r; ret i64 %x
          proved; i128; %a = mul i128 %x, %y|%b = mul i128 %x, 3|%r = add i128 %a, %b|ret i128 %r; %s = add i128 %y, 3|%r = mul i128 %s, %x|ret i128 %r
          proved; i32; %p = shl i32 4, %y|%r = udiv i32 %x, %p|ret i32 %r; %s = add i32 %y, 2|%r = lshr i32 %x, %s|ret i32 %r
          VALUE;  i32; %m = mul i32 %x, 1664525|%k = icmp eq i32 %m, 1013904223|%r = zext i1 %k to i32|ret i32 %r; ret i32 0
          proved; i32; %r = call i32 @isdigit(i32 %x)|ret i32 %r; %d = sub i32 %x, 48|%k = icmp ult i32 %d, 10|%r = zext i1 %k to i32|ret i32 %r
          proved; i32; %r = call i32 @ffs(i32 40)|ret i32 %r; ret i32 4
          proved; i1024; %a = and i1024 %x, %y|%o = or i1024 %x, %y|%r = add i1024 %a, %o|ret i1024 %r; %r = add i1024 %x, %y|ret i1024 %r
          """)
  void decidesWideFolds(String expected, String type, String source, String target) {
    assertEquals(expected, outcome(pair("T @f(T %x, T %y)".replace("T", type), source, target)));
  }

  /** Each wrong fold here is right only if no callee can tell what the freeze chose. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          unknown; br i1 C, label %a, label %b|a:|call void @die()|unreachable|b:|call void @quiet(i8 0)|ret i8 0; %g; %c
          proved;  br i1 C, label %a, label %b|a:|call void @die()|unreachable|b:|call void @quiet(i8 0)|ret i8 0; %g; %g
          unknown; call void @use(i8 %f)|%q = udiv i8 1, C|ret i8 %q; %f; %x
          proved;  call void @use(i8 %f)|%q = udiv i8 1, C|ret i8 %q; %f; %f
          proved;  %q = udiv i8 1, C|call void @use(i8 C)|ret i8 %q; %f; %x
          proved;  call void @use(i8 0)|%q = udiv i8 1, C|call void @use(i8 C)|ret i8 %q; %f; %x
          proved;  call void @quiet(i8 C)|%q = udiv i8 1, C|ret i8 %q; %f; %x
          unknown; call void @quiet(i8 C)|%r = call noundef i8 @peek()|%d = sub i8 C, %r|%q = udiv i8 1, %d|ret i8 %q; %f; %x
          """)
  void aFreezeCannotSuitItsChoiceToTheReplies(
      String expected, String body, String from, String to) {
    String text = "%f = freeze i8 %x|%g = freeze i1 %c|" + body;
    Refinement claim = pair("i8 @f(i8 %x, i1 %c)", text.replace("C", from), text.replace("C", to));
    Result result =
        VERIFIER
            .withOptions(VERIFIER.options().toBuilder().undefInputs(false).build())
            .check(claim);
    assertEquals(expected, result.verdict().toString());
    assertFalse(result.isVacuous());
  }

  @Test
  void aWitnessAvoidsGivingPoisonToAPureCallee() {
    String call =
        "%k = icmp eq i8 %x, 77|%d = select i1 %k, i8 0, i8 poison|%a = call i8 @pure(i8 %d)|";
    assertEquals("VALUE", outcome(pair("i8 @f(i8 %x)", call + "ret i8 0", call + "ret i8 1")));
  }

  @Test
  void noWitnessCountsThroughAMistypedCall() {
    Function<String, Optional<String>> calling =
        call ->
            new Mismatch(
                    pair("i8 @f()", call + "|ret i8 0", call + "|ret i8 1"), Inputs.of(List.of()))
                .reproduce();
    assertEquals(
        Optional.of("the target returns another value than the source"),
        calling.apply("call void @use(i8 0)"));
    assertEquals(Optional.empty(), calling.apply("call void @use(i1 false)"));
  }

  @Test
  void aReadOfMemoryMayChangeAcrossACall() {
    String both = "%a = call i8 @peek()|call void @quiet(i8 0)|%b = call i8 @peek()|ret i8 ";
    assertNotEquals("proved", outcome(pair("i8 @f()", both + "%b", both + "%a")));
  }

  @Test
  void eachLaneOfAShuffleIsAUseOfItsOwn() {
    String choice = "%s = select i1 %c, <2 x i8> zeroinitializer, <2 x i8> splat (i8 1)|";
    String shuffled =
        "%r = shufflevector <2 x i8> %s, <2 x i8> poison, <2 x i32> <i32 0, i32 1>|ret <2 x i8> %r";
    assertEquals(
        "VALUE",
        outcome(pair("<2 x i8> @f(i1 %c)", choice + "ret <2 x i8> %s", choice + shuffled)));
    assertEquals(
        "proved",
        outcome(pair("<2 x i8> @f(i1 %c)", choice + shuffled, choice + "ret <2 x i8> %s")));
  }

  @Test
  void theFieldsOfOneResultShareAReadingOfUndef() {
    String whole = "%p = call {i2, i1} @llvm.uadd.with.overflow.i2(i2 %x, i2 1)|";
    String apart =
        whole
            + "%s = extractvalue {i2, i1} %p, 0|%o = extractvalue {i2, i1} %p, 1"
            + "|%a = insertvalue {i2, i1} poison, i2 %s, 0|%r = insertvalue {i2, i1} %a, i1 %o, 1"
            + "|ret {i2, i1} %r";
    whole += "ret {i2, i1} %p";
    assertEquals("VALUE", outcome(pair("{i2, i1} @f(i2 %x)", whole, apart)));
    assertEquals("proved", outcome(pair("{i2, i1} @f(i2 %x)", apart, whole)));
    assertEquals("proved", outcome(pair("{i2, i1} @f(i2 %x)", apart, apart)));
  }

  @Test
  void undefAloneBreaksANoundefParameter() {
    Verifier verifier =
        VERIFIER.withOptions(VERIFIER.options().toBuilder().poisonInputs(false).build());
    IrFunction free = function("i8 @f(i8 %x)", "ret i8 0");
    IrFunction bound = function("i8 @f(i8 noundef %x)", "ret i8 0");
    assertEquals(
        Map.of("%x", "undef"),
        verifier.check(new Refinement(free, bound)).refutation().orElseThrow().inputs());
    assertEquals(Verdict.PROVED, verifier.check(new Refinement(bound, free)).verdict());
  }

  @Test
  void manyShallowReadingsOfUndefAreNotTooDeep() {
    String body = "freeze i8 undef|".repeat(320) + "ret i8 0";
    assertEquals("proved", outcome(pair("i8 @f()", "ret i8 0", body)));
  }

  @Test
  void theCallingConventionIsPartOfTheSignature() {
    assertEquals(
        "unsupported",
        outcome(
            new Refinement(
                function("i8 @f()", "ret i8 0"), function("fastcc i8 @f()", "ret i8 0"))));
  }

  @Test
  void aHarmlessWitnessDoesNotReproduce() {
    Refinement claim =
        pair("i8 @f(i8 %x)", "%r = add i8 %x, 1|ret i8 %r", "%r = add nsw i8 %x, 1|ret i8 %r");
    Function<Integer, Optional<String>> on =
        x -> new Mismatch(claim, Inputs.of(List.of(Constant.of(new Type.Int(8), x)))).reproduce();
    assertEquals(Optional.of("the target is poison where the source is not"), on.apply(127));
    assertEquals(Optional.empty(), on.apply(126));
    assertEquals(Optional.empty(), new Mismatch(claim, Inputs.of(List.of())).reproduce());
  }
}
