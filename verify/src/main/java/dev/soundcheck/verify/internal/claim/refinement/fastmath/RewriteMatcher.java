package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Finds, for each lane that the source computes and the target does not, an expression of the
 * target to which it may be rewritten. The source is visited bottom up, and a rewritten node takes
 * its replacement's value number, so that the nodes above it match the target's without any flag.
 */
final class RewriteMatcher {
  /** The pairs of expressions that are compared before the search gives up. */
  private static final int MOST_COMPARISONS = 2000;

  private final Map<Integer, LaneNode> targets = new LinkedHashMap<>();
  private final Set<Integer> inSource = new HashSet<>();
  private final Map<LaneNode, FloatRewrite> licensed = new LinkedHashMap<>();
  private final List<FloatRewrite> unlicensed = new ArrayList<>();
  private int comparisons;

  RewriteMatcher(ValueNumbering.Graph target) {
    target.nodes().forEach(node -> targets.putIfAbsent(node.number(), node));
  }

  /** Returns the licensed rewrites, by the node that stands for the rewritten value. */
  Map<LaneNode, FloatRewrite> licensed() {
    return licensed;
  }

  /** Returns the rewrites that only lack flags, the outermost last. */
  List<FloatRewrite> unlicensed() {
    return unlicensed;
  }

  /** Returns the node, under the number of its replacement if it has one. */
  LaneNode visit(LaneNode node) {
    Optional<FloatRewrite> found =
        (node.rounds() || node.isNegation()) && !targets.containsKey(node.number())
            ? search(node)
            : Optional.empty();
    LaneNode result = node;
    if (found.isPresent() && found.get().isLicensed()) {
      result = node.withNumber(found.get().to().node().number());
      licensed.put(result, found.get());
      unlicensed.removeIf(inner -> found.get().from().rounding().contains(inner.from().node()));
    } else {
      found.ifPresent(unlicensed::add);
    }
    inSource.add(result.number());
    return result;
  }

  /** Smaller expressions come first, as fewer instructions then need the flags. */
  private Optional<FloatRewrite> search(LaneNode root) {
    Predicate<LaneNode> changed =
        node -> !node.rounds() || node.lane() < 0 || !targets.containsKey(node.number());
    List<Predicate<LaneNode>> extents =
        List.of(changed, changed.or(node -> !node.rewriteFlags().isEmpty()), node -> true);
    Optional<FloatRewrite> first = Optional.empty();
    Optional<FloatTree> previous = Optional.empty();
    for (Predicate<LaneNode> extent : extents) {
      Optional<FloatTree> from =
          FloatTree.of(root, extent.and(n -> n.opcode() != Opcode.FPTRUNC || n.equals(root)));
      if (from.isEmpty() || from.equals(previous) || comparisons > MOST_COMPARISONS) {
        continue;
      }
      previous = from;
      Optional<FloatRewrite> rewrite = match(from.get());
      if (rewrite.isPresent() && rewrite.get().isLicensed()) {
        return rewrite;
      }
      first = first.or(() -> rewrite);
    }
    return first;
  }

  private Optional<FloatRewrite> match(FloatTree from) {
    Set<Integer> leaves =
        from.variables().stream().map(LaneNode::number).collect(Collectors.toSet());
    // Two instructions with one number may still differ, by nsz or by a rewrite of one of them.
    if (from.variables().stream().distinct().count() > leaves.size()) {
      return Optional.empty();
    }
    ConstantFolds folds = new ConstantFolds(from);
    Optional<FloatRewrite> first = Optional.empty();
    for (LaneNode candidate : over(leaves, from.node().type())) {
      Optional<FloatRewrite> rewrite =
          FloatTree.of(candidate, node -> !leaves.contains(node.number()))
              .filter(to -> ++comparisons <= MOST_COMPARISONS)
              .flatMap(to -> FloatRewrite.between(from, to, folds));
      if (rewrite.isPresent() && rewrite.get().isLicensed()) {
        return rewrite;
      }
      first = first.or(() -> rewrite);
    }
    return first;
  }

  /** Returns the target's expressions over {@code leaves}, first those that the source lacks. */
  private List<LaneNode> over(Set<Integer> leaves, Type type) {
    Set<Integer> known = new HashSet<>(leaves);
    List<LaneNode> found = new ArrayList<>();
    for (LaneNode node : targets.values()) {
      if (known.contains(node.number())
          || node.constant().isPresent()
          || (node.isAlgebraic()
              && node.operands().stream().allMatch(o -> known.contains(o.number())))) {
        known.add(node.number());
        if (node.type().equals(type)) {
          found.add(node);
        }
      }
    }
    Collections.reverse(found);
    found.sort(Comparator.comparing(node -> inSource.contains(node.number())));
    return found;
  }
}
