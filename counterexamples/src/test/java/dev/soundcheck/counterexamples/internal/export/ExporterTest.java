package dev.soundcheck.counterexamples.internal.export;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.rule.internal.Instance;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import dev.soundcheck.verify.internal.claim.rule.RuleClaim;
import dev.soundcheck.verify.internal.engine.z3.Z3;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExporterTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().widths(1, 4).timeout(Duration.ofMinutes(5)).build());

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  static List<String> rules() {
    return List.of(
        "Pre: isPowerOf2(C) ; %0 = mul %x, C ; => ; %0 = shl %x, log2(C)",
        "%C = add nsw %x, C ; %r = add nsw %C, C2 ; => ; %r = add nsw %x, C+C2",
        "%r = add %x, %x ; => ; %r = shl %x, 1",
        "%r = mul %x, 3 ; => ; %d = shl %x, 1 ; %r = add %d, %x",
        "%r = udiv C1, C2 ; => ; %r = C1 /u C2",
        "Pre: isPowerOf2(%y) ; %r = and %y, 0 ; => ; %r = udiv 0, %y",
        "Pre: isPowerOf2(%a) || !hasOneUse(%a) ; %a = add %x, 1 ; %r = icmp eq %x, -1 ; => ; %r = false",
        "Pre: WillNotOverflowSignedMul(%x, C) && hasOneUse(%a) ; %a = mul %x, C ; %r = sext %a ; => ; %a = mul nsw %x, C ; %r = sext %a",
        "Pre: ComputeNumSignBits(%x) == width(%x) ; %r = ashr %x, C ; => ; %r = or %x, computeKnownOneBits(%x)",
        "%p = uadd_overflow %x, undef ; %r = extractvalue %p, 1 ; => ; %r = false",
        "%a = xor %x, -1 ; %r = icmp p %a, C ; => ; %r = icmp p ~C, %x",
        "%r = fadd %x, 0.0 ; => ; %r = %x",
        "Pre: hasNSZ(%r) || CannotBeNegativeZero(%x) ; %r = fadd half %x, 0.0 ; => ; %r = %x",
        "Pre: C > 1.5 ; %r = copysign %x, C ; => ; %r = fabs %x",
        "%r = fcmp olt half %x, C ; => ; %r = fcmp ugt C * 2, %x",
        "%i = bitcast %x ; %c = is_fpclass %x, 60 ; %r = select %c, %i, -1 ; => ; %r = %i");
  }

  @ParameterizedTest
  @MethodSource("rules")
  void theProofAndTheQueryGetTheRulesVerdict(String lines) {
    Rule rule = rule(lines);
    Verdict verdict = VERIFIER.check(new RuleClaim(rule)).verdict();
    List<IrFunction> functions = valid(export(Format.ALIVE2, rule));
    for (int i = 0; i < functions.size(); i += 2) {
      assertEquals(
          verdict,
          VERIFIER.check(new Refinement(functions.get(i), functions.get(i + 1))).verdict());
    }
    try (Z3 z3 = new Z3()) {
      for (String query : export(Format.SMT2, rule).split("\\(reset\\)", -1)) {
        Z3.Status status =
            z3.check("", query.replaceAll("\\((set-logic \\w+|check-sat)\\)", ""), 60_000, false)
                .status();
        assertEquals(verdict == Verdict.REFUTED ? Z3.Status.SAT : Z3.Status.UNSAT, status);
      }
    }
  }

  @Test
  void llvmAssemblesTheProofsAndTheTests() throws IOException, InterruptedException {
    List<String> modules = new ArrayList<>();
    for (Format format : List.of(Format.ALIVE2, Format.LIT)) {
      Exporter exporter = new Exporter(format, VERIFIER, new Cores(1), false);
      Set<String> ids = new HashSet<>();
      modules.add(
          exporter.document(
              "all",
              rules().stream()
                  .map(lines -> exporter.rule(rule(lines), Exporter.id("1 fold", ids)))
                  .toList()));
    }
    modules.forEach(ExporterTest::valid);
    for (String module : modules) {
      Process process = assembler();
      try (OutputStream in = process.getOutputStream()) {
        in.write(module.getBytes(StandardCharsets.UTF_8));
      }
      assertEquals("", new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
      assertEquals(0, process.waitFor());
    }
  }

  @Test
  void theTextForAPullRequestSaysWhatWasProvedAndKeepsANameAsCode() {
    String text =
        export(
            Format.MARKDOWN,
            RuleReader.rule("Name: ``` @user\n%r = sub %x, C\n=>\n%r = add %x, -C"));
    assertTrue(text.startsWith("### ```` ``` @user ````\n\n```\n%r = sub %x, C\n"), text);
    assertTrue(
        text.contains("Proved by soundcheck at every width, with undef and poison inputs."), text);
    List<IrFunction> proof =
        valid(text.substring(text.indexOf("```llvm\n") + 8, text.lastIndexOf("```")));
    assertEquals(
        Verdict.PROVED, VERIFIER.check(new Refinement(proof.get(0), proof.get(1))).verdict());
  }

  @Test
  void theTextForAPullRequestClaimsNoMoreThanWasProved() {
    String wrong = export(Format.MARKDOWN, rule("%r = add %x, %x ; => ; %r = shl %x, 1"));
    assertTrue(wrong.contains("**Wrong** at `i1`") && !wrong.contains("Proved"), wrong);
    String narrow = export(Format.MARKDOWN, rule("%r = and %x, 15 ; => ; %r = %x"));
    assertTrue(
        narrow.contains("Proved by soundcheck at i4,") && narrow.contains("fails at i5"), narrow);
  }

  @Test
  void eachClauseGetsATestThatBreaksItAlone() {
    String text =
        export(
            Format.LIT,
            rule(
                "Pre: C1 & C2 == 0 && hasOneUse(%a) ; %a = or i8 %x, C1 ; %r = and %a, C2 ; => ; %r = and %x, C2"));
    Map<String, String> tests = new LinkedHashMap<>();
    valid(text)
        .forEach(f -> tests.put(f.name().substring("fold_".length()), f.instructions().toString()));
    assertEquals(
        "[basic, commuted_1, commuted_2, extra_use_1, splat, splat_poison, non_splat, flags, negative_1, negative_2]",
        tests.keySet().toString());
    assertEquals("[%a = or i8 %x, 2, %r = and i8 %a, 4, ret i8 %r]", tests.get("basic"));
    assertEquals("[%a = or i8 %x, 2, %r = and i8 %a, 3, ret i8 %r]", tests.get("negative_1"));
    assertEquals(
        "[%a = or i8 %x, 2, %r = and i8 %a, 4, call void @use.i8(i8 %a), ret i8 %r]",
        tests.get("negative_2"));
  }

  @Test
  void aNameIsNeverACommandForLit() {
    String text = export(Format.LIT, rule("Name: RUN: touch x ; %r = add %x, 0 ; => ; %r = %x"));
    assertEquals(
        List.of("; RUN: opt < %s -passes=instcombine -S | FileCheck %s"),
        text.lines().filter(line -> line.contains("RUN:")).toList());
  }

  @Test
  void theJUnitTestCompilesWhateverTheRuleIsCalled(@TempDir Path folder) throws IOException {
    Rule rule = rule("Name: \") \\u000a */ é\t\\ x ; %r = add %x, 1 ; => ; %r = %x");
    Entry entry =
        Entry.builder(VERIFIER.check(new RuleClaim(rule)).refutation().orElseThrow()).build();
    Exporter exporter = new Exporter(Format.JUNIT, VERIFIER, new Cores(1), false);
    Refinement pair =
        RulePairs.general(new Instance(rule, rule.types().solve(Map.of(), Map.of()).orElseThrow()));
    String text =
        exporter.document(
            "all",
            List.of(
                exporter.rule(rule, "a"), exporter.entry(entry, "b"), exporter.pair(pair, "c")));
    assertTrue(text.contains("assertEquals(Verdict.REFUTED"), text);
    Path file = Files.writeString(folder.resolve(Format.JUNIT.fileName("all")), text);
    String classPath =
        System.getProperty("surefire.test.class.path", System.getProperty("java.class.path"));
    assertEquals(
        0,
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-proc:none", "-cp", classPath, file.toString()));
  }

  @ParameterizedTest
  @MethodSource("rules")
  void aCounterexampleIsExportedAsAWrongPair(String lines) {
    Result result = VERIFIER.check(new RuleClaim(rule(lines)));
    Optional<Verdict> exported =
        result
            .refutation()
            .map(
                found ->
                    valid(
                        new Exporter(Format.ALIVE2, VERIFIER, new Cores(1), true)
                            .entry(Entry.builder(found).build(), "e")))
            .map(pair -> VERIFIER.check(new Refinement(pair.get(0), pair.get(1))).verdict());
    assertEquals(result.verdict(), exported.orElse(Verdict.PROVED));
  }

  private static Process assembler() {
    try {
      return new ProcessBuilder("llvm-as-22", "--disable-output").redirectErrorStream(true).start();
    } catch (IOException e) {
      return abort("llvm-as-22 is not installed");
    }
  }

  private static List<IrFunction> valid(String text) {
    IrModule module = IrReader.read(text);
    assertEquals(List.of(), module.errors(), text);
    assertFalse(module.functions().isEmpty());
    return module.functions();
  }

  @Test
  void aSourceThatMayEscapeByItsChoiceOfCallsIsNoQuery() {
    String text =
        """
        declare void @use(i8)
        define i8 @f(i8 %x) {
          %f = freeze i8 %x
          call void @use(i8 PASSED)
          %q = udiv i8 1, %f
          ret i8 %q
        }
        """;
    Exporter exporter = new Exporter(Format.SMT2, VERIFIER, new Cores(1), true);
    IrFunction plain = IrReader.function(text.replace("PASSED", "0"));
    assertTrue(exporter.pair(new Refinement(plain, plain), "a").endsWith("(check-sat)\n"));
    IrFunction chosen = IrReader.function(text.replace("PASSED", "%f"));
    assertThrows(NotExported.class, () -> exporter.pair(new Refinement(chosen, chosen), "b"));
  }

  @Test
  void theTestsOfALongRuleDoNotGrowInNumber() {
    List<Long> counts = new ArrayList<>();
    for (int length : List.of(40, 80)) {
      StringBuilder chain = new StringBuilder("%a0 = xor i2 %x, %y");
      for (int i = 1; i < length; i++) {
        chain.append(" ; %a" + i + " = xor %a" + (i - 1) + ", %y");
      }
      String text =
          export(Format.LIT, rule(chain + " ; %r = and %a" + (length - 1) + ", 0 ; => ; %r = 0"));
      assertTrue(text.contains("; Only the last 32 of " + length), text);
      counts.add(text.lines().filter(line -> line.startsWith("define ")).count());
    }
    assertEquals(counts.get(0), counts.get(1));
  }

  @Test
  void aPairWithMemoryKeepsItsGlobalsOrIsRefused() {
    String text =
        "@s = constant [2 x i8] c\"a:\"\n@g = external global ptr\ndefine void @f() {\nstore ptr @s, ptr @g\nret void\n}";
    Refinement pair =
        new Refinement(
            IrReader.function(text),
            IrReader.function(text.replace("store ptr @s", "store ptr null")));
    for (Format format : List.of(Format.LIT, Format.ALIVE2)) {
      Exporter exporter = new Exporter(format, VERIFIER, new Cores(1), false);
      String document =
          exporter.document("two", List.of(exporter.pair(pair, "a"), exporter.pair(pair, "b")));
      assertEquals(
          pair.source().globals(),
          IrReader.read(document).definitions().get(0).function().globals(),
          document);
    }
    Exporter smt = new Exporter(Format.SMT2, VERIFIER, new Cores(1), true);
    assertTrue(
        assertThrows(NotExported.class, () -> smt.pair(pair, "a"))
            .getMessage()
            .startsWith("a pair with pointers"));
  }

  @Test
  void aSpentTimeLimitStopsTheWriting() {
    try (Verifier hurried = new Verifier(Options.builder().timeout(Duration.ofNanos(1)).build())) {
      Exporter exporter = new Exporter(Format.SMT2, hurried, new Cores(1), true);
      Rule rule = rule("%r = icmp p %x, %y ; => ; %r = icmp p %x, %y");
      assertEquals(
          "time ran out; give a longer --timeout",
          assertThrows(NotExported.class, () -> exporter.rule(rule, "r")).getMessage());
    }
  }

  private static String export(Format format, Rule rule) {
    Exporter exporter = new Exporter(format, VERIFIER, new Cores(1), true);
    return exporter.document("fold", List.of(exporter.rule(rule, "fold")));
  }

  private static Rule rule(String lines) {
    return RuleReader.rule(lines.replace(" ; ", "\n"));
  }
}
