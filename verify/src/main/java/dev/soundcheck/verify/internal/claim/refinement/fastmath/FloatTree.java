package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.ir.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** An expression: the part of a graph between a root and some leaves, unfolded to a tree. */
record FloatTree(LaneNode node, List<FloatTree> operands) {
  private static final int MOST_NODES = 200;

  /**
   * Unfolds the graph below {@code root}, through the algebraic nodes that {@code expands} accepts.
   * Returns nothing if the tree is large, or has a constant that is no real number.
   */
  static Optional<FloatTree> of(LaneNode root, Predicate<LaneNode> expands) {
    return unfold(root, expands, new AtomicInteger());
  }

  private static Optional<FloatTree> unfold(
      LaneNode node, Predicate<LaneNode> expands, AtomicInteger size) {
    boolean unreal =
        node.isUndefOrPoison()
            || node.floatConstant().filter(value -> !value.isFinite()).isPresent();
    if (unreal || size.incrementAndGet() > MOST_NODES) {
      return Optional.empty();
    }
    List<FloatTree> operands = new ArrayList<>();
    if (node.isAlgebraic() && expands.test(node)) {
      for (LaneNode operand : node.operands()) {
        Optional<FloatTree> tree = unfold(operand, expands, size);
        if (tree.isEmpty()) {
          return tree;
        }
        operands.add(tree.get());
      }
    }
    return Optional.of(new FloatTree(node, operands));
  }

  boolean isLeaf() {
    return operands.isEmpty();
  }

  FloatTree operand(int index) {
    return operands.get(index);
  }

  FloatTree lastOperand() {
    return operands.get(operands.size() - 1);
  }

  /** Returns this tree and all below it, in preorder. */
  List<FloatTree> subtrees() {
    List<FloatTree> all = new ArrayList<>();
    addTo(all);
    return all;
  }

  private void addTo(List<FloatTree> all) {
    all.add(this);
    operands.forEach(operand -> operand.addTo(all));
  }

  /** Returns the operations that round, each once, in preorder. */
  List<LaneNode> rounding() {
    return subtrees().stream()
        .filter(tree -> !tree.isLeaf() && tree.node.rounds())
        .map(FloatTree::node)
        .distinct()
        .toList();
  }

  /** Returns each use of a leaf that is no constant. */
  List<LaneNode> variables() {
    return subtrees().stream()
        .filter(tree -> tree.isLeaf() && tree.node.constant().isEmpty())
        .map(FloatTree::node)
        .toList();
  }

  /** Returns each use of a float constant. */
  List<LaneNode> constants() {
    return subtrees().stream()
        .map(FloatTree::node)
        .filter(node -> node.floatConstant().isPresent())
        .toList();
  }

  /**
   * Returns the root, and what lies below it as far as the first operation that is no cast or sign.
   */
  List<LaneNode> top() {
    List<LaneNode> top = new ArrayList<>(List.of(node));
    if (!isLeaf() && (node.isNegation() || node.opcode() == Opcode.FPTRUNC)) {
      top.addAll(lastOperand().top());
    }
    return top;
  }

  boolean isFused() {
    return rounding().stream()
        .anyMatch(node -> node.opcode() == Opcode.FMA || node.opcode() == Opcode.FMULADD);
  }
}
