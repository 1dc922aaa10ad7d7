package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.VolatileAccess;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.CallView;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.LocalBlock;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** What the attributes of the target's pointer parameters promise of callees and of the caller. */
final class ParameterPromises extends PromiseCheck {
  ParameterPromises(Terms terms, FunctionSummary source, FunctionSummary target) {
    super(terms, source, target);
  }

  @Override
  void check() {
    ours.caller().trackedTags().forEach(this::parameter);
    if (!ours.caller().trackedTags().isEmpty()) {
      target.calls().forEach(this::arguments);
    }
    for (int tag = 1; tag <= theirs.function().parameters().size(); tag++) {
      copy(tag, true);
      copy(tag, false);
      staysDereferenceable(tag);
    }
  }

  private void parameter(int tag) {
    PointerAttributes before = ours.parameter(tag);
    PointerAttributes after = theirs.parameter(tag);
    String name = theirs.function().parameters().get(tag - 1).register().toString();
    doubt(
        "only the target gives a callee a pointer that is based on " + name,
        terms.and(
            atCalls(theirs, view -> view.hasSeen(tag)),
            terms.not(atCalls(ours, view -> view.hasSeen(tag)))));
    String gains = "the target may break a promise that " + name + " gains";
    if (before.mayWrite() && !after.mayWrite()) {
      doubt(
          gains,
          atCalls(
              theirs,
              view ->
                  reaches(view, tag, view.access()::writesThrough, view.access().writesOther())));
    }
    if ((before.mayRead() && !after.mayRead())
        || (after.has("readnone") && !before.has("readnone"))) {
      doubt(
          gains,
          atCalls(
              theirs,
              view -> reaches(view, tag, view.access()::readsThrough, view.access().readsOther())));
    }
    if (after.has("nofree") && !before.has("nofree")) {
      doubt(
          gains,
          atCalls(theirs, view -> view.access().mayFree() ? view.hasSeen(tag) : terms.bool(false)));
      doubt(gains, accessed(theirs, access -> terms.bool(MemoryCall.frees(access.instruction()))));
    }
    if (Stream.of("noalias", "dead_on_return", "dead_on_unwind")
            .anyMatch(word -> after.has(word) && !before.has(word))
        || (after.has("noalias") && after.has("writable") && !before.has("writable"))) {
      doubt(gains, atCalls(theirs, view -> terms.bool(true)));
    }
    if (after.has("noalias") && !theirs.log().calls().isEmpty()) {
      onlyInTarget(
          "only the target writes some byte through the noalias " + name,
          frame -> frame.log().isWritten(other -> IteArms.is(terms, other, tag), place));
    }
    if (after.has("noalias")) {
      Term isLent = atCalls(theirs, view -> view.hasSeen(tag));
      if (!isLent.isZero()) {
        doubt(
            "only the target writes some byte that a callee may read through the noalias " + name,
            terms.all(
                List.of(
                    isLent, isWrittenBeside(theirs, tag), terms.not(isWrittenBeside(ours, tag)))));
      }
    }
    // The writable bytes count as written, and so are dead too.
    DataLayout layout = ours.caller().layout();
    boolean storesMore = !before.has("writable") || after.extent(layout) > before.extent(layout);
    if (after.has("writable")
        && Stream.of("dead_on_return", "dead_on_unwind")
            .anyMatch(word -> after.has(word) && (storesMore || !before.has(word)))) {
      doubt(gains, terms.bool(true));
    }
    // A promise that both sides make can be broken by the target alone, too.
    String breaks = "the target may break a promise of " + name;
    captures(breaks, before, after, tag);
    if (!after.initializes().isEmpty()) {
      initializes(breaks, tag);
    }
  }

  /** LLVM takes a parameter to be dereferenceable for the whole call, and not just at its start. */
  private void staysDereferenceable(int tag) {
    DataLayout layout = ours.caller().layout();
    PointerAttributes after = theirs.parameter(tag);
    if (!after.has("byval") && after.extent(layout) > ours.parameter(tag).extent(layout)) {
      doubt(
          "the target may free the block of a parameter that becomes dereferenceable",
          theirs.mayBeFreed(ours.caller().argument(tag).block()));
    }
  }

  private void captures(String reason, PointerAttributes before, PointerAttributes after, int tag) {
    if (!PointerAttributes.of(List.of()).capturesNoMoreThan(after)) {
      boolean isKept = before.capturesNoMoreThan(after);
      List<Term> known = captures(source, subject(ours, tag), after);
      List<Term> made = captures(target, subject(theirs, tag), after);
      for (int i = 0; i < made.size(); i++) {
        doubt(reason, terms.and(made.get(i), isKept ? terms.not(known.get(i)) : terms.bool(true)));
      }
    }
  }

  /** Returns what a side's escapes know a parameter by: its tag, or the copy if it is byval. */
  private static int subject(MemoryFrame frame, int tag) {
    String name = frame.function().parameters().get(tag - 1).name();
    return frame.locals().stream()
        .filter(local -> local.site().equals(name))
        .map(LocalBlock::id)
        .findFirst()
        .orElse(tag);
  }

  /** Returns whether a byte is written through a pointer that is not based on a parameter. */
  private Term isWrittenBeside(MemoryFrame frame, int tag) {
    return frame.log().isWritten(other -> terms.not(IteArms.is(terms, other, tag)), place);
  }

  private Term reaches(CallView view, int tag, IntPredicate through, boolean elsewhere) {
    return terms.or(
        view.passes(tag, through), elsewhere ? view.hasEscaped(tag) : terms.bool(false));
  }

  /** A callee's rights depend on the parameter that its argument is based on. */
  private void arguments(CallTerms call) {
    List<CallView.Passed> passed = Objects.requireNonNull(call.view()).arguments();
    for (CallTerms other : source.calls()) {
      List<CallView.Passed> known = Objects.requireNonNull(other.view()).arguments();
      for (int i = 0; i < Math.min(passed.size(), known.size()); i++) {
        Term differs =
            terms.not(
                IteArms.equal(terms, passed.get(i).pointer().tag(), known.get(i).pointer().tag()));
        if (!differs.isZero()) {
          doubt(
              "the target may pass a pointer that is based on another parameter",
              terms.all(
                  List.of(
                      differs,
                      known.get(i).present(),
                      terms.not(
                          IteArms.is(terms, known.get(i).pointer().block(), Pointers.NO_BLOCK)),
                      other.isMadeWith(terms, call))));
        }
      }
    }
  }

  /**
   * The copy of a byval argument belongs to the caller, so the function's attributes speak of it.
   * What a callee may do to it excuses nothing that the function itself does.
   */
  private void copy(int tag, boolean writes) {
    String reason = "the target may use its copy of a byval argument against its attributes";
    onlyInTarget(
        reason,
        frame ->
            forbidsCopy(frame, tag, writes)
                ? accessed(
                    frame,
                    access ->
                        access.writes() == writes
                            ? IteArms.is(terms, access.pointer().block(), subject(frame, tag))
                            : terms.bool(false))
                : terms.bool(false));
    onlyInTarget(
        reason,
        frame ->
            forbidsCopy(frame, tag, writes)
                ? atCalls(
                    frame,
                    view ->
                        writes
                            ? reaches(
                                view,
                                subject(frame, tag),
                                view.access()::writesThrough,
                                view.access().writesOther())
                            : reaches(
                                view,
                                subject(frame, tag),
                                view.access()::readsThrough,
                                view.access().readsOther()))
                : terms.bool(false));
  }

  private static boolean forbidsCopy(MemoryFrame frame, int tag, boolean writes) {
    MemoryEffects own = frame.function().declaration().attributes().memory();
    MemoryEffects allowed = MemoryEffects.of(own.access(MemoryEffects.Location.ARGMEM));
    PointerAttributes attributes = frame.parameter(tag);
    return attributes.has("byval")
        && !(writes
            ? allowed.mayWrite() && attributes.mayWrite()
            : allowed.mayRead() && attributes.mayRead());
  }

  /**
   * Returns when a side captures more than is promised: in memory, in a call, as its result, or by
   * its address.
   */
  private List<Term> captures(FunctionSummary side, int subject, PointerAttributes promised) {
    MemoryFrame frame = side.frame().orElseThrow();
    List<Term> ways = new ArrayList<>();
    ways.add(
        terms.and(side.leaves(), side.memory().escapes().closed(terms).hasEscaped(terms, subject)));
    ways.add(
        atCalls(
            frame,
            view ->
                terms.or(
                    view.hasEscaped(subject),
                    view.passes(
                        subject, i -> !view.access().argument(i).mayBePassedUnder(promised)))));
    for (boolean isResult : List.of(true, false)) {
      ways.add(
          terms.any(
              frame.log().captures().stream()
                  .filter(
                      capture -> capture.isResult() == isResult && !promised.allowsAll(isResult))
                  .map(
                      capture ->
                          terms.and(
                              capture.guard(),
                              IteArms.is(
                                  terms,
                                  Pointers.isLocal(subject)
                                      ? capture.pointer().block()
                                      : capture.pointer().tag(),
                                  subject)))
                  .toList()));
    }
    return ways;
  }

  /**
   * Until a promised byte is written through the parameter, a load of it gives poison, and a return
   * makes it undef. Neither is undefined, so the source excuses the target only by doing the same.
   */
  private void initializes(String reason, int tag) {
    List<AccessLog.Access> accesses = theirs.log().accesses();
    for (int i = 0; i < accesses.size(); i++) {
      AccessLog.Access access = accesses.get(i);
      Instruction made = access.instruction();
      if (!access.writes() || VolatileAccess.is(made) || MemoryCall.atomicSize(made) != 0) {
        doubt(
            reason,
            terms.all(
                List.of(
                    IteArms.is(terms, access.pointer().tag(), tag),
                    access.touches(terms, place),
                    isUnwritten(theirs, tag, i))));
      }
    }
    doubt(
        reason,
        terms.all(
            List.of(
                target.returns(),
                isUnwritten(theirs, tag, accesses.size()),
                terms.not(isUnwritten(ours, tag, ours.log().accesses().size())))));
    for (CallTerms call : target.calls()) {
      Term known =
          terms.any(
              source.calls().stream()
                  .map(other -> terms.and(other.isMadeWith(terms, call), seesUnwritten(other, tag)))
                  .toList());
      doubt(reason, terms.and(seesUnwritten(call, tag), terms.not(known)));
    }
  }

  /** Returns whether a callee gets the parameter before a promised byte is written. */
  private Term seesUnwritten(CallTerms call, int tag) {
    CallView view = Objects.requireNonNull(call.view());
    return terms.any(
        view.frame().log().calls().stream()
            .filter(logged -> logged.havoc().call().equals(view))
            .map(
                logged ->
                    terms.all(
                        List.of(
                            logged.guard(),
                            view.hasSeen(tag),
                            isUnwritten(view.frame(), tag, logged.position()))))
            .toList());
  }

  /** Returns whether a side promises to initialise a byte, and its first accesses do not. */
  private Term isUnwritten(MemoryFrame frame, int tag, int accesses) {
    PointerTerms base = frame.caller().argument(tag);
    Term promised =
        terms.any(
            frame.parameter(tag).initializes().stream()
                .map(
                    span ->
                        base.plus(terms, span.start())
                            .covers(
                                terms,
                                terms.constant(base.address().width(), span.end() - span.start()),
                                place))
                .toList());
    return terms.and(promised, terms.not(frame.log().touches(accesses, tag, true, place)));
  }
}
