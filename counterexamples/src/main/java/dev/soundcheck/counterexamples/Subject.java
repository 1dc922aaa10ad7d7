package dev.soundcheck.counterexamples;

import dev.soundcheck.verify.Result;
import java.util.Optional;

/** Something that makes claims, such as a pass or an analysis, and can be asked again. */
@FunctionalInterface
public interface Subject {
  /**
   * Gives this subject the input of {@code entry}, and checks what it claims today.
   *
   * @return nothing if the entry is another subject's
   */
  Optional<Result> recheck(Entry entry);
}
