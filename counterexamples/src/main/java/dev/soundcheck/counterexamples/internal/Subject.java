package dev.soundcheck.counterexamples.internal;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import java.util.List;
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

  /**
   * Asks whether an entry's false claim is still made, in which case the result is refuted. An
   * entry with a subject goes to the first of {@code subjects} that takes it, and is unknown if
   * none does; no program that the entry names is run. Any other entry has its own claim checked
   * afresh.
   */
  static Result recheck(Entry entry, Verifier verifier, List<Subject> subjects) {
    for (Subject subject : subjects) {
      Optional<Result> result = subject.recheck(entry);
      if (result.isPresent()) {
        return result.get();
      }
    }
    return entry
        .subject()
        .map(name -> Result.unknown("its subject is not available to ask: " + name))
        .orElseGet(() -> verifier.check(entry.refutation().claim()));
  }
}
