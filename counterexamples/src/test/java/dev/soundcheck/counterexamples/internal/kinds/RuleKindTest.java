package dev.soundcheck.counterexamples.internal.kinds;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.Shrinker;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.claim.Claims;
import dev.soundcheck.verify.internal.claim.rule.RuleRefutation;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RuleKindTest {
  private static final String TRIPLE = "%r = mul %x, 3\n=>\n%d = shl %x, 1\n%r = add %d, %x";

  @ParameterizedTest
  @ValueSource(
      strings = {
        TRIPLE,
        "%r = icmp %x, C\n=>\n%r = icmp C, %x",
        "%r = udiv C1, C2\n=>\n%r = C1 /u C2",
        "Pre: isPowerOf2(%y)\n%r = zext %y\n=>\n%r = zext computeKnownOneBits(%y)",
        "%r = freeze i32 %x\n=>\n%r = %x",
        "store %v, %p\nstore C, %q\n=>\nstore C, %q\nstore %v, %p",
        "%a = load i8** %p\n%r = load %a\n=>\n%r = 0",
        "%p = alloca\nstore 1, %p\n=>\n%p = alloca",
        "%r = fcmp %x, C\n=>\n%r = fcmp C, %x",
        "Pre: hasNSZ(%r)\n%r = fmul fp128 %x, 0.0\n=>\n%r = 0.0",
        "Pre: C != C\n%r = fneg x86_fp80 C\n=>\n%r = C",
        "%f = sitofp %x to float\n%r = fdiv %f, C\n=>\n%r = fmul %f, 1 / C"
      })
  void anEntryReadsBackAndReproduces(String rule) {
    Refutation found = refute(rule, 1);
    Entry entry = read(Entry.builder(found).build().text());
    assertEquals(found.inputs(), entry.refutation().inputs());
    assertEquals(found.reproduce().orElseThrow(), entry.refutation().reproduce().orElseThrow());
    assertEquals(found.explain(), entry.refutation().explain());
  }

  @Test
  void aWideWitnessShrinksToTheLeast() {
    try (Verifier verifier = new Verifier()) {
      RuleRefutation small =
          (RuleRefutation)
              Shrinker.shrink(refute("%r = add %x, C\n=>\n%r = or %x, C", 32), verifier);
      assertEquals("i1", small.typing().toString());
      assertEquals(Map.of("%x", "true", "C", "true"), small.inputs());
    }
    Refutation own = Kinds.shrinkWitness(refute("%r = udiv %x, C\n=>\n%r = 0", 32));
    assertEquals(Map.of("%x", "1", "C", "1"), own.inputs());
  }

  @Test
  void aHarmlessOrDishonestWitnessDoesNotReproduce() {
    String rule = "Pre: isPowerOf2(%x) && C != 0\n%r = and i8 %x, C\n=>\n%r = 0";
    assertTrue(entry(rule, "%x = 4", "C = 7", "1").refutation().reproduce().isPresent());
    assertEquals(Optional.empty(), entry(rule, "%x = 8", "C = 7", "1").refutation().reproduce());
    assertEquals(Optional.empty(), entry(rule, "%x = 4", "C = 7", "0").refutation().reproduce());
    assertEquals(Optional.empty(), entry(rule, "%x = 3", "C = 7", "1").refutation().reproduce());
    assertEquals(
        Optional.empty(), entry(rule, "%x = undef(4|3)", "C = 7", "1").refutation().reproduce());
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      textBlock =
          """
          C = poison ==> expected a number
          C = 256 ==> 256 does not fit i8
          C9 = 1 ==> the rule has no input or constant C9
          %x = 1 ==> the header gives %x twice
          C ==> expected a name, = and a value
          """)
  void aDamagedWitnessIsPointedAt(String line, String reason) {
    InputException e =
        assertThrows(
            InputException.class,
            () -> entry("%r = and i8 %x, C\n=>\n%r = 0", "%x = 1", line, "0"));
    assertEquals("4: " + reason, e.line() + ": " + e.reason());
  }

  private static Entry entry(String rule, String input, String constant, String answer) {
    return read(
        "; soundcheck counterexample, format 1\n; kind: rule\n; witness: "
            + input
            + "\n; witness: "
            + constant
            + "\n; analysis: isPowerOf2(%x) = "
            + answer
            + "\n\n"
            + rule);
  }

  private static Entry read(String text) {
    return Entry.read(SourceText.of(text, "entry.opt"));
  }

  private static Refutation refute(String rule, int narrowest) {
    try (Verifier verifier =
        new Verifier(
            Options.builder().widths(narrowest, 32).timeout(Duration.ofMinutes(5)).build())) {
      return verifier.check(Claims.rule(rule)).refutation().orElseThrow();
    }
  }
}
