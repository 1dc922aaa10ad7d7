package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.InvariantRegion;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks that what the target promises by {@code !invariant.load} or {@code llvm.invariant.start}
 * follows from the source.
 */
final class InvariantPromises extends PromiseCheck {
  InvariantPromises(Terms terms, FunctionSummary source, FunctionSummary target) {
    super(terms, source, target);
  }

  @Override
  void check() {
    theirs.log().accesses().stream().filter(InvariantPromises::isInvariant).forEach(this::load);
    for (boolean afterLoad : List.of(true, false)) {
      onlyInTarget(
          "the target may write a byte of its own that it calls invariant",
          frame -> writesInvariantLocal(frame, afterLoad));
    }
    theirs.log().invariants().forEach(this::region);
  }

  private void load(AccessLog.Access load) {
    unless("only the target calls some byte invariant", load, InvariantPromises::isInvariant);
    Term written =
        terms.and(load.touches(terms, place), isWritten(theirs.log().accesses(), any -> true));
    if (!written.isZero()) {
      doubt(
          "the target may change a byte that it calls invariant",
          terms.all(
              List.of(
                  written,
                  theirs.log().sinceEntry(load).mayBeBroken(place),
                  terms.not(ours.log().sinceEntry(load).isBroken(place)))));
    }
  }

  /**
   * The two sides' own blocks need not correspond, so each side is asked whether it breaks its own
   * promise. A write before the load is told apart, since front ends rely on it being allowed.
   */
  private Term writesInvariantLocal(MemoryFrame frame, boolean afterLoad) {
    List<AccessLog.Access> accesses = frame.log().accesses();
    List<Term> broken = new ArrayList<>();
    for (int i = 0; i < accesses.size(); i++) {
      AccessLog.Access load = accesses.get(i);
      if (isInvariant(load)) {
        Term isLocal = terms.and(load.guard(), IteArms.isLocal(terms, load.pointer().block()));
        accesses.subList(afterLoad ? i : 0, accesses.size()).stream()
            .filter(AccessLog.Access::writes)
            .forEach(write -> broken.add(terms.and(isLocal, write.overlaps(terms, load))));
      }
    }
    return terms.any(broken);
  }

  /**
   * Doubts a byte for which the target may break its promise where the source breaks none, or alone
   * leaves the promise standing for the caller.
   */
  private void region(InvariantRegion region) {
    Term block = region.bytes().pointer().block();
    PointerTerms at = new PointerTerms(place.tag(), block, place.address());
    List<InvariantRegion> known = ours.log().invariants();
    Term excused = terms.any(known.stream().map(other -> other.isBroken(at)).toList());
    Term kept = terms.any(known.stream().map(other -> other.bytes().touches(terms, at)).toList());
    Term outlasts =
        terms.all(
            List.of(
                region.bytes().touches(terms, at),
                theirs.isInBounds(at, terms.constant(at.address().width(), 1)),
                terms.not(theirs.isOnStack(block)),
                terms.not(kept)));
    doubt(
        "the target's llvm.invariant.start may promise more than the source's",
        terms.and(terms.not(excused), terms.or(region.mayBeBroken(at), outlasts)));
  }

  private static boolean isInvariant(AccessLog.Access access) {
    return AliasMetadata.isInvariant(access.instruction());
  }
}
