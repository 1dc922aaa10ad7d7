package dev.soundcheck.verify.internal.claim.rule;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class TypingSearchTest {
  private static final Rule RULE = RuleReader.rule("%r = zext %x\n=>\n%r = 0");

  @Test
  void theFirstFailureWinsEvenIfALaterOneIsFoundSooner() {
    CountDownLatch laterFailed = new CountDownLatch(1);
    Proof proof =
        sweep(
            2,
            typing -> {
              if (typing.widest() == 2) {
                // Long enough for the sweep to want a second thread.
                await(new CountDownLatch(1), 50);
                return proved(typing);
              }
              if (typing.width("%x") == 1) {
                assertTrue(await(laterFailed, 60_000), "no second thread took the next typing");
              } else {
                laterFailed.countDown();
              }
              return refuted(typing);
            });
    Proof.Refuted first = assertInstanceOf(Proof.Refuted.class, proof);
    assertEquals("%x: i1, %r: i3", first.witness().typing().toString());
    assertTrue(first.narrowest());
  }

  @Test
  void aWidthCountsOnlyIfAllItsTypingsAreProved() {
    Proof proof = sweep(1, t -> t.widest() == 5 && t.width("%x") == 2 ? open(t) : proved(t));
    assertEquals(
        "stuck at %x: i2, %r: i5; proved at i2 to i4, i6", ((Proof.Open) proof).describe());
  }

  @Test
  void aFailureAfterAGapIsNotCalledTheSmallest() {
    assertFalse(
        ((Proof.Refuted) sweep(1, t -> t.widest() == 2 ? open(t) : refuted(t))).narrowest());
  }

  @Test
  void typingsThatTimeDidNotReachAreNeverProved() {
    TypingSearch sweep =
        new TypingSearch(
            RULE.types().typings(1, 6).iterator(),
            TypingSearchTest::proved,
            Deadline.after(Duration.ZERO),
            new Cores(1));
    assertEquals("time ran out at %x: i1, %r: i2", ((Proof.Open) sweep.run()).describe());
  }

  private static Proof sweep(int threads, Function<Typing, Proof> check) {
    Cores cores = new Cores(threads);
    return cores.using(
        new TypingSearch(
                RULE.types().typings(1, 6).iterator(),
                check,
                Deadline.after(Duration.ofHours(1)),
                cores)
            ::run);
  }

  private static Proof proved(Typing typing) {
    return new Proof.Proved("simplifier", Coverage.of(typing), Set.of());
  }

  private static Proof open(Typing typing) {
    return new Proof.Open(typing, "stuck");
  }

  private static Proof refuted(Typing typing) {
    return new Proof.Refuted(
        new RuleWitness(typing, Map.of(), Map.of(), List.of()),
        new RuleWitnessChecker.Failure("", ""),
        "z3",
        true);
  }

  private static boolean await(CountDownLatch latch, long millis) {
    try {
      return latch.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
