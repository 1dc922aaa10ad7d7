package dev.soundcheck.runner.internal;

import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;

/** The one path from a claim to its item: check it, then shrink and store what refutes it. */
public final class Checker {
  private final Verifier verifier;
  private final Keeping keeping;

  /** Makes a checker, which many threads may share. The caller closes {@code verifier}. */
  public Checker(Verifier verifier, Keeping keeping) {
    this.verifier = verifier;
    this.keeping = keeping;
  }

  /** Returns the verifier. */
  public Verifier verifier() {
    return verifier;
  }

  /** Returns what becomes of a refutation. */
  public Keeping keeping() {
    return keeping;
  }

  /** Checks {@code claim}. */
  public Item.Builder check(Origin origin, Claim claim) {
    return report(origin, verifier.check(claim));
  }

  /** Starts the item for a result that the caller has obtained. */
  public Item.Builder report(Origin origin, Result result) {
    return Item.builder(origin, result);
  }
}
