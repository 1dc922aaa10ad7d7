package dev.soundcheck.verify;

/** Something that a compiler asserts, and that a {@link Verifier} can check. */
public interface Claim {
  /** Checks this claim. Call {@link Verifier#check} rather than this. */
  Result checkWith(Verifier verifier);
}
