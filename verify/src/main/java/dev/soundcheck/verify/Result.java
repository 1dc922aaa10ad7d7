package dev.soundcheck.verify;

import dev.soundcheck.ir.Flag;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The verdict on a claim, and the grounds for it. */
public final class Result {
  private final Verdict verdict;
  private final String engine;
  private final String reason;
  private final boolean vacuous;
  private final List<String> notes;
  private final @Nullable Refutation refutation;
  private final Set<Flag> licensedBy;

  private Result(
      Verdict verdict,
      String engine,
      String reason,
      boolean vacuous,
      List<String> notes,
      @Nullable Refutation refutation) {
    this(verdict, engine, reason, vacuous, notes, refutation, Set.of());
  }

  private Result(
      Verdict verdict,
      String engine,
      String reason,
      boolean vacuous,
      List<String> notes,
      @Nullable Refutation refutation,
      Set<Flag> licensedBy) {
    this.licensedBy = licensedBy;
    this.verdict = verdict;
    this.engine = engine;
    this.reason = reason;
    this.vacuous = vacuous;
    this.notes = List.copyOf(notes);
    this.refutation = refutation;
  }

  /** Returns a proof by {@code engine}. */
  public static Result proved(String engine) {
    return new Result(Verdict.PROVED, engine, "", false, List.of(), null);
  }

  /** Returns a proof of a claim whose source is always undefined, or whose premise never holds. */
  public static Result vacuous(String engine) {
    return new Result(Verdict.PROVED, engine, "", true, List.of(), null);
  }

  /** Returns a refutation, whose witness the caller has reproduced. */
  public static Result refuted(String engine, String reason, Refutation refutation) {
    return new Result(Verdict.REFUTED, engine, reason, false, List.of(), refutation);
  }

  /** Returns no verdict, with why and what was covered. */
  public static Result unknown(String reason) {
    return new Result(Verdict.UNKNOWN, "none", reason, false, List.of(), null);
  }

  /** Returns no verdict, naming what is not modelled. */
  public static Result unsupported(String reason) {
    return new Result(Verdict.UNSUPPORTED, "none", reason, false, List.of(), null);
  }

  /** Returns this result with one more note. */
  public Result withNote(String note) {
    List<String> more = new ArrayList<>(notes);
    more.add(note);
    return new Result(verdict, engine, reason, vacuous, more, refutation, licensedBy);
  }

  /** Returns this proof as one that also rests on {@code flags}. Any other result is unchanged. */
  public Result withLicence(Set<Flag> flags) {
    if (verdict != Verdict.PROVED || flags.isEmpty()) {
      return this;
    }
    Set<Flag> all = EnumSet.copyOf(flags);
    all.addAll(licensedBy);
    return new Result(
        verdict, engine, reason, vacuous, notes, refutation, Collections.unmodifiableSet(all));
  }

  /** Returns the rewrite flags, such as {@code reassoc}, on which a proof rests. */
  public Set<Flag> licensedBy() {
    return licensedBy;
  }

  /** Returns the verdict. */
  public Verdict verdict() {
    return verdict;
  }

  /** Returns what decided the claim, such as {@code z3}, or {@code none}. */
  public String engine() {
    return engine;
  }

  /** Returns why the claim is not proved, in a line, or nothing if it is. */
  public String reason() {
    return reason;
  }

  /** Returns whether the claim was proved only because it says nothing. */
  public boolean isVacuous() {
    return vacuous;
  }

  /** Returns warnings, hints and remarks, a line each. */
  public List<String> notes() {
    return notes;
  }

  /** Returns the witness, which a result has exactly when it is refuted. */
  public Optional<Refutation> refutation() {
    return Optional.ofNullable(refutation);
  }

  @Override
  public String toString() {
    return verdict + (vacuous ? " (vacuous)" : "") + (reason.isEmpty() ? "" : ": " + reason);
  }
}
