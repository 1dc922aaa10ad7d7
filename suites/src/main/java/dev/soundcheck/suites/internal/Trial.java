package dev.soundcheck.suites.internal;

import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a property's check finds out about one case. A case passes unless the check says otherwise.
 */
public final class Trial {
  private final Verifier verifier;
  private final Purpose purpose;
  private final Map<String, Long> shapes = new TreeMap<>();
  private final Map<String, String> remarks = new LinkedHashMap<>();
  private @Nullable Failure failure;
  private String doubt = "";

  /**
   * Why a case fails, with the witness if what failed was a claim.
   *
   * @param madeBy the rule of the subject that made the claim, or empty
   */
  record Failure(String reason, Optional<Result> result, String madeBy) {}

  /** Where the case comes from. */
  enum Purpose {
    NEW_CASE,
    SHRINKING,
    RECHECK
  }

  Trial(Verifier verifier, Purpose purpose) {
    this.verifier = verifier;
    this.purpose = purpose;
  }

  /**
   * Returns whether the case is a candidate of the shrinker. A check should then leave out whatever
   * depends on the clock, so that a seed always gives the same small case.
   */
  public boolean isShrinking() {
    return purpose == Purpose.SHRINKING;
  }

  /**
   * Returns whether the case is a stored failure. A check that samples must then go on to a proof,
   * as a case that it does not fail is reported as proved.
   */
  public boolean isRecheck() {
    return purpose == Purpose.RECHECK;
  }

  /** Returns the run's verifier, which has both engines on unless the user said otherwise. */
  public Verifier verifier() {
    return verifier;
  }

  /** Counts one occurrence of an interesting shape. */
  public void saw(String shape) {
    saw(shape, 1);
  }

  /** Adds to the count of an interesting shape. */
  public void saw(String shape, long times) {
    shapes.merge(shape, times, Long::sum);
  }

  /** Offers a line for the report of a property that passes. The first on each topic is shown. */
  public void remark(String topic, String line) {
    remarks.putIfAbsent(topic, line);
  }

  /** As {@link #check(Claim)}, and a failure names the rule that made the claim. */
  public Result check(Claim claim, String madeBy) {
    return accept(verifier.check(claim), madeBy);
  }

  /** Checks {@code claim}, and takes its result as {@link #accept} does. */
  public Result check(Claim claim) {
    return accept(verifier.check(claim));
  }

  /** Fails the case if {@code result} is refuted, and leaves it undecided if it has no verdict. */
  public Result accept(Result result) {
    return accept(result, "");
  }

  /** As {@link #accept(Result)}, and a failure names the rule that made the claim. */
  public Result accept(Result result, String madeBy) {
    if (result.verdict() == Verdict.REFUTED) {
      fail(new Failure(result.reason(), Optional.of(result), madeBy));
    } else if (result.verdict() != Verdict.PROVED && result.verdict() != Verdict.PASSED) {
      undecided(result.reason());
    }
    return result;
  }

  /** Fails the case, for a reason that is no claim's witness. The first failure counts. */
  public void fail(String reason) {
    fail(new Failure(reason, Optional.empty(), ""));
  }

  private void fail(Failure found) {
    if (failure == null) {
      failure = found;
    }
  }

  /** Keeps the case from counting as one that passed. */
  public void undecided(String reason) {
    doubt = reason.isEmpty() ? "no verdict" : reason;
  }

  Optional<Failure> failure() {
    return Optional.ofNullable(failure);
  }

  /** Returns the verdict on the case of a stored refutation. */
  Result result(Refutation stored) {
    if (failure != null) {
      String reason = failure.reason();
      return failure.result().orElseGet(() -> Result.refuted("suite", reason, stored));
    }
    return doubt.isEmpty() ? Result.proved("suite") : Result.unknown(doubt);
  }

  /** Returns why the case is undecided, or nothing. */
  String doubt() {
    return doubt;
  }

  Map<String, Long> shapes() {
    return shapes;
  }

  Map<String, String> remarks() {
    return remarks;
  }
}
