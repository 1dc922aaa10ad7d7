package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;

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

  /** Returns how many fused operations the tree has. */
  long fusions() {
    return rounding().stream()
        .filter(node -> node.opcode() == Opcode.FMA || node.opcode() == Opcode.FMULADD)
        .count();
  }

  boolean hasSum() {
    return fusions() > 0
        || rounding().stream()
            .anyMatch(n -> n.opcode() == Opcode.FADD || n.opcode() == Opcode.FSUB);
  }

  /** Returns whether a value is rounded to a narrower format anywhere below the root. */
  boolean narrowsWithin() {
    return rounding().stream().anyMatch(n -> n.opcode() == Opcode.FPTRUNC && !n.equals(node));
  }

  /** Returns whether a product by zero, or a value less itself, makes an operand irrelevant. */
  boolean annihilates() {
    if (isLeaf()) {
      return false;
    }
    boolean here =
        switch (node.opcode()) {
          case FMUL, FDIV, FMA, FMULADD -> operand(0).isZero() || operand(1).isZero();
          case FSUB -> operand(0).node.number() == operand(1).node.number();
          default -> false;
        };
    return here || operands.stream().anyMatch(FloatTree::annihilates);
  }

  private boolean isZero() {
    return node.floatConstant().filter(SoftFloat::isZero).isPresent();
  }

  /**
   * Returns the sums whose sign, when they are zero, decides more than the sign of another zero.
   */
  Stream<LaneNode> signSensitiveSums() {
    return subtrees().stream()
        .filter(tree -> !tree.isLeaf())
        .flatMap(
            tree ->
                switch (tree.node.opcode()) {
                  case FDIV -> tree.operand(1).sumsAmongFactors();
                  case POW, POWI -> tree.operand(0).sumsAmongFactors();
                  case ATAN2 -> tree.operands.stream().flatMap(FloatTree::sumsAmongFactors);
                  default -> Stream.empty();
                });
  }

  private Stream<LaneNode> sumsAmongFactors() {
    if (isLeaf() || node.isNegation()) {
      return operands.stream().flatMap(FloatTree::sumsAmongFactors);
    }
    return switch (node.opcode()) {
      case FADD, FSUB, FMA, FMULADD -> Stream.of(node);
      case FABS, EXP, EXP2, EXP10, COS, COSH -> Stream.empty();
      default -> operands.stream().flatMap(FloatTree::sumsAmongFactors);
    };
  }

  /** Returns whether a {@code pow} may turn another function's NaN into 1. */
  boolean mayAbsorbNaN() {
    return subtrees().stream()
        .filter(tree -> !tree.isLeaf())
        .filter(tree -> tree.node.opcode() == Opcode.POW || tree.node.opcode() == Opcode.POWI)
        .filter(
            power ->
                power.lastOperand().node.floatConstant().isEmpty() || power.lastOperand().isZero())
        .flatMap(power -> power.operands.stream())
        .anyMatch(operand -> operand.rounding().stream().anyMatch(LaneNode::isFunction));
  }
}
