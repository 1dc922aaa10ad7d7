package dev.soundcheck.verify.internal.claim.rule.lift;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Operation;
import dev.soundcheck.text.internal.Names;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * One function as a graph of scalar values. Branches are if-converted to selects, and a vector
 * whose lanes are all treated alike is read as one lane.
 */
final class Dataflow {
  /** The key of the returned value in {@link #observed}. */
  static final String RESULT = "the result";

  /** Bounds the depth of recursion here, and in all that walks the nodes. */
  private static final int MOST_INSTRUCTIONS = 200;

  private final IrFunction function;
  private final Node.Table table;
  private final Map<String, Node> values = new HashMap<>();
  private final Map<String, Instruction> definitions = new HashMap<>();
  private final Map<String, Operand> arguments = new LinkedHashMap<>();

  Dataflow(IrFunction function, Node.Table table) {
    this.function = function;
    this.table = table;
    if (function.instructions().size() > MOST_INSTRUCTIONS) {
      throw new NotARule(function + " has more than " + MOST_INSTRUCTIONS + " instructions");
    }
    requireAcyclic(function.entry(), new HashSet<>(), new HashSet<>());
    for (Parameter parameter : function.parameters()) {
      values.put(
          parameter.name(), table.input(values.size(), parameter.name(), scalar(parameter.type())));
    }
    Map<String, Integer> calls = new HashMap<>();
    for (Instruction instruction : function.instructions()) {
      definitions.put(instruction.name(), instruction);
      if (instruction.opcode() == Opcode.CALL) {
        String callee = Names.global(instruction.call().callee().name());
        String call = "call " + calls.merge(callee, 1, Integer::sum) + " of " + callee;
        values.put(
            instruction.name(), table.input(call, instruction.name(), scalar(instruction.type())));
        for (int i = 0; i < instruction.operands().size(); i++) {
          arguments.put("argument " + (i + 1) + " of " + call, instruction.operand(i));
        }
      }
    }
  }

  /** Returns what can be seen from outside, by a description: the result, then calls' arguments. */
  Map<String, Node> observed() {
    Map<String, Node> observed = new LinkedHashMap<>();
    new Gate(
            "r",
            (block, next) ->
                next.isEmpty() && !block.terminator().operands().isEmpty()
                    ? Optional.of(block.terminator().operand(0))
                    : Optional.empty())
        .from(function.entry())
        .ifPresent(result -> observed.put(RESULT, result));
    arguments.forEach(
        (place, operand) -> {
          if (operand instanceof Register || operand instanceof Constant) {
            observed.put(place, node(operand));
          }
        });
    return observed;
  }

  /** Returns the conditions that are assumed on every path. */
  List<Node> assumptions() {
    return function.entry().instructions().stream()
        .filter(instruction -> instruction.opcode() == Opcode.ASSUME)
        .map(instruction -> node(instruction.operand(0)))
        .toList();
  }

  private void requireAcyclic(Block block, Set<String> open, Set<String> done) {
    if (done.contains(block.label())) {
      return;
    }
    if (!open.add(block.label())) {
      throw new NotARule(function + " has a loop");
    }
    block.terminator().labels().forEach(next -> requireAcyclic(function.block(next), open, done));
    done.add(block.label());
  }

  private Node node(Operand operand) {
    if (operand instanceof Constant constant) {
      List<Lane> lanes =
          constant.lanes().stream().distinct().filter(lane -> !lane.equals(Lane.POISON)).toList();
      if (lanes.size() > 1 || constant.type() instanceof Type.Struct) {
        throw new NotARule("the constant " + constant + " is not a scalar or a splat");
      }
      return table.literal(lanes.isEmpty() ? Lane.POISON : lanes.get(0), scalar(constant.type()));
    }
    if (!(operand instanceof Register register)) {
      throw new NotARule("rules have no operand such as " + operand);
    }
    Node node = values.get(register.name());
    if (node == null) {
      node = define(Objects.requireNonNull(definitions.get(register.name())));
      values.put(register.name(), node);
    }
    return node;
  }

  private Node define(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    if (opcode == Opcode.PHI) {
      String home =
          function.blocks().stream()
              .filter(b -> b.instructions().contains(instruction))
              .findFirst()
              .orElseThrow()
              .label();
      return new Gate(
              instruction.name(),
              (block, next) ->
                  next.equals(home)
                      ? Optional.of(instruction.incoming(block.label()))
                      : Optional.empty())
          .from(function.entry())
          .orElseThrow(() -> new NotARule(Names.local(instruction.name()) + " is never reached"));
    }
    if (!Operation.exists(opcode)) {
      throw new NotARule(
          "rules have no "
              + (opcode.mnemonic().isEmpty()
                  ? "instruction like that of " + Names.local(instruction.name())
                  : opcode.mnemonic()));
    }
    Operation operation = new Operation.Apply(opcode, instruction.flags());
    if (instruction.detail() instanceof Comparison predicate) {
      operation = new Operation.Compare(opcode, predicate.keyword(), instruction.flags());
    } else if (instruction.detail() instanceof FloatComparison predicate) {
      operation = new Operation.Compare(opcode, predicate.keyword(), instruction.flags());
    } else if (opcode == Opcode.EXTRACT_VALUE) {
      operation = new Operation.Extract(instruction.indices().get(0));
    }
    return table.apply(
        instruction.name(),
        scalar(instruction.type()),
        operation,
        instruction.operands().stream().map(this::node).toList());
  }

  private static Type scalar(Type type) {
    return Type.isVector(type) ? Type.scalarOf(type) : type;
  }

  /** A gating function: which of some edges is taken, as selects on the branches before them. */
  private final class Gate {
    private final String name;
    private final BiFunction<Block, String, Optional<Operand>> onEdge;
    private final Map<String, Optional<Node>> done = new HashMap<>();

    /**
     * @param onEdge the value on the edge from a block to a label, which is empty for a return
     */
    Gate(String name, BiFunction<Block, String, Optional<Operand>> onEdge) {
      this.name = name;
      this.onEdge = onEdge;
    }

    /**
     * Returns the value on the paths from {@code block}, unless none of them takes such an edge.
     */
    Optional<Node> from(Block block) {
      Optional<Node> value = done.get(block.label());
      if (value == null) {
        Instruction exit = block.terminator();
        List<String> labels = exit.labels();
        value = along(block, labels.isEmpty() ? "" : labels.get(0));
        for (int i = 1; i < labels.size(); i++) {
          Optional<Node> other = along(block, labels.get(i));
          Node subject = node(exit.operand(0));
          value =
              exit.opcode() == Opcode.BR
                  ? select(subject, value, other)
                  : select(
                      table.apply(
                          "case",
                          Type.I1,
                          new Operation.Compare(Opcode.ICMP, "eq", Set.of()),
                          List.of(subject, node(exit.operand(i)))),
                      other,
                      value);
        }
        done.put(block.label(), value);
      }
      return value;
    }

    private Optional<Node> along(Block block, String next) {
      return onEdge
          .apply(block, next)
          .map(Dataflow.this::node)
          .or(() -> next.isEmpty() ? Optional.empty() : from(function.block(next)));
    }

    private Optional<Node> select(Node condition, Optional<Node> yes, Optional<Node> no) {
      if (yes.isEmpty() || no.isEmpty() || yes.equals(no)) {
        return yes.or(() -> no);
      }
      return Optional.of(
          table.apply(
              name,
              yes.get().type,
              new Operation.Apply(Opcode.SELECT, Set.of()),
              List.of(condition, yes.get(), no.get())));
    }
  }
}
