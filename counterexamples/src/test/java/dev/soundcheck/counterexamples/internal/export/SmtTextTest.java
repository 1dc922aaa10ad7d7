package dev.soundcheck.counterexamples.internal.export;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import dev.soundcheck.verify.internal.engine.z3.Z3;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The order of an exported query's quantifiers. */
class SmtTextTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofMinutes(5)).build());
  private static final Exporter EXPORTER = new Exporter(Format.SMT2, VERIFIER, new Cores(1), true);

  /** Each way to come by a value: a freeze, a use of undef, both, and a callee's reply. */
  private static final List<String> VALUES =
      List.of(
          "%r = freeze i2 poison",
          "%r = freeze i2 undef",
          "%r = add i2 undef, 0",
          "%r = and i2 undef, 1",
          "%f = freeze i2 undef\n%r = select i1 undef, i2 %f, i2 0",
          "%f = freeze i2 poison\n%g = freeze i2 poison\n%r = select i1 undef, i2 %f, i2 %g",
          "%r = add i2 %reply, 0");

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @ParameterizedTest
  @CsvSource({"ret i2 %r, 40", "call void @use(i2 %r)\\nret i2 0, 18"})
  void theQueryOfAPairGetsItsVerdict(String end, int least) {
    int compared = 0;
    for (String source : VALUES) {
      for (String target : VALUES) {
        Refinement pair = new Refinement(function(source, end), function(target, end));
        Verdict verdict = VERIFIER.check(pair).verdict();
        // A freeze that decides a call's argument is refused, as it could escape by a false reply.
        if (verdict != Verdict.UNKNOWN && !(source.contains("freeze") && end.contains("@use"))) {
          assertEquals(verdict, answer(EXPORTER.pair(pair, "p")), source + "\n=>\n" + target);
          compared++;
        }
      }
    }
    assertTrue(compared >= least, compared + " were compared");
  }

  @Test
  void aRulesFreezeChoosesBeforeTheTargetsUndef() {
    String source = "%a = freeze i2 undef\n%b = freeze i2 undef\n%r = select undef, %a, %b\n=>\n";
    Rule fourValues = RuleReader.rule(source + "%r = xor undef, 1");
    assertEquals(Verdict.REFUTED, answer(EXPORTER.rule(fourValues, "r")));
    Rule twoValues = RuleReader.rule(source + "%r = and undef, 1");
    assertEquals(Verdict.PROVED, answer(EXPORTER.rule(twoValues, "r")));
  }

  private static IrFunction function(String value, String end) {
    return IrReader.function(
        "declare noundef i2 @get()\ndeclare void @use(i2)\n"
            + "define i2 @f() {\n%reply = call i2 @get()\n"
            + value
            + "\n"
            + end.replace("\\n", "\n")
            + "\n}\n");
  }

  private static Verdict answer(String query) {
    try (Z3 z3 = new Z3()) {
      String assertions = query.replaceAll("\\((set-logic \\w+|check-sat)\\)", "");
      return switch (z3.check("BV", assertions, 60_000, false).status()) {
        case SAT -> Verdict.REFUTED;
        case UNSAT -> Verdict.PROVED;
        case UNKNOWN -> Verdict.UNKNOWN;
      };
    }
  }
}
