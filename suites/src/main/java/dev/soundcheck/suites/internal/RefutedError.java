package dev.soundcheck.suites.internal;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.Store;
import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.runner.internal.result.IoErrors;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The failure of an assertion whose claim is refuted. Most are thrown while a case is shrunk and
 * are never read, so the explanation is made on demand.
 */
public final class RefutedError extends AssertionError {
  private static final long serialVersionUID = 1;

  private final transient Supplier<Refutation> witness;
  private final ArrayList<String> notes;

  RefutedError(Result result, String madeBy) {
    witness = () -> Kinds.shrinkWitness(result.refutation().orElseThrow());
    notes = new ArrayList<>(result.notes());
    if (!madeBy.isEmpty()) {
      notes.add(0, "made by  " + madeBy);
    }
  }

  /** Keeps the counterexample in a store, and has the message say where. */
  public void store(Path folder, String subject) {
    Refutation refutation = witness.get();
    if (Kinds.of(refutation).isEmpty()) {
      return;
    }
    try {
      notes.add(
          "stored   " + new Store(folder).add(Entry.builder(refutation).subject(subject).build()));
    } catch (IOException e) {
      notes.add("warning  not stored: " + IoErrors.describe(e));
    }
  }

  @Override
  public String getMessage() {
    Refutation refutation = witness.get();
    List<String> lines = new ArrayList<>();
    lines.add("refuted  " + refutation.reproduce().orElse(""));
    lines.addAll(refutation.explain());
    Kinds.of(refutation)
        .ifPresent(kind -> lines.add("claim    " + Entry.builder(refutation).build().claim()));
    lines.addAll(notes);
    return String.join("\n  ", lines);
  }

  /** A test runner may send a failure to another process, where only its text is of use. */
  private Object writeReplace() {
    AssertionError plain = new AssertionError(getMessage());
    plain.setStackTrace(getStackTrace());
    return plain;
  }
}
