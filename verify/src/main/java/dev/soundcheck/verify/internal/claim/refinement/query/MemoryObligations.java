package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.memory.Escapes;
import dev.soundcheck.verify.internal.encode.memory.LocalBlock;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.encode.memory.Probe;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Lists the ways in which what a target shows of its memory can fail to refine the source's. */
final class MemoryObligations {
  private MemoryObligations() {}

  /** Compares memory at each call with side effects that may read it, and at each exit. */
  static List<Term> contents(Terms terms, FunctionSummary source, FunctionSummary target) {
    if (source.frame().isEmpty() || target.frame().isEmpty()) {
      return List.of();
    }
    Probe probe = new Probe(source.frame().get().caller());
    List<Term> failures = new ArrayList<>();
    for (CallTerms ours : source.calls()) {
      for (CallTerms theirs : ours.isPure() ? List.<CallTerms>of() : target.calls()) {
        Term together = theirs.isPure() ? terms.bool(false) : ours.isMadeWith(terms, theirs);
        if (!together.isZero()) {
          probe
              .failures(Objects.requireNonNull(ours.view()), Objects.requireNonNull(theirs.view()))
              .forEach(failure -> failures.add(terms.and(together, failure)));
        }
      }
    }
    Term leave = terms.and(source.leaves(), target.leaves());
    if (!leave.isZero()) {
      Probe.View ours = atExit(terms, source, true);
      probe
          .failures(ours, atExit(terms, target, false))
          .forEach(failure -> failures.add(terms.and(leave, failure)));
      Term shown = terms.and(leave, ours.shows().apply(probe.anywhere()));
      Term dropped = terms.and(shown, isDead(terms, target, probe.anywhere()));
      if (!dropped.isZero()) {
        failures.add(terms.and(dropped, terms.not(probe.isPoison(ours))));
      }
    }
    return failures;
  }

  /** The caller sees its own blocks, and those on the heap that have escaped. */
  private static Probe.View atExit(Terms terms, FunctionSummary side, boolean isSource) {
    MemoryFrame frame = side.frame().orElseThrow();
    Escapes escapes = side.memory().escapes().closed(terms);
    return new Probe.View(
        frame,
        side.memory().contents(),
        place -> {
          LocalBlock local = frame.local(place.block());
          if (local != null) {
            return local.onStack() ? terms.bool(false) : escapes.hasEscaped(terms, local.id());
          }
          return isSource ? terms.not(isDead(terms, side, place)) : terms.bool(true);
        },
        place -> terms.bool(false));
  }

  /**
   * Returns whether a byte is left as poison, as it was written through a parameter that is dead.
   */
  private static Term isDead(Terms terms, FunctionSummary side, PointerTerms place) {
    MemoryFrame frame = side.frame().orElseThrow();
    return frame
        .log()
        .isWrittenThrough(
            tag ->
                frame.parameter(tag).has("dead_on_return")
                    ? terms.bool(true)
                    : terms.and(
                        terms.bool(frame.parameter(tag).has("dead_on_unwind")),
                        terms.not(side.returns())),
            place);
  }
}
