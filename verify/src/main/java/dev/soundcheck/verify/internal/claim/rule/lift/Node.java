package dev.soundcheck.verify.internal.claim.rule.lift;

import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Operation;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A scalar value of either function. Nodes are hash-consed by {@link Table}, so a value that both
 * sides compute in the same way is one object.
 */
final class Node {
  /** What its first occurrence was called. */
  final String name;

  final Type type;

  /** Null for a literal, and for an input: a parameter, or what a call returns. */
  final @Nullable Operation operation;

  final List<Node> operands;
  final @Nullable Lane literal;

  private Node(
      String name,
      Type type,
      @Nullable Operation operation,
      List<Node> operands,
      @Nullable Lane literal) {
    this.name = name;
    this.type = type;
    this.operation = operation;
    this.operands = operands;
    this.literal = literal;
  }

  boolean isInput() {
    return operation == null && literal == null;
  }

  boolean is(Opcode opcode) {
    return operation instanceof Operation.Apply apply && apply.opcode() == opcode;
  }

  /** Returns whether this is the integer literal {@code value}, wrapped to its width. */
  boolean is(long value) {
    return type instanceof Type.Int
        && Lane.of(type.width(), BigInteger.valueOf(value)).equals(literal);
  }

  Node operand(int index) {
    return operands.get(index);
  }

  /** Returns the nodes that this one reads, each after its operands, and then itself. */
  Set<Node> cone() {
    Set<Node> cone = new LinkedHashSet<>();
    addCone(cone);
    return cone;
  }

  private void addCone(Set<Node> cone) {
    if (!cone.contains(this)) {
      operands.forEach(operand -> operand.addCone(cone));
      cone.add(this);
    }
  }

  /** Makes each node once. */
  static final class Table {
    private final Map<List<?>, Node> nodes = new HashMap<>();

    Node input(Object key, String name, Type type) {
      return nodes.computeIfAbsent(
          List.of(key, type), unused -> new Node(name, type, null, List.of(), null));
    }

    Node literal(Lane lane, Type type) {
      return nodes.computeIfAbsent(
          List.of(lane, type), unused -> new Node("", type, null, List.of(), lane));
    }

    Node apply(String name, Type type, Operation operation, List<Node> operands) {
      return nodes.computeIfAbsent(
          List.of(operation, operands, type),
          unused -> new Node(name, type, operation, operands, null));
    }
  }
}
