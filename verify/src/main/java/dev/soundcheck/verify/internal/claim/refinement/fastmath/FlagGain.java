package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.RewriteFlags;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.ValueNumbering.Graph;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds a rewrite flag that the target has and the source does not give it. Such a flag lets a
 * later pass change a result that the source fixes, so the pair is not proved even if the values
 * agree.
 */
final class FlagGain {
  private FlagGain() {}

  /** An operand of a live node. */
  private record Use(LaneNode user, LaneNode value) {
    List<Integer> numbers() {
      return List.of(user.number(), value.number());
    }
  }

  /**
   * Describes the first gain. An operation that the source has too may keep the source's flags, and
   * a new one may have those that all the operations that it replaces have.
   *
   * @param rewrites those made in the source, by the node of the rewritten value
   */
  static Optional<String> between(
      Graph source, Graph target, Map<LaneNode, FloatRewrite> rewrites) {
    List<Use> theirs = uses(target);
    Set<Integer> kept = theirs.stream().map(use -> use.value.number()).collect(Collectors.toSet());
    Map<Object, Set<Flag>> allowed = new HashMap<>();
    Set<LaneNode> replaced = new HashSet<>();
    for (FloatRewrite rewrite : rewrites.values()) {
      replaced.addAll(rewrite.from().rounding());
      rewrite.to().rounding().forEach(node -> narrow(allowed, node.number(), rewrite.granted()));
    }
    Optional<Set<Flag>> ofRemoved = Optional.empty();
    for (Use use : uses(source)) {
      LaneNode node = use.value;
      FloatRewrite rewrite = rewrites.get(node);
      if (!node.rounds() && rewrite == null) {
        continue;
      }
      Set<Flag> flags = rewrite == null ? node.rewriteFlags() : flagsAfter(rewrite);
      narrow(allowed, use.numbers(), flags);
      narrow(allowed, node.number(), flags);
      if (!kept.contains(node.number()) && !replaced.contains(node) && !node.readsUndefOrPoison()) {
        ofRemoved = Optional.of(common(ofRemoved.orElse(flags), flags));
      }
    }
    for (Use use : theirs) {
      LaneNode node = use.value;
      Set<Flag> gained = node.rewriteFlags();
      gained.removeAll(
          allowed.getOrDefault(
              use.numbers(), allowed.getOrDefault(node.number(), ofRemoved.orElse(Set.of()))));
      if (!gained.isEmpty() && !node.readsUndefOrPoison()) {
        return Optional.of(
            "the target's %s has %s, which not all that it replaces in the source has"
                .formatted(node.holder(), String.join(" and ", Licence.keywords(gained))));
      }
    }
    return droppedFence(uses(source), theirs, replaced);
  }

  /**
   * Without its fence, a value may be rewritten together with the operations that use it. So each
   * use of a fence must stay, unless a licensed rewrite replaced the user and kept the fence whole.
   */
  private static Optional<String> droppedFence(
      List<Use> sourceUses, List<Use> targetUses, Set<LaneNode> replaced) {
    if (targetUses.stream().allMatch(use -> use.value.rewriteFlags().isEmpty())) {
      return Optional.empty();
    }
    Set<List<Integer>> kept = targetUses.stream().map(Use::numbers).collect(Collectors.toSet());
    return sourceUses.stream()
        .filter(use -> use.value.isFence() && !use.user.isFence())
        .filter(use -> !kept.contains(use.numbers()))
        .filter(use -> replaced.stream().noneMatch(node -> node.holder().equals(use.user.holder())))
        .map(use -> use.value.operands().get(0))
        .filter(fenced -> fenced.constant().isEmpty())
        .findFirst()
        .map(fenced -> "the target moves or drops the arithmetic fence on " + fenced.holder());
  }

  /**
   * A later pass may know a callee that is unknown here, and approximate it under a gained flag.
   */
  static Optional<String> onUnknownCall(IrFunction source, IrFunction target) {
    for (Instruction call : target.instructions()) {
      if (call.opcode() != Opcode.CALL
          || MathCalls.isMathCall(call)
          || RewriteFlags.written(call).isEmpty()) {
        continue;
      }
      List<Instruction> before = callsLike(call, source);
      List<Instruction> after = callsLike(call, target);
      List<Instruction> originals =
          before.size() == after.size() ? List.of(before.get(after.indexOf(call))) : before;
      if (!originals.stream()
          .allMatch(old -> old.flags().containsAll(RewriteFlags.written(call)))) {
        return Optional.of(
            "the target's call of %s gains a rewrite flag"
                .formatted(Names.global(call.call().callee().name())));
      }
    }
    return Optional.empty();
  }

  private static List<Instruction> callsLike(Instruction call, IrFunction function) {
    return function.instructions().stream()
        .filter(each -> ValueNumbering.operation(each).equals(ValueNumbering.operation(call)))
        .toList();
  }

  /** A rewrite to one of its own leaves yields that leaf, with the leaf's flags. */
  private static Set<Flag> flagsAfter(FloatRewrite rewrite) {
    return rewrite.from().variables().stream()
        .filter(leaf -> leaf.number() == rewrite.to().node().number())
        .findFirst()
        .map(LaneNode::rewriteFlags)
        .orElseGet(rewrite::granted);
  }

  private static void narrow(Map<Object, Set<Flag>> allowed, Object key, Set<Flag> flags) {
    allowed.merge(key, flags, FlagGain::common);
  }

  private static Set<Flag> common(Set<Flag> a, Set<Flag> b) {
    return a.stream().filter(b::contains).collect(Collectors.toSet());
  }

  private static List<Use> uses(Graph graph) {
    List<Use> uses = new ArrayList<>();
    Set<LaneNode> seen = new HashSet<>();
    Deque<LaneNode> work = new ArrayDeque<>(graph.sinks());
    while (!work.isEmpty()) {
      LaneNode user = work.removeFirst();
      for (LaneNode value : user.operands()) {
        uses.add(new Use(user, value));
        if (seen.add(value)) {
          work.add(value);
        }
      }
    }
    return uses;
  }
}
