package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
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

  /**
   * Returns whether a value is narrowed below the root, or computed in less than the root's format.
   */
  boolean narrowsWithin() {
    return rounding().stream()
        .filter(inner -> !inner.equals(node))
        .anyMatch(inner -> inner.opcode() == Opcode.FPTRUNC || precision(inner) < precision(node));
  }

  private static int precision(LaneNode node) {
    return node.type() instanceof Type.Floating format ? format.precision() : 0;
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
   * Returns the sums, roots and powers that {@code other} lacks, and whose sign, when they are
   * zero, decides more than the sign of another zero.
   */
  Stream<FloatTree> signSensitiveZerosNotIn(FloatTree other) {
    List<LaneNode> known = other.subtrees().stream().map(FloatTree::node).toList();
    return subtrees().stream()
        .filter(tree -> !tree.isLeaf())
        .flatMap(
            tree ->
                switch (tree.node.opcode()) {
                  case FDIV -> tree.operand(1).factorsWithOwnZeroSign();
                  case POW, POWI -> tree.operand(0).factorsWithOwnZeroSign();
                  case ATAN2 -> tree.operands.stream().flatMap(FloatTree::factorsWithOwnZeroSign);
                  default -> Stream.empty();
                })
        .filter(factor -> known.stream().noneMatch(factor::hasZeroSignOf));
  }

  /** A power of zero has the same sign as its reciprocal, the power with the negated exponent. */
  private boolean hasZeroSignOf(LaneNode other) {
    return node.number() == other.number()
        || (node.opcode() == Opcode.POW
            && other.opcode() == Opcode.POW
            && operand(0).node.number() == other.operands().get(0).number());
  }

  private Stream<FloatTree> factorsWithOwnZeroSign() {
    if (isLeaf() || node.isNegation()) {
      return operands.stream().flatMap(FloatTree::factorsWithOwnZeroSign);
    }
    return switch (node.opcode()) {
      case FADD, FSUB, FMA, FMULADD, SQRT, POW -> Stream.of(this);
      case FABS, EXP, EXP2, EXP10, COS, COSH -> Stream.empty();
      default -> operands.stream().flatMap(FloatTree::factorsWithOwnZeroSign);
    };
  }

  boolean sharesVariableWith(FloatTree other) {
    List<Integer> numbers = other.variables().stream().map(LaneNode::number).toList();
    return variables().stream().anyMatch(variable -> numbers.contains(variable.number()));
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
