package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import java.time.Instant;

/**
 * Asks an {@code opt} whether it still makes a stored entry's mistake. The user names the program.
 * The entry may name the passes, which reach {@code opt} as the value of its one option for them.
 */
public final class OptRecheck {
  private OptRecheck() {}

  /** Returns the subject that runs {@code passes}, or if that is empty, those of each entry. */
  public static dev.soundcheck.counterexamples.internal.Subject of(
      Opt opt, String passes, Verifier verifier) {

    return entry ->
        entry
            .subject()
            .flatMap(Passes::namedBy)
            .map(
                stored ->
                    passes.isEmpty() && !isHarmless(stored)
                        ? Result.unknown(
                            "its passes may do more than transform; to run them, give --passes")
                        : recheck(entry, opt, passes.isEmpty() ? stored : passes, verifier));
  }

  /** An entry is only data, and a few passes write files or start a viewer. */
  private static boolean isHarmless(String passes) {
    return passes.matches("[A-Za-z0-9<>(),;=-]+")
        && !passes.matches(".*(dot|view|gcov|prof|file).*");
  }

  private static Result recheck(Entry entry, Opt opt, String passes, Verifier verifier) {
    if (!(entry.refutation().claim() instanceof Refinement pair)) {
      return Result.unknown("the entry is not a pair, so passes cannot be run on it");
    }
    Batches.Answer answer =
        new Batches(opt, new Passes(passes), opt.time(), Instant.MAX).askAsNamed(pair.source());
    if (answer.breakdown().isPresent()) {
      return Result.unknown(answer.breakdown().get().problem());
    }
    return answer.claims().checkWith(verifier).stream()
        .findFirst()
        .orElse(Result.proved("unchanged"));
  }
}
