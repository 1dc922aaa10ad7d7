package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.VolatileAccess;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.CallView;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * What an access of the target promises of a byte, some access of the source must promise too.
 * Promises that concern only the function's own accesses are checked exactly, in {@link AccessLog}.
 */
final class AccessPromises extends PromiseCheck {
  AccessPromises(Terms terms, FunctionSummary source, FunctionSummary target) {
    super(terms, source, target);
  }

  @Override
  void check() {
    List<AccessLog.Access> accesses = theirs.log().accesses();
    boolean hasAtomics =
        ours.log().accesses().stream()
            .anyMatch(access -> MemoryCall.atomicSize(access.instruction()) != 0);
    for (int i = 0; i < accesses.size(); i++) {
      AccessLog.Access access = accesses.get(i);
      Instruction made = access.instruction();
      aliasing(access);
      if (hasAtomics) {
        unless(
            "an access of the target may be less atomic than the source's",
            access,
            other ->
                (other.writes() || !access.writes())
                    && MemoryCall.atomicSize(other.instruction()) <= MemoryCall.atomicSize(made));
      }

      if (access.writes() && MemoryCall.frees(made)) {
        family(access);
      }
      if (access.writes()
          && made.opcode() == Opcode.CALL
          && VolatileAccess.is(made)
          && MemoryCall.of(made).orElseThrow() != MemoryCall.MEMSET) {
        doubt(
            "what a volatile copy writes is not compared where it is overwritten",
            terms.and(
                access.touches(terms, place),
                isWritten(accesses.subList(i + 1, accesses.size()), any -> true)));
      }
      if (!access.writes()) {
        readOfWriteOnly(access, accesses.subList(0, i));
      }
    }
    target.calls().forEach(this::calleeReadOfWriteOnly);
    theirs.log().modelled().forEach(this::promises);
    doubt(
        "a volatile access to one of the source's own blocks may go elsewhere in the target",
        terms.ult(volatileLocals(theirs), volatileLocals(ours)));
    doubt(
        "a volatile access may go to null on one side, and to a block of its own on the other",
        terms.ne(localPattern(theirs), localPattern(ours)));
    onlyInTarget(
        "only the target loads an integer as a pointer, which may lose its provenance",
        frame -> frame.log().isPunned());
  }

  /** A block of the target's own may be freed by the family that made it. */
  private void family(AccessLog.Access free) {
    String reason = "the target may free a block with a function of another family";
    String family = MemoryCall.family(free.instruction());
    Predicate<AccessLog.Access> isAlike =
        other ->
            MemoryCall.frees(other.instruction())
                && MemoryCall.family(other.instruction()).equals(family);
    Term isOwn =
        terms.any(
            theirs.locals().stream()
                .filter(
                    local ->
                        theirs
                            .request(local)
                            .filter(request -> request.allocator().family().equals(family))
                            .isPresent())
                .map(local -> IteArms.is(terms, free.pointer().block(), local.id()))
                .toList());
    AccessLog.Access foreign = free.where(terms, terms.not(isOwn));
    unless(reason, foreign, isAlike);
    unlessLocal(reason, foreign, isAlike);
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
    for (CallTerms call : AliasMetadata.occursOn(made) ? target.calls() : List.<CallTerms>of()) {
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

  /** The source must make the same promise as often, on the same path and of the same operands. */
  private void promises(AccessLog.Modelled made) {
    doubt(
        "an allocation or an intrinsic of the target may promise more than the source's",
        terms.and(made.guard(), terms.ult(callsLike(made, ours), callsLike(made, theirs))));
  }

  private Term callsLike(AccessLog.Modelled call, MemoryFrame frame) {
    return frame.log().modelled().stream()
        .map(other -> terms.zext(other.implies(terms, call), Short.SIZE))
        .reduce(terms.constant(Short.SIZE, 0), terms::add);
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

  /** Returns a bit for each volatile load or store that is made, which is set if it is local. */
  private Term localPattern(MemoryFrame frame) {
    int width = 1 + Math.max(ours.log().volatiles().size(), theirs.log().volatiles().size());
    Term pattern = terms.constant(width, 0);
    for (AccessLog.VolatileEvent event : frame.log().volatiles()) {
      pattern =
          terms.ite(
              event.guard(),
              terms.concat(terms.extract(pattern, 0, width - 1), event.isLocal()),
              pattern);
    }
    return pattern;
  }

  /**
   * Such a read gives poison unless the byte was written before, but is encoded as any other. That
   * only makes the source more defined, so the source's reads excuse none of the target's.
   */
  private void readOfWriteOnly(AccessLog.Access read, List<AccessLog.Access> earlier) {
    Term isWriteOnly = isWriteOnly(read.pointer());
    if (!isWriteOnly.isZero()) {
      Term isWritten = isWritten(earlier, write -> !write.instruction().equals(read.instruction()));
      doubt(
          "the target reads memory that it promises only to write",
          terms.all(List.of(isWriteOnly, read.touches(terms, place), terms.not(isWritten))));
    }
  }

  /**
   * A callee finds poison in such a byte too. So the target may not drop or delay a write that the
   * source makes before the call, even one of the value that the byte holds.
   */
  private void calleeReadOfWriteOnly(CallTerms call) {
    CallView view = Objects.requireNonNull(call.view());
    Term mayRead = mayReadWriteOnly(view);
    if (!mayRead.isZero()) {
      Term isWrittenInSource =
          terms.any(
              source.calls().stream()
                  .map(other -> terms.and(other.isMadeWith(terms, call), isWrittenBefore(other)))
                  .toList());
      doubt(
          "a callee may read write-only memory that only the source has written",
          terms.all(
              List.of(
                  mayRead,
                  view.reads(place),
                  isWrittenInSource,
                  terms.not(isWrittenBefore(call)))));
    }
  }

  private Term mayReadWriteOnly(CallView view) {
    List<Term> ways = new ArrayList<>();
    for (CallView.Passed passed : view.arguments()) {
      if (view.access().readsThrough(passed.index())) {
        ways.add(terms.and(passed.present(), isWriteOnly(passed.pointer())));
      }
    }
    if (view.access().readsOther()) {
      MemoryEffects own = theirs.function().declaration().attributes().memory();
      ways.add(terms.bool(own.access(MemoryEffects.Location.OTHER) == MemoryEffects.Access.WRITE));
      boolean coversAll = own.access(MemoryEffects.Location.ARGMEM) == MemoryEffects.Access.WRITE;
      for (int tag : theirs.caller().trackedTags()) {
        if (coversAll || theirs.parameter(tag).has("writeonly")) {
          ways.add(view.hasEscaped(tag));
        }
      }
    }
    return terms.any(ways);
  }

  private Term isWriteOnly(PointerTerms pointer) {
    return terms.or(
        theirs.has(pointer.tag(), "writeonly"),
        theirs.log().isLimited(pointer, effects -> !effects.mayRead()));
  }

  private Term isWrittenBefore(CallTerms call) {
    CallView view = Objects.requireNonNull(call.view());
    AccessLog log = view.frame().log();
    return terms.any(
        log.calls().stream()
            .filter(logged -> logged.havoc().call().equals(view))
            .map(logged -> isWritten(log.accesses().subList(0, logged.position()), any -> true))
            .toList());
  }
}
