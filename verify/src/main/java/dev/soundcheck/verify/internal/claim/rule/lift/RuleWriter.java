package dev.soundcheck.verify.internal.claim.rule.lift;

import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Operation;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleEntry;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Writes the rule that replaces one node by another, with every type spelt out. */
final class RuleWriter {
  private final Node from;

  private final ConstantExpressions constants;
  private final Map<Node, String> registers = new HashMap<>();
  private final Set<String> names = new HashSet<>();
  private final List<RuleStatement> source = new ArrayList<>();
  private final List<RuleStatement> target = new ArrayList<>();

  /**
   * @param symbols the inputs that are to be symbolic constants
   */
  RuleWriter(Node from, Node to, Set<Node> symbols) {
    this.from = from;

    Map<Node, String> named = new HashMap<>();
    for (Node symbol : symbols) {
      String name = symbol.name.matches("[Cc]\\d*") ? symbol.name.toUpperCase(Locale.ROOT) : "C1";
      for (int n = 2; named.containsValue(name); n++) {
        name = "C" + n;
      }
      named.put(symbol, name);
    }
    constants = new ConstantExpressions(named);
    from.cone().stream()
        .filter(node -> node.isInput() && !symbols.contains(node))
        .forEach(node -> registers.put(node, fresh(node.name)));
    String root = fresh(from.operation == null ? "r" : from.name);
    source.add(statement(root, from, from.operation == null, source));
    registers.putIfAbsent(from, root);
    target.add(
        statement(
            root,
            to,
            to.operation == null || registers.containsKey(to) || constants.of(to).isPresent(),
            target));
  }

  /** Returns the precondition that an assumed condition is, unless none can say it. */
  Optional<Precondition> assumption(Node condition) {
    Map<Node, String> ofSource = new HashMap<>(registers);
    ofSource.keySet().retainAll(from.cone());
    return new Assumptions(constants, ofSource).of(condition);
  }

  Rule rule(String name, List<Precondition> clauses) {
    RuleEntry entry = Rule.of(name, Precondition.all(clauses), source, target);
    if (entry instanceof RuleEntry.Parsed parsed) {
      return parsed.rule();
    }
    throw new NotARule(
        entry instanceof RuleEntry.Malformed malformed
            ? malformed.error().reason()
            : ((RuleEntry.Unsupported) entry).reason());
  }

  private RuleStatement statement(
      String name, Node node, boolean copies, List<RuleStatement> side) {
    Operation operation = copies ? new Operation.Copy() : Objects.requireNonNull(node.operation);
    List<Node> operands = copies ? List.of(node) : node.operands;
    boolean converts =
        operation instanceof Operation.Apply apply
            && switch (apply.opcode().shape()) {
              case EXTEND, TRUNCATE, BITCAST, THREE_WAY, FLOAT_CAST, FLOAT_TO_INT, INT_TO_FLOAT ->
                  true;
              default -> false;
            };
    return new RuleStatement(
        name,
        operation,
        operands.stream().map(operand -> operand(operand, side)).toList(),
        operands.stream()
            .map(operand -> operand.type instanceof Type.Struct ? "" : operand.type.toString())
            .toList(),
        converts ? node.type.toString() : "");
  }

  private Expr operand(Node node, List<RuleStatement> side) {
    if (!(node.type instanceof Type.Int
        || node.type instanceof Type.Floating
        || (node.type instanceof Type.Struct && node.operation != null))) {
      throw new NotARule("rules have no value of the type " + node.type);
    }
    Optional<Expr> constant = constants.of(node);
    if (constant.isPresent()) {
      return constant.get();
    }
    if (!registers.containsKey(node)) {
      if (node.isInput()) {
        throw new NotARule(
            "the target reads "
                + Names.local(node.name)
                + ", on which the source's value does not depend");
      }
      String name = fresh(node.name);
      side.add(statement(name, node, false, side));
      registers.put(node, name);
    }
    return new Expr.Value(Objects.requireNonNull(registers.get(node)));
  }

  private String fresh(String wanted) {
    String stem = wanted.replaceAll("[^A-Za-z0-9._]", "_");
    String name = stem;
    for (int n = 2; !names.add(name); n++) {
      name = stem + "." + n;
    }
    return name;
  }
}
