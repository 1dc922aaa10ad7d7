package dev.soundcheck.counterexamples.internal.format;

import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Verifier;
import java.util.List;

/**
 * One kind of entry: how its refutations are written, read, made small and drawn. Replaying is the
 * refutation's own {@link Refutation#reproduce()} and {@link Refutation#explain()}.
 *
 * <p>An implementation has no state. What it wrote once, it must read for ever.
 */
public interface Kind<R extends Refutation> {
  /** Returns the name in an entry's header, such as {@code rewrite loop}. */
  String name();

  /** Returns the class of this kind's refutations. */
  Class<R> type();

  /**
   * Returns how a file's name ends: {@code .ll} for IR, {@code .opt} for rules, or {@code .txt}.
   */
  String extension();

  /**
   * Adds the fields {@code claim} and {@code witness}, and any others that it needs, to {@code
   * header}.
   *
   * @return the body
   */
  String write(R refutation, Header header);

  /**
   * Reads what {@link #write} wrote. The witness need not break the claim.
   *
   * @throws dev.soundcheck.text.InputException if the entry is damaged
   */
  R read(Document entry);

  /** Returns a refutation of the same claim with a witness that is no more complex. */
  default R shrinkWitness(R refutation) {
    return refutation;
  }

  /**
   * Returns a refutation, no larger, that shows the same failure. The result must not depend on
   * time, so a solver's time-out must not decide it.
   */
  default R shrink(R refutation, Verifier verifier) {
    return shrinkWitness(refutation);
  }

  /** Returns a text that two refutations share exactly when they are the same failure. */
  default String identity(R refutation) {
    Header header = new Header();
    String body = write(refutation, header);
    return header.values("claim") + "\n" + body;
  }

  /** Returns the graphs, if any, with the witness's path marked. */
  default List<Graph> graphs(R refutation) {
    return List.of();
  }
}
