package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.verify.internal.claim.refinement.attributes.NoaliasScopes;
import dev.soundcheck.verify.internal.claim.refinement.attributes.TailMarks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Inlines into a source the calls that its target seems to have inlined, so that the two have the
 * same shape. The callees' promises are dropped, but for {@link NoaliasScopes}, which only takes
 * undefined behaviour from the source. So whichever calls are chosen, a proof holds for the
 * original, and no witness counts.
 */
public final class InliningReplay {
  private static final int MOST_ROUNDS = 16;
  private static final int MOST_INSTRUCTIONS = 100_000;

  private final IrModule module;
  private final IrFunction target;
  private final Map<String, Optional<IrFunction>> bodies = new HashMap<>();
  private final Set<Unmodelled> doubts = new LinkedHashSet<>();
  private int size;
  private int sites;

  private InliningReplay(IrModule module, IrFunction target) {
    this.module = module;
    this.target = target;
  }

  /** Returns the source with those calls inlined from {@code module}, if there are any. */
  public static Optional<IrFunction> of(IrFunction source, IrModule module, IrFunction target) {
    if (source.unmodelled().isPresent() || DataLayout.of(source).isEmpty()) {
      return Optional.empty();
    }
    InliningReplay replay = new InliningReplay(module, target);
    replay.doubts.addAll(source.doubts());
    // A call's scopes are compared where the calls are matched, so any source may have this doubt.
    target.doubts().stream()
        .filter(
            doubt -> doubt.construct().matches("the metadata !(noalias|alias\\.scope) on a call"))
        .forEach(replay.doubts::add);
    replay.size = source.instructions().size();
    IrFunction current = source;
    for (int round = 0; round < MOST_ROUNDS; round++) {
      IrFunction next = replay.round(current);
      if (next.equals(current)) {
        break;
      }
      current = next;
    }
    return current.equals(source)
        ? Optional.empty()
        : Optional.of(DefinedCallees.withOnlyDoubts(current, List.copyOf(replay.doubts)));
  }

  private IrFunction round(IrFunction caller) {
    Set<Instruction> lost = lostCalls(caller);
    return Inliner.inlineAsLlvm(
        caller,
        call -> {
          Optional<IrFunction> body =
              Optional.of(call)
                  .filter(lost::contains)
                  .flatMap(unused -> bodies.computeIfAbsent(name(call), this::body))
                  .map(callee -> NoaliasScopes.addTo(callee, call, sites++))
                  .filter(
                      callee ->
                          size < MOST_INSTRUCTIONS
                              && DefinedCallees.isInlinable(call, caller, callee));
          body.ifPresent(
              callee -> {
                size += callee.instructions().size();
                doubts.addAll(callee.doubts());
              });
          return body;
        });
  }

  /**
   * Returns as many calls of each callee as the target has fewer, those first that look like none
   * of the target's.
   */
  private Set<Instruction> lostCalls(IrFunction caller) {
    Map<String, List<Instruction>> remaining = byCallee(target);
    Set<Instruction> lost = Collections.newSetFromMap(new IdentityHashMap<>());
    byCallee(caller)
        .forEach(
            (callee, calls) -> {
              List<Instruction> theirs = remaining.getOrDefault(callee, List.of());
              List<List<String>> unmatched =
                  new ArrayList<>(theirs.stream().map(InliningReplay::looks).toList());
              calls.stream()
                  .filter(call -> !unmatched.remove(looks(call)))
                  .limit(Math.max(0, calls.size() - theirs.size()))
                  .forEach(lost::add);
            });
    return lost;
  }

  /** Returns what inlining other calls leaves of a call. Unnamed values are renumbered. */
  private static List<String> looks(Instruction call) {
    return Stream.concat(
            Stream.of("%" + call.name()), call.operands().stream().map(Operand::toString))
        .map(text -> text.matches("%\\d*") ? "%" : text)
        .toList();
  }

  private Map<String, List<Instruction>> byCallee(IrFunction function) {
    return function.instructions().stream()
        .filter(each -> each.opcode() == Opcode.CALL && module.definition(name(each)).isPresent())
        .collect(Collectors.groupingBy(InliningReplay::name));
  }

  private Optional<IrFunction> body(String name) {
    return DefinedCallees.bodyIn(module, name)
        .filter(
            callee ->
                callee.instructions().stream()
                    .allMatch(
                        each ->
                            each.opcode() != Opcode.ALLOCA
                                || (each.operand(0) instanceof Constant
                                    && callee.entry().instructions().contains(each))))
        .map(
            callee ->
                callee.withBlocks(
                    callee.blocks().stream()
                        .map(
                            block ->
                                new Block(
                                    block.label(),
                                    block.instructions().stream()
                                        .map(TailMarks::removeFrom)
                                        .toList()))
                        .toList()));
  }

  private static String name(Instruction call) {
    return call.call().callee().name();
  }
}
