package dev.soundcheck.suites.internal;

import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.util.Optional;
import java.util.function.Supplier;
import net.jqwik.api.statistics.Statistics;

/** Checks the claims that one jqwik property asserts, and counts their verdicts. */
public final class ClaimLedger implements AutoCloseable {
  /** Assertions are static, so they find the ledger of the running try through its thread. */
  private static final ThreadLocal<ClaimLedger> CURRENT = new ThreadLocal<>();

  private static final String STATISTIC = "claims";

  private final Verifier verifier;
  private long proved;
  private long undecided;
  private long unchanged;
  private String firstDoubt = "";

  /** Starts a ledger. Z3 is loaded only if a claim needs it. */
  public ClaimLedger(Options options) {
    verifier = new Verifier(options);
  }

  /** Runs one try of the property, whose assertions go to this ledger. */
  public <T> T during(Supplier<T> attempt) {
    CURRENT.set(this);
    try {
      return attempt.get();
    } finally {
      CURRENT.remove();
    }
  }

  /** Counts a pair whose target is its source. */
  public static void noteUnchanged() {
    ClaimLedger ledger = CURRENT.get();
    if (ledger != null) {
      ledger.unchanged++;
      Statistics.label(STATISTIC).collect("unchanged");
    }
  }

  /**
   * Fails if {@code claim} is refuted, or if it is undecided and no property is there to count
   * that.
   *
   * @param madeBy the rule that made the claim, or empty
   */
  public static void assertHolds(Claim claim, String madeBy) {
    ClaimLedger ledger = CURRENT.get();
    Result result = ledger == null ? checkAlone(claim) : ledger.check(claim);
    if (result.verdict() == Verdict.REFUTED) {
      throw new RefutedError(result, madeBy);
    }
    if (ledger == null && result.verdict() != Verdict.PROVED) {
      throw new AssertionError(result.verdict() + "  " + result.reason());
    }
  }

  private static Result checkAlone(Claim claim) {
    try (Verifier verifier = new Verifier()) {
      return verifier.check(claim);
    }
  }

  private Result check(Claim claim) {
    Result result = verifier.check(claim);
    Statistics.label(STATISTIC).collect(result.verdict().toString());
    if (result.verdict() == Verdict.PROVED) {
      proved++;
    } else if (result.verdict() != Verdict.REFUTED) {
      firstDoubt = undecided++ == 0 ? result.reason() : firstDoubt;
    }
    return result;
  }

  /** Returns why a property that no try falsified has not shown enough, if that is so. */
  public Optional<String> shortfall(double maxUndecidedPercent) {
    long claims = proved + undecided;
    if (100.0 * (double) undecided > maxUndecidedPercent * (double) claims) {
      return Optional.of(
          undecided
              + " of "
              + claims
              + " claims had no verdict, which is over "
              + maxUndecidedPercent
              + "%; the first: "
              + firstDoubt);
    }
    return claims == 0 && unchanged >= PropertyRun.FEWEST_CASES
        ? Optional.of(
            "none of " + unchanged + " targets differed from its source, so nothing was checked")
        : Optional.empty();
  }

  @Override
  public void close() {
    verifier.close();
  }
}
