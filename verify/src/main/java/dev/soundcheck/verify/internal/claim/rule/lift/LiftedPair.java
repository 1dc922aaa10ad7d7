package dev.soundcheck.verify.internal.claim.rule.lift;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A pair of functions as a rule, with the types and the literals that the pair has.
 *
 * @param rule with what the source assumes as its precondition
 * @param unconditional the rule without that, in which no assumption has made an input a constant
 * @param noundef whether every parameter is {@code noundef}, which a rule cannot say
 * @param assumed the inputs that are constants of {@code rule} only for the sake of an assumption
 * @param remarks how the rule differs from the pair, a line each
 */
public record LiftedPair(
    Rule rule,
    Optional<Rule> unconditional,
    boolean noundef,
    List<String> assumed,
    List<String> remarks) {
  /**
   * Restates the first difference between two functions: in the result, or else in an argument of a
   * call. A parameter is a symbolic constant if it is named as one, or if it must be one for an
   * assumption to become a precondition.
   *
   * @throws NotARule if the rule language cannot say it
   */
  public static LiftedPair of(String name, IrFunction source, IrFunction target) {
    Node.Table table = new Node.Table();
    Dataflow ours = new Dataflow(source, table);
    Map<String, Node> before = ours.observed();
    Map<String, Node> after = new Dataflow(target, table).observed();
    List<String> changed =
        before.keySet().stream()
            .filter(
                place -> after.containsKey(place) && !after.get(place).equals(before.get(place)))
            .toList();
    if (changed.isEmpty()) {
      throw new NotARule(
          "both sides compute their result, and the arguments of their calls, by the same instructions");
    }
    Node from = Objects.requireNonNull(before.get(changed.get(0)));
    Node to = Objects.requireNonNull(after.get(changed.get(0)));
    List<String> remarks = new ArrayList<>();
    if (!changed.equals(List.of(Dataflow.RESULT))) {
      remarks.add("the rule is about " + changed.get(0) + " alone");
    }
    if (source.blocks().size() > 1 || target.blocks().size() > 1) {
      remarks.add("the rule has selects where the pair has branches");
    }

    List<Node> assumptions =
        ours.assumptions().stream()
            .filter(condition -> !Collections.disjoint(inputs(condition), inputs(from)))
            .toList();
    Set<Node> named = namedAsConstants(source, from, assumptions);
    Set<Node> symbols = new LinkedHashSet<>(named);
    for (Node condition : assumptions) {
      Set<Node> more = new LinkedHashSet<>(symbols);
      more.addAll(inputs(condition));
      if (new RuleWriter(from, to, symbols).assumption(condition).isEmpty()
          && new RuleWriter(from, to, more).assumption(condition).isPresent()) {
        symbols = more;
      }
    }
    RuleWriter writer = new RuleWriter(from, to, symbols);
    List<String> assumed =
        symbols.stream()
            .filter(symbol -> !named.contains(symbol))
            .map(symbol -> Names.local(symbol.name))
            .toList();
    List<Precondition> clauses =
        assumptions.stream().flatMap(condition -> writer.assumption(condition).stream()).toList();
    if (clauses.size() < assumptions.size()) {
      remarks.add("the rule leaves out an assumption that no precondition can state");
    }
    return new LiftedPair(
        writer.rule(name, clauses),
        clauses.isEmpty()
                || !named.containsAll(
                    inputs(to).stream().filter(input -> !inputs(from).contains(input)).toList())
            ? Optional.empty()
            : Optional.of(new RuleWriter(from, to, named).rule(name, List.of())),
        source.parameters().stream().allMatch(parameter -> parameter.attributes().noundef()),
        assumed,
        remarks);
  }

  /** Returns the inputs named like {@code C1}, and those named like {@code c1} in an assumption. */
  private static Set<Node> namedAsConstants(IrFunction source, Node from, List<Node> assumptions) {
    // In a function of A, B and C, the last is no constant.
    boolean alphabet = source.parameters().stream().anyMatch(p -> p.name().equalsIgnoreCase("b"));
    Set<Node> named = new LinkedHashSet<>();
    inputs(from).stream().filter(input -> input.name.matches("C\\d*")).forEach(named::add);
    assumptions.forEach(
        condition ->
            inputs(condition).stream()
                .filter(input -> input.name.matches("[Cc]\\d*"))
                .forEach(named::add));
    named.removeIf(input -> input.type.equals(Type.I1) || (alphabet && input.name.length() == 1));
    return named;
  }

  private static List<Node> inputs(Node node) {
    return node.cone().stream().filter(Node::isInput).toList();
  }
}
