package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.CallView;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.encode.memory.Probe;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Compares one kind of {@link MemoryPromises promise} of two encoded sides, and collects doubts.
 */
abstract class PromiseCheck {
  final Terms terms;
  final FunctionSummary source;
  final FunctionSummary target;
  final MemoryFrame ours;
  final MemoryFrame theirs;
  final Probe probe;

  /** Any byte outside the function's own blocks. */
  final PointerTerms place;

  private final Map<String, Term> doubts = new LinkedHashMap<>();

  PromiseCheck(Terms terms, FunctionSummary source, FunctionSummary target) {
    this.terms = terms;
    this.source = source;
    this.target = target;
    this.ours = source.frame().orElseThrow();
    this.theirs = target.frame().orElseThrow();
    this.probe = new Probe(ours.caller());
    this.place = probe.anywhere();
  }

  /** Calls {@link #doubt} for each promise that may not follow. */
  abstract void check();

  Map<String, Term> doubts() {
    check();
    return doubts;
  }

  void doubt(String reason, Term condition) {
    if (!condition.isZero()) {
      doubts.merge(reason, condition, terms::or);
    }
  }

  /** Doubts what the target does and the source does not. */
  void onlyInTarget(String reason, Function<MemoryFrame, Term> does) {
    Term made = does.apply(theirs);
    if (!made.isZero()) {
      doubt(reason, terms.and(made, terms.not(does.apply(ours))));
    }
  }

  /** Returns whether a side makes an access of which a condition holds. */
  Term accessed(MemoryFrame frame, Function<AccessLog.Access, Term> condition) {
    return terms.any(
        frame.log().accesses().stream()
            .map(access -> terms.and(access.guard(), condition.apply(access)))
            .toList());
  }

  /** Returns whether a side makes a call of which a condition holds. */
  Term atCalls(MemoryFrame frame, Function<CallView, Term> condition) {
    return terms.any(
        frame.log().calls().stream()
            .map(call -> terms.and(call.guard(), condition.apply(call.havoc().call())))
            .toList());
  }

  Term isWritten(List<AccessLog.Access> accesses, Predicate<AccessLog.Access> which) {
    return terms.any(
        accesses.stream()
            .filter(AccessLog.Access::writes)
            .filter(which)
            .map(access -> access.touches(terms, place))
            .toList());
  }

  /**
   * Doubts an access of a byte that others may access too, unless one of the source's covers it.
   */
  void unless(String reason, AccessLog.Access access, Predicate<AccessLog.Access> covers) {
    for (PointerTerms at : probe.places(ours, theirs)) {
      Term touches = access.touches(terms, at);
      boolean isShown =
          at.equals(place)
              || theirs.log().mayShow(at.block().value().intValue())
              || theirs.suppliedBlocks().contains(at.block());
      if (isShown && !touches.isZero()) {
        doubt(reason, terms.and(touches, terms.not(isCovered(at, covers))));
      }
    }
    for (Term block : theirs.suppliedBlocks()) {
      if (ours.local(block) == null) {
        doubt(
            reason,
            terms.and(access.guard(), IteArms.equal(terms, access.pointer().block(), block)));
      }
    }
  }

  private Term isCovered(PointerTerms at, Predicate<AccessLog.Access> covers) {
    return accessed(
        ours,
        other ->
            covers.test(other)
                ? other.pointer().covers(terms, other.size(), at)
                : terms.bool(false));
  }

  /**
   * Doubts an access of one of the target's own blocks, unless the source treats the same place so
   * in the block that is paired with it.
   */
  void unlessLocal(String reason, AccessLog.Access access, Predicate<AccessLog.Access> covers) {
    Term isLocal = IteArms.isLocal(terms, access.pointer().block());
    if (!isLocal.isZero()) {
      doubt(
          reason,
          terms.all(
              List.of(access.guard(), isLocal, terms.not(isCovered(access.pointer(), covers)))));
    }
  }
}
