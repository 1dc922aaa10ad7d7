package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.memory.InvariantRegion;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.encode.memory.Probe;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;

/** Checks that what the target promises by {@code llvm.invariant.start} follows from the source. */
final class InvariantPromises {
  private InvariantPromises() {}

  /**
   * Returns whether, for some byte, the target may break its promise where the source breaks none,
   * or alone leaves the promise standing for the caller.
   */
  static Term mayFail(Terms terms, MemoryFrame source, MemoryFrame target) {
    List<Term> failures = new ArrayList<>();
    for (InvariantRegion region : target.log().invariants()) {
      Term block = region.bytes().pointer().block();
      PointerTerms anywhere = new Probe(target.caller()).anywhere();
      PointerTerms place = new PointerTerms(anywhere.tag(), block, anywhere.address());
      List<InvariantRegion> known = source.log().invariants();
      Term excused = terms.any(known.stream().map(other -> other.isBroken(place)).toList());
      Term kept =
          terms.any(known.stream().map(other -> other.bytes().touches(terms, place)).toList());
      Term outlasts =
          terms.all(
              List.of(
                  region.bytes().touches(terms, place),
                  target.isInBounds(place, terms.constant(place.address().width(), 1)),
                  terms.not(target.isOnStack(block)),
                  terms.not(kept)));
      failures.add(terms.and(terms.not(excused), terms.or(region.mayBeBroken(place), outlasts)));
    }
    return terms.any(failures);
  }
}
