package dev.soundcheck.verify.internal.engine.z3;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WatchdogTest {
  private static final long FOR_EVER = Long.MAX_VALUE;

  private final Watchdog watchdog = new Watchdog();

  @Test
  void workThatNeverEndsHoldsUpNeitherItsCallerNorLaterWork() {
    CompletableFuture<String> stuck = new CompletableFuture<>();
    assertEquals(Optional.empty(), watchdog.within(1, stuck::join));
    assertEquals(Optional.of("next"), watchdog.within(FOR_EVER, () -> "next"));
    stuck.complete("late");
  }

  @Test
  void whatTheWorkThrowsReachesTheCallerUnwrapped() {
    assertThrows(
        NumberFormatException.class, () -> watchdog.within(FOR_EVER, () -> Integer.valueOf("x")));
    assertThrows(
        UnsatisfiedLinkError.class,
        () ->
            watchdog.within(
                FOR_EVER,
                () -> {
                  throw new UnsatisfiedLinkError();
                }));
  }
}
