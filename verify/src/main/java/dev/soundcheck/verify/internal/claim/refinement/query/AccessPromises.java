package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.VolatileAccess;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.LocalBlock;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What an access of the target promises of a byte, some access of the source must promise too.
 * Promises that concern only the function's own accesses are checked exactly, in {@link AccessLog}.
 */
final class AccessPromises {
  private final MemoryPromises promises;
  private final Terms terms;
  private final MemoryFrame ours;
  private final MemoryFrame theirs;
  private final PointerTerms place;

  AccessPromises(MemoryPromises promises) {
    this.promises = promises;
    this.terms = promises.terms;
    this.ours = promises.ours;
    this.theirs = promises.theirs;
    this.place = promises.probe.anywhere();
  }

  void check() {
    List<AccessLog.Access> accesses = theirs.log().accesses();
    boolean hasAtomics =
        ours.log().accesses().stream()
            .anyMatch(access -> MemoryCall.atomicSize(access.instruction()) != 0);
    for (int i = 0; i < accesses.size(); i++) {
      AccessLog.Access access = accesses.get(i);
      Instruction made = access.instruction();
      aliasing(access);
      limits(access);
      if (hasAtomics) {
        unless(
            "an access of the target may be less atomic than the source's",
            access,
            other ->
                (other.writes() || !access.writes())
                    && MemoryCall.atomicSize(other.instruction()) <= MemoryCall.atomicSize(made));
      }
      if (AliasMetadata.isInvariant(made)) {
        invariant(access);
      }
      if (made.opcode() == Opcode.LOAD && hasPartialBytes(made.type())) {
        partialBytes(access, accesses.subList(0, i));
      }
      if (MemoryCall.of(made).orElse(null) == MemoryCall.FREE) {
        unless(
            "the target may free a block with a function of another family",
            access,
            other ->
                MemoryCall.of(other.instruction()).orElse(null) == MemoryCall.FREE
                    && MemoryCall.family(other.instruction()).equals(MemoryCall.family(made)));
      }
      if (access.writes()
          && made.opcode() == Opcode.CALL
          && VolatileAccess.is(made)
          && MemoryCall.of(made).orElseThrow() != MemoryCall.MEMSET) {
        promises.add(
            "what a volatile copy writes is not compared where it is overwritten",
            terms.and(
                access.touches(terms, place),
                isWritten(accesses.subList(i + 1, accesses.size()), any -> true)));
      }
      if (!access.writes()) {
        promises.add(
            "the target reads memory that it promises only to write",
            terms.and(
                readsHidden(theirs, access),
                terms.not(promises.accessed(ours, other -> readsHidden(ours, other)))));
      }
    }
    promises.add(
        "a volatile access to one of the source's own blocks may go elsewhere in the target",
        terms.ult(volatileLocals(theirs), volatileLocals(ours)));
    promises.onlyInTarget(
        "only the target loads an integer as a pointer, which may lose its provenance",
        frame -> frame.log().isPunned());
  }

  private void aliasing(AccessLog.Access access) {
    Instruction made = access.instruction();
    if (AliasMetadata.hasType(made)) {
      unless(
          "the target's !tbaa may promise more than the source's",
          access,
          other ->
              (other.writes() || !access.writes())
                  && AliasMetadata.typeFollowsFrom(made, other.instruction()));
    }
    for (CallTerms call :
        AliasMetadata.occursOn(made) ? promises.target.calls() : List.<CallTerms>of()) {
      if (AliasMetadata.areDisjoint(made, call.instruction())) {
        unless(
            "the target's alias scopes may promise more of a call than the source's",
            access,
            other ->
                (other.writes() || !access.writes())
                    && AliasMetadata.areDisjoint(other.instruction(), call.instruction()));
      }
    }
  }

  /** It is not enough that some other call of the source has the same attributes. */
  private void limits(AccessLog.Access access) {
    Set<String> promised = ModelledCalls.limits(access.instruction());
    if (!promised.isEmpty()) {
      String reason = "the target's call may promise more of an operand than the source's";
      Predicate<AccessLog.Access> isAlike =
          other -> ModelledCalls.limits(other.instruction()).containsAll(promised);
      unless(reason, access, isAlike);
      unlessLocal(reason, access, isAlike);
    }
  }

  private void invariant(AccessLog.Access load) {
    String reason = "only the target calls some byte invariant";
    unless(reason, load, other -> AliasMetadata.isInvariant(other.instruction()));
    unlessLocal(reason, load, other -> AliasMetadata.isInvariant(other.instruction()));
    if (writes(theirs) > writes(ours)) {
      promises.add(
          "the target may change a byte that it calls invariant",
          terms.and(load.touches(terms, place), isWritten(theirs.log().accesses(), any -> true)));
    }
  }

  /** To load a type such as {@code i1} is undefined unless it was stored as that type. */
  private void partialBytes(AccessLog.Access load, List<AccessLog.Access> before) {
    Type type = load.instruction().type();
    String reason =
        "only the target loads some bytes as "
            + type
            + ", which is undefined unless they were stored so";
    Predicate<AccessLog.Access> isAlike =
        other ->
            other.instruction().type().equals(type)
                || (other.instruction().opcode() == Opcode.STORE
                    && other.instruction().operand(0).type().equals(type));
    unless(reason, load, isAlike);
    unlessLocal(reason, load, isAlike);
    if (ours.log().accesses().stream().dropWhile(other -> !other.writes()).noneMatch(isAlike)) {
      promises.add(
          reason, terms.and(load.touches(terms, place), isWritten(before, isAlike.negate())));
    }
  }

  private static long writes(MemoryFrame frame) {
    return frame.log().accesses().stream().filter(AccessLog.Access::writes).count();
  }

  private Term isWritten(List<AccessLog.Access> accesses, Predicate<AccessLog.Access> which) {
    return terms.any(
        accesses.stream()
            .filter(AccessLog.Access::writes)
            .filter(which)
            .map(access -> access.touches(terms, place))
            .toList());
  }

  /**
   * Returns how many volatile accesses reach the function's own blocks. Their events do not say
   * where.
   */
  private Term volatileLocals(MemoryFrame frame) {
    Term count = terms.constant(Short.SIZE, 0);
    for (AccessLog.Access access : frame.log().accesses()) {
      if (access.instruction().opcode() != Opcode.CALL && VolatileAccess.is(access.instruction())) {
        count =
            terms.add(
                count,
                terms.zext(
                    terms.and(access.guard(), IteArms.isLocal(terms, access.pointer().block())),
                    Short.SIZE));
      }
    }
    return count;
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

  /** Doubts an access of a byte that both sides have, unless one of the source's covers it. */
  private void unless(String reason, AccessLog.Access access, Predicate<AccessLog.Access> covers) {
    for (PointerTerms at : promises.probe.places(ours, theirs)) {
      Term touches = access.touches(terms, at);
      boolean isShown = at.equals(place) || theirs.log().mayShow(at.block().value().intValue());
      if (isShown && !touches.isZero()) {
        promises.add(reason, terms.and(touches, terms.not(isCovered(at, covers))));
      }
    }
  }

  /**
   * Doubts an access of one of the target's own blocks, unless the source treats the same place so
   * in the block that is paired with it, or has its name. A new block may be a slice of any.
   */
  private void unlessLocal(
      String reason, AccessLog.Access access, Predicate<AccessLog.Access> covers) {
    for (LocalBlock local : theirs.locals()) {
      Term here =
          terms.and(access.guard(), IteArms.is(terms, access.pointer().block(), local.id()));
      if (here.isZero()) {
        continue;
      }
      Term offset = terms.sub(access.pointer().address(), local.extent().start());
      List<Term> alike =
          ours.locals().stream()
              .filter(like -> like.id() == local.id() || like.site().equals(local.site()))
              .map(like -> like.pointer(terms).at(terms.add(like.extent().start(), offset)))
              .map(at -> isCovered(at, covers))
              .toList();
      Term known = alike.isEmpty() ? isAnyLocal(covers) : terms.any(alike);
      promises.add(reason, terms.and(here, terms.not(known)));
    }
  }

  private Term isAnyLocal(Predicate<AccessLog.Access> covers) {
    return promises.accessed(
        ours,
        other ->
            covers.test(other)
                ? IteArms.isLocal(terms, other.pointer().block())
                : terms.bool(false));
  }

  private Term isCovered(PointerTerms at, Predicate<AccessLog.Access> covers) {
    return promises.accessed(
        ours,
        other ->
            covers.test(other)
                ? other.pointer().covers(terms, other.size(), at)
                : terms.bool(false));
  }
}
