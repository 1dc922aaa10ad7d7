package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.Alignment;
import dev.soundcheck.verify.internal.encode.memory.CallView;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.LocalBlock;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What a proof assumes of the blocks that the two sides allocate. */
final class BlockPromises extends PromiseCheck {
  BlockPromises(Terms terms, FunctionSummary source, FunctionSummary target) {
    super(terms, source, target);
  }

  @Override
  void check() {
    boolean hidesProvenance =
        theirs.function().instructions().stream().anyMatch(i -> i.opcode() == Opcode.PTRTOADDR);
    List<LocalBlock> shown = new ArrayList<>();
    for (LocalBlock local : ours.locals()) {
      LocalBlock partner = local.partner();
      if (partner != null) {
        partners(local, partner, shown);
        if (hidesProvenance) {
          exposure(local.id());
        }
      }
    }

    tailCalls();
    onlyInTarget(
        "the target may call a pointer into its own frame dereferenceable as it returns",
        this::returnsFrame);
    target.calls().forEach(this::alignedCopies);
    onlyInTarget(
        "the target may throw, as it asks new for more than any block can hold",
        frame -> terms.any(frame.locals().stream().map(frame::isUnbounded).toList()));
    theirs.log().given().forEach(operand -> given(operand, operand.guard(), ours));
    ours.log().given().stream()
        .filter(operand -> MemoryCall.of(operand.call()).orElseThrow() == MemoryCall.FREE)
        .forEach(
            operand ->
                given(operand, terms.and(operand.guard(), targetFrees(operand.block())), theirs));
  }

  private Term returnsFrame(MemoryFrame frame) {
    return PointerAttributes.of(List.of(frame.function().declaration().result())).impliesNoundef()
        ? terms.any(
            frame.log().captures().stream()
                .filter(AccessLog.Capture::isResult)
                .map(result -> terms.and(result.guard(), frame.isOnStack(result.pointer().block())))
                .toList())
        : terms.bool(false);
  }

  /**
   * Of a byval argument without {@code align}, the code generator assumes what suits its target.
   */
  private void alignedCopies(CallTerms call) {
    CallView view = Objects.requireNonNull(call.view());
    List<PointerAttributes> copied =
        IntStream.range(0, call.arguments().size())
            .mapToObj(view.access()::argument)
            .filter(each -> each.byval().isPresent())
            .toList();
    for (int i = 0; i < Math.min(copied.size(), view.copies().size()); i++) {
      if (copied.get(i).has("align")) {
        continue;
      }
      long alignment = ours.caller().layout().alignment(copied.get(i).byval().orElseThrow());
      for (CallTerms other : source.calls()) {
        List<CallView.ByValue> known = Objects.requireNonNull(other.view()).copies();
        if (i < known.size()) {
          doubt(
              "the target may pass a byval argument that is less aligned",
              terms.all(
                  List.of(
                      other.isMadeWith(terms, call),
                      Alignment.holds(terms, known.get(i).pointer().address(), alignment),
                      terms.not(
                          Alignment.holds(
                              terms, view.copies().get(i).pointer().address(), alignment)))));
        }
      }
    }
  }

  /** What such an operand means is not known, so the other side must pass it too. */
  private void given(AccessLog.Given operand, Term when, MemoryFrame other) {
    Term known =
        terms.any(other.log().given().stream().map(each -> each.matches(terms, operand)).toList());
    doubt(
        "the target may give " + Names.global(operand.callee()) + " another argument",
        terms.and(when, terms.not(known)));
  }

  private Term targetFrees(Term block) {
    return accessed(
        theirs,
        access ->
            MemoryCall.frees(access.instruction())
                ? IteArms.equal(terms, access.pointer().block(), block)
                : terms.bool(false));
  }

  /** The source may take the place of the target's block only if that would do for its own. */
  private void partners(LocalBlock local, LocalBlock partner, List<LocalBlock> shown) {
    doubt(
        "a block that both sides allocate may differ in size",
        terms.and(
            local.guard(),
            terms.or(
                terms.ne(local.size(terms), partner.size(terms)),
                terms.xor(ours.isTooLarge(local), theirs.isTooLarge(partner)))));
    if (!partner.isMortal() || !ours.log().mayShow(local.id())) {
      return;
    }
    String reason =
        "two blocks that are alive together in the source may share an address in the target";
    for (LocalBlock other : shown) {
      doubt(
          reason,
          terms.and(
              ours.areAliveTogether(local, other),
              terms.not(theirs.areAliveTogether(local, other))));
    }
    if (!local.onStack()) {
      doubt(
          reason,
          terms.all(
              List.of(
                  partner.guard(),
                  ours.isBornBeside(local, place),
                  terms.not(theirs.isBornBeside(partner, place)))));
    }
    shown.add(local);
  }

  /** Others who are given only the address of a block cannot use it as the source lets them. */
  private void exposure(int block) {
    if (!theirs.log().isRevealed(block)) {
      return;
    }
    Function<FunctionSummary, Term> escapes =
        side ->
            terms.or(
                atCalls(side.frame().orElseThrow(), view -> view.hasEscaped(block)),
                terms.and(
                    side.leaves(), side.memory().escapes().closed(terms).hasEscaped(terms, block)));
    doubt(
        "only the source exposes the provenance of a block",
        terms.and(escapes.apply(source), terms.not(escapes.apply(target))));
  }

  private void tailCalls() {
    String reason = "a call that gains tail may be given the caller's stack";
    onlyInTarget(
        reason,
        frame ->
            accessed(
                frame,
                access ->
                    access.instruction().opcode() == Opcode.CALL
                            && new CallAccess(access.instruction()).isTail()
                        ? frame.isOnStack(access.pointer().block())
                        : terms.bool(false)));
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
                  .map(
                      other ->
                          call.isPure()
                              ? terms.and(other.guard(), other.isRefinedBy(terms, call))
                              : other.isMadeWith(terms, call))
                  .toList());
      doubt(reason, terms.all(List.of(call.guard(), seesStack, terms.not(known))));
    }
  }
}
