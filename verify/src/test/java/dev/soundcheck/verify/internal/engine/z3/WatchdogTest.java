package dev.soundcheck.verify.internal.engine.z3;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WatchdogTest {
  private static final long FOR_EVER = Long.MAX_VALUE;

  private final Watchdog watchdog = new Watchdog();

  @Test
  void workThatNeverEndsHoldsUpNeitherItsCallerNorLaterWork() {
    CompletableFuture<String> stuck = new CompletableFuture<>();
    assertEquals(Optional.empty(), watchdog.within(1, stuck::join, () -> {}));
    assertEquals(Optional.of("next"), watchdog.within(FOR_EVER, () -> "next", () -> {}));
    stuck.complete("late");
  }

  @Test
  void whatTheWorkThrowsReachesTheCallerUnwrapped() {
    assertThrows(
        NumberFormatException.class,
        () -> watchdog.within(FOR_EVER, () -> Integer.valueOf("x"), () -> {}));
    assertThrows(
        UnsatisfiedLinkError.class,
        () ->
            watchdog.within(
                FOR_EVER,
                () -> {
                  throw new UnsatisfiedLinkError();
                },
                () -> {}));
  }

  @Test
  void anInterruptStopsZ3AndLeavesNoThreadInIt() throws InterruptedException {
    // Neither the factors of this product of two 64-bit primes nor the time limit are ever reached.
    String factoring =
        """
        (declare-const a (_ BitVec 64)) (declare-const b (_ BitVec 64))
        (assert (= (bvmul ((_ zero_extend 64) a) ((_ zero_extend 64) b)) (_ bv%s 128)))
        """
            .formatted(prime("c3a5c85c97cb3127").multiply(prime("b492b66fbe98f273")));
    try (Z3 z3 = new Z3()) {
      Thread caller = new Thread(() -> z3.check("QF_BV", factoring, Integer.MAX_VALUE, this));
      Set<Thread> before = searching();
      caller.start();
      while (before.containsAll(searching())) {
        Thread.sleep(10);
      }
      caller.interrupt();
      caller.join();
      assertTrue(before.containsAll(searching()));
      assertEquals(Z3.Status.UNSAT, z3.check("QF_BV", "(assert false)", 60_000, this).status());
    }
  }

  private static BigInteger prime(String above) {
    return new BigInteger(above, 16).nextProbablePrime();
  }

  private static Set<Thread> searching() {
    Map<Thread, StackTraceElement[]> stacks = new HashMap<>(Thread.getAllStackTraces());
    stacks.values().removeIf(stack -> !Arrays.toString(stack).contains("solverCheck"));
    return stacks.keySet();
  }
}
