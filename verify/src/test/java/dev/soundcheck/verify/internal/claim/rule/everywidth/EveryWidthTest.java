package dev.soundcheck.verify.internal.claim.rule.everywidth;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleEntry;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.time.Duration;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EveryWidthTest {
  private static final Options NARROW =
      Options.builder().widths(1, 5).timeout(Duration.ofMinutes(1)).build();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%a = add %x, C1; %r = add %a, C2; =>; %r = add %x, C1+C2",
        "%a = and %x, %y; %o = or %x, %y; %r = add nsw %a, %o; =>; %r = add nsw %x, %y",
        "Pre: isPowerOf2(C); %r = icmp ult %x, C; =>; %a = and %x, -C; %r = icmp eq %a, 0",
        "%a = sext Ty %x; %b = sext Ty %y; %r = icmp p %a, %b; =>; %r = icmp p %x, %y",
        "%c = icmp slt %x, 0; %r = select %c, -1, 0; =>; %r = ashr %x, width(%x)-1",
        "%a = xor %x, C1; %r = ashr %a, C2; =>; %s = ashr %x, C2; %r = xor %s, C1 >> C2",
        "%p = mul %x, %z; %q = mul %z, %y; %r = add %p, %q; =>; %a = add %x, %y; %r = mul %a, %z",
        "%a = add %x, C1; %r = shl %a, C2; =>; %s = shl %x, C2; %r = add %s, C1 << C2",
        "Pre: width(%x) != 1; %r = add nsw %x, %x; =>; %r = shl nsw %x, 1",
        "Pre: MaskedValueIsZero(%x, C); %r = add %x, C; =>; %r = or disjoint %x, C",
        "%s = lshr %x, width(%x)-1; %r = sub 0, %s; =>; %r = ashr %x, width(%x)-1",
        "%a = shl nsw %x, 3; %r = ashr %a, 3; =>; %r = %x",
        "%a = zext %x; %b = udiv i5 %a, 1; %r = trunc %b; =>; %r = trunc %a",
      })
  void provesWithNoBound(String text) {
    assertTrue(assertInstanceOf(Proof.Proved.class, prove(text, NARROW)).coverage().everyWidth());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "%r = and %x, 18446744073709551615; =>; %r = %x # 64 # 65",
        "Pre: width(%x) > 99; %r = add %x, 1; =>; %r = %x # 64 # 100",
        "%r = shl %x, 70; =>; %r = 0 # 64 # 71",
        "%r = icmp ule %x, 255; =>; %r = true # 8 # 9",
        "%r = ctpop %x; =>; %p = ctpop %x; %r = and %p, 7 # 7 # 8",
        "%a = zext %x to i9; %r = icmp ult %a, 64; =>; %r = true # 6 # 7",
      })
  void aRuleThatFailsOnlyAboveTheBoundIsProvedOnlyUpToIt(String text, int bound, int failsAt) {
    Options options = NARROW.toBuilder().widths(1, bound).build();
    assertFalse(assertInstanceOf(Proof.Proved.class, prove(text, options)).coverage().everyWidth());
    try (Verifier verifier = new Verifier(options)) {
      Proof.Refuted wider =
          new RuleProver(verifier, new Cores(1))
              .refuteWider(read(text.replace(';', '\n')).orElseThrow())
              .orElseThrow();
      assertEquals(failsAt, wider.witness().typing().widest());
    }
  }

  @Test
  void oneWidthAloneIsNotEveryWidth() {
    Proof proof =
        prove("%r = add %x, %x; =>; %r = shl %x, 1", NARROW.toBuilder().widths(8, 8).build());
    assertFalse(assertInstanceOf(Proof.Proved.class, proof).coverage().everyWidth());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%r = mul %x, 3; =>; %d = add %x, %x; %r = add %d, %x",
        "%r = and %x, 0; =>; %r = xor %x, %x",
        "%r = smax %x, %y; =>; %c = icmp sgt %x, %y; %r = select %c, %x, %y",
        "%r = or %x, -1; =>; %n = xor %x, -1; %o = or %x, %n; %d = udiv 1, %o; %z = and %d, 0; %r = or %z, -1",
      })
  void eachUseOfUndefDrawsAfresh(String text) {
    Rule rule = read(text.replace(';', '\n')).orElseThrow();
    Options defined = NARROW.toBuilder().poisonInputs(false).build();
    assertFalse(automatonProves(rule, defined));
    assertTrue(automatonProves(rule, defined.toBuilder().undefInputs(false).build()));
  }

  @Property(tries = 100, seed = "1", shrinking = ShrinkingMode.OFF)
  void agreesOnLaws(@ForAll long seed, @ForAll boolean undef) {
    compare(new RandomRules(seed).law(false), undef, 50, 2);
  }

  @Property(tries = 150, seed = "2", shrinking = ShrinkingMode.OFF)
  void agreesOnMutatedLaws(@ForAll long seed, @ForAll boolean undef) {
    compare(new RandomRules(seed).law(true), undef, 10, 25);
  }

  @Property(tries = 150, seed = "3", shrinking = ShrinkingMode.OFF)
  @Tag("slow")
  void agreesOnMutatedExpressions(@ForAll long seed, @ForAll boolean undef) {
    compare(new RandomRules(seed).arbitrary(), undef, 5, 15);
  }

  @Property(tries = 700, seed = "4", shrinking = ShrinkingMode.OFF)
  void agreesAtSinglePoints(@ForAll long seed) {
    compare(new RandomRules(seed).pinned(), false, 20, 15);
  }

  /**
   * The percentages keep a property from passing because the automaton, or the rules, say nothing.
   */
  private static void compare(String text, boolean undef, int leastProved, int leastWrong) {
    Options options = NARROW.toBuilder().undefInputs(undef).widths(1, undef ? 3 : 5).build();
    String outcome = read(text).map(rule -> outcome(rule, options)).orElse("malformed");
    Statistics.collect(outcome);
    Statistics.coverage(
        coverage -> {
          coverage.check("proved").percentage(share -> share >= leastProved);
          coverage.check("wrong").percentage(share -> share >= leastWrong);
        });
  }

  private static String outcome(Rule rule, Options options) {
    try (Verifier verifier = new Verifier(options)) {
      RuleProver prover = new RuleProver(verifier, new Cores(1));
      boolean wrong = prover.prove(rule, prover.typings(rule)) instanceof Proof.Refuted;
      boolean proved = automatonProves(rule, options);
      assertFalse(wrong && proved, rule::toString);
      return wrong ? "wrong" : proved ? "proved" : "open";
    }
  }

  private static boolean automatonProves(Rule rule, Options options) {
    return EveryWidth.search(rule, options, Deadline.after(options.timeout()))
        instanceof StreamAutomaton.Unreachable;
  }

  private static Proof prove(String text, Options options) {
    try (Verifier verifier = new Verifier(options)) {
      return new RuleProver(verifier, new Cores(1))
          .prove(read(text.replace(';', '\n')).orElseThrow());
    }
  }

  private static Optional<Rule> read(String text) {
    return RuleReader.read("test", text.replaceAll("\n\\s*", "\n")).get(0)
            instanceof RuleEntry.Parsed parsed
        ? Optional.of(parsed.rule())
        : Optional.empty();
  }
}
