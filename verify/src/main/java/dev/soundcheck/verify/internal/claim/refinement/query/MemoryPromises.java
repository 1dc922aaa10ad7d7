package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.VolatileAccess;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.CallView;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.LocalBlock;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.encode.memory.Probe;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The promises about memory that the target makes and that the model does not check exactly. Each
 * must follow from what the source promises, or there is no proof. A witness may or may not exist.
 */
final class MemoryPromises {
  private final Terms terms;
  private final FunctionSummary source;
  private final FunctionSummary target;
  private final MemoryFrame ours;
  private final MemoryFrame theirs;
  private final PointerTerms place;
  private final Map<String, Term> doubts = new LinkedHashMap<>();

  private MemoryPromises(Terms terms, FunctionSummary source, FunctionSummary target) {
    this.terms = terms;
    this.source = source;
    this.target = target;
    this.ours = source.frame().orElseThrow();
    this.theirs = target.frame().orElseThrow();
    this.place = new Probe(ours.caller()).anywhere();
  }

  /** Returns, under the reason that there is then no proof, when each promise may not follow. */
  static Map<String, Term> doubts(Terms terms, FunctionSummary source, FunctionSummary target) {
    if (source.frame().isEmpty()) {
      return Map.of();
    }
    MemoryPromises promises = new MemoryPromises(terms, source, target);
    promises.partners();
    promises.tailCalls();
    promises.ours.caller().trackedTags().forEach(promises::parameter);
    promises.accesses();
    promises.add(
        "the target's llvm.invariant.start may promise more than the source's",
        InvariantPromises.mayFail(terms, promises.ours, promises.theirs));
    return promises.doubts;
  }

  private void add(String reason, Term condition) {
    if (!condition.isZero()) {
      doubts.merge(reason, condition, terms::or);
    }
  }

  /**
   * The source may take the place of the target's block only if that place would do for its own.
   */
  private void partners() {
    List<LocalBlock> shown = new ArrayList<>();
    for (LocalBlock local : ours.locals()) {
      LocalBlock partner = local.partner();
      if (partner == null) {
        continue;
      }
      add(
          "a block that both sides allocate may differ in size",
          terms.and(local.guard(), terms.ne(local.size(terms), partner.size(terms))));
      if (partner.isMortal() && ours.log().mayShow(local.id())) {
        for (LocalBlock other : shown) {
          add(
              "two blocks that are alive together in the source may share an address in the target",
              terms.and(
                  ours.areAliveTogether(local, other),
                  terms.not(theirs.areAliveTogether(local, other))));
        }
        shown.add(local);
      }
    }
  }

  private void tailCalls() {
    for (CallTerms call : target.calls()) {
      CallView view = Objects.requireNonNull(call.view());
      if (!view.access().isTail()) {
        continue;
      }
      Term seesStack =
          terms.any(
              theirs.locals().stream()
                  .filter(LocalBlock::onStack)
                  .map(local -> view.hasSeen(local.id()))
                  .toList());
      Term known =
          terms.any(
              source.calls().stream()
                  .filter(other -> Objects.requireNonNull(other.view()).access().isTail())
                  .map(other -> other.isMadeWith(terms, call))
                  .toList());
      add(
          "a call that gains tail may be given the caller's stack",
          terms.all(List.of(call.guard(), seesStack, terms.not(known))));
    }
  }

  private void parameter(int tag) {
    PointerAttributes before = ours.parameter(tag);
    PointerAttributes after = theirs.parameter(tag);
    String name = theirs.function().parameters().get(tag - 1).register().toString();
    add(
        "only the target gives a callee a pointer that is based on " + name,
        terms.and(
            atCalls(theirs, view -> view.hasSeen(tag)),
            terms.not(atCalls(ours, view -> view.hasSeen(tag)))));
    String gains = "the target may break a promise that " + name + " gains";
    if (before.mayWrite() && !after.mayWrite()) {
      add(
          gains,
          atCalls(
              theirs,
              view ->
                  reaches(view, tag, view.access()::writesThrough, view.access().writesOther())));
    }
    if ((before.mayRead() && !after.mayRead())
        || (after.has("readnone") && !before.has("readnone"))) {
      add(
          gains,
          atCalls(
              theirs,
              view -> reaches(view, tag, view.access()::readsThrough, view.access().readsOther())));
    }
    if (after.has("nofree") && !before.has("nofree")) {
      add(
          gains,
          atCalls(theirs, view -> view.access().mayFree() ? view.hasSeen(tag) : terms.bool(false)));
      add(
          gains,
          accessed(
              theirs,
              access ->
                  terms.bool(MemoryCall.of(access.instruction()).orElse(null) == MemoryCall.FREE)));
    }
    if (Stream.of("noalias", "dead_on_return", "dead_on_unwind")
        .anyMatch(word -> after.has(word) && !before.has(word))) {
      add(gains, atCalls(theirs, view -> terms.bool(true)));
    }
    if (after.has("noalias") && !after.has("writable") && !theirs.log().calls().isEmpty()) {
      Term writes = theirs.log().touches(theirs.log().accesses().size(), tag, true, place);
      add(
          "only the target writes some byte through the noalias " + name,
          terms.and(
              writes,
              terms.not(ours.log().touches(ours.log().accesses().size(), tag, true, place))));
    }
    if (!before.capturesNoMoreThan(after)) {
      add(gains, captures(tag, after));
    }
    if (!before.initializes().containsAll(after.initializes())) {
      add(gains, failsToInitialize(tag, after));
    }
  }

  private Term reaches(CallView view, int tag, IntPredicate through, boolean elsewhere) {
    return terms.or(
        view.passes(tag, through), elsewhere ? view.hasEscaped(tag) : terms.bool(false));
  }

  private Term captures(int tag, PointerAttributes promised) {
    Term captures =
        terms.or(
            terms.and(
                target.leaves(), target.memory().escapes().closed(terms).hasEscaped(terms, tag)),
            atCalls(
                theirs,
                view ->
                    terms.or(
                        view.hasEscaped(tag),
                        view.passes(
                            tag, i -> !view.access().argument(i).capturesNoMoreThan(promised)))));
    for (AccessLog.Capture capture : theirs.log().captures()) {
      if (!promised.allowsAll(capture.isResult())) {
        captures =
            terms.or(
                captures,
                terms.and(capture.guard(), IteArms.is(terms, capture.pointer().tag(), tag)));
      }
    }
    return captures;
  }

  /**
   * Returns whether some byte that is to be initialised may be read or left before it is written.
   */
  private Term failsToInitialize(int tag, PointerAttributes promised) {
    AccessLog log = theirs.log();
    PointerTerms base = ours.caller().argument(tag);
    Term promisedHere =
        terms.any(
            promised.initializes().stream()
                .map(
                    span ->
                        base.plus(terms, span.start())
                            .covers(
                                terms,
                                terms.constant(base.address().width(), span.end() - span.start()),
                                place))
                .toList());
    IntFunction<Term> isFresh = position -> terms.not(log.touches(position, tag, true, place));
    Term fails = terms.and(target.returns(), isFresh.apply(log.accesses().size()));
    for (int i = 0; i < log.accesses().size(); i++) {
      AccessLog.Access access = log.accesses().get(i);
      if (!access.writes() || VolatileAccess.is(access.instruction())) {
        fails = terms.or(fails, terms.and(access.touches(terms, place), isFresh.apply(i)));
      }
    }
    for (AccessLog.Call call : log.calls()) {
      fails =
          terms.or(
              fails,
              terms.all(
                  List.of(
                      call.guard(),
                      call.havoc().call().hasSeen(tag),
                      isFresh.apply(call.position()))));
    }
    return terms.and(promisedHere, fails);
  }

  /**
   * What an access promises of a byte of the caller's, some access of the source must promise too.
   * Promises that concern only the function's own accesses are checked exactly, in {@link
   * AccessLog}.
   */
  private void accesses() {
    boolean hasAtomics =
        ours.log().accesses().stream()
            .anyMatch(access -> MemoryCall.atomicSize(access.instruction()) != 0);
    for (AccessLog.Access access : theirs.log().accesses()) {
      Instruction made = access.instruction();
      if (AliasMetadata.hasType(made)) {
        unless(
            "the target's !tbaa may promise more than the source's",
            access,
            other ->
                (other.writes() || !access.writes())
                    && AliasMetadata.typeFollowsFrom(made, other.instruction()));
      }
      if (hasAtomics) {
        unless(
            "an access of the target may be less atomic than the source's",
            access,
            other ->
                (other.writes() || !access.writes())
                    && MemoryCall.atomicSize(other.instruction()) <= MemoryCall.atomicSize(made));
      }
      if (AliasMetadata.isInvariant(made)) {
        unless(
            "only the target calls some byte invariant",
            access,
            other -> AliasMetadata.isInvariant(other.instruction()));
      }
      if (made.opcode() == Opcode.LOAD && hasPartialBytes(made.type())) {
        unless(
            "only the target loads some bytes as "
                + made.type()
                + ", which is undefined unless they were stored so",
            access,
            other ->
                other.instruction().type().equals(made.type())
                    || (other.instruction().opcode() == Opcode.STORE
                        && other.instruction().operand(0).type().equals(made.type())));
      }
      if (!access.writes()) {
        add(
            "the target reads memory that it promises only to write",
            terms.and(
                readsHidden(theirs, access),
                terms.not(accessed(ours, other -> readsHidden(ours, other)))));
      }
    }
  }

  private Term readsHidden(MemoryFrame frame, AccessLog.Access access) {
    Term hidden =
        terms.or(
            frame.has(access.pointer().tag(), "writeonly"),
            frame.log().isLimited(access.pointer(), effects -> !effects.mayRead()));
    return access.writes() || hidden.isZero()
        ? terms.bool(false)
        : terms.and(hidden, access.touches(terms, place));
  }

  private boolean hasPartialBytes(Type type) {
    DataLayout layout = ours.caller().layout();
    return layout.leaves(type).stream()
        .anyMatch(leaf -> layout.sizeInBits(leaf.type()) % Byte.SIZE != 0);
  }

  private void unless(String reason, AccessLog.Access access, Predicate<AccessLog.Access> covers) {
    Term touches = access.touches(terms, place);
    if (!touches.isZero()) {
      Term covered =
          accessed(
              ours,
              other ->
                  covers.test(other)
                      ? other.pointer().covers(terms, other.size(), place)
                      : terms.bool(false));
      add(reason, terms.and(touches, terms.not(covered)));
    }
  }

  private Term accessed(MemoryFrame frame, Function<AccessLog.Access, Term> condition) {
    return terms.any(
        frame.log().accesses().stream()
            .map(access -> terms.and(access.guard(), condition.apply(access)))
            .toList());
  }

  private Term atCalls(MemoryFrame frame, Function<CallView, Term> condition) {
    return terms.any(
        frame.log().calls().stream()
            .map(call -> terms.and(call.guard(), condition.apply(call.havoc().call())))
            .toList());
  }
}
