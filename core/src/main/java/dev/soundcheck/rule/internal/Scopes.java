package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Opcode;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Checks that each name in a rule is defined once, before its uses, and is used. */
final class Scopes {
  private final Set<String> sourceValues = new LinkedHashSet<>();
  private final Set<String> inputs = new HashSet<>();
  private final Set<String> symbols = new LinkedHashSet<>();
  private final Set<String> predicates = new LinkedHashSet<>();
  private final Set<String> pairs = new HashSet<>();
  private final Set<String> used = new HashSet<>();
  private final Set<String> typed = new LinkedHashSet<>();

  /** The source's registers whose values may depend on one of its stores. */
  private final Set<String> afterStore = new HashSet<>();

  private Scopes() {}

  static void check(Precondition pre, List<RuleStatement> source, List<RuleStatement> target) {
    Scopes scopes = new Scopes();
    scopes.source(source);
    scopes.typed.addAll(scopes.sourceValues);
    target.forEach(statement -> scopes.typed.add("%" + statement.name()));
    source.forEach(s -> s.operands().forEach(e -> scopes.constant(e, true)));
    for (Expr argument : pre.atoms().flatMap(atom -> atom.arguments().stream()).toList()) {
      scopes.analysed(argument);
      scopes.constant(argument, true);
    }
    scopes.target(source, target);
  }

  private void source(List<RuleStatement> source) {
    boolean stored = false;
    for (RuleStatement statement : source) {
      for (Expr operand : statement.operands()) {
        if (operand instanceof Expr.Value && sourceValues.add(operand.toString())) {
          inputs.add(operand.toString());
        }
      }
      operands(statement);
      if (!statement.hasResult()) {
        stored = true;
        continue;
      }
      String register = "%" + statement.name();
      if ((stored && statement.is(Opcode.LOAD))
          || statement.operands().stream().map(Expr::toString).anyMatch(afterStore::contains)) {
        afterStore.add(register);
      }
      if (!sourceValues.add(register)) {
        throw RuleError.at(
            statement,
            register
                + (inputs.contains(register)
                    ? " is used before it is defined"
                    : " is defined twice in the source"));
      }
      if (statement.isPair()) {
        pairs.add(register);
      }
      if (statement.operation() instanceof Operation.Compare compare && compare.isOpen()) {
        predicates.add(compare.predicate());
      }
    }
  }

  private void target(List<RuleStatement> source, List<RuleStatement> target) {
    Set<String> visible = new LinkedHashSet<>(sourceValues);
    Set<String> defined = new HashSet<>();
    for (RuleStatement statement : target) {
      for (Expr operand : statement.operands()) {
        if (operand instanceof Expr.Value) {
          require(visible, operand, " is not defined");
          if (afterStore.contains(operand.toString()) && !defined.contains(operand.toString())) {
            throw RuleError.at(
                operand,
                operand
                    + " comes from a load after a store; write that load in the target, in its place among the stores");
          }
        }
        constant(operand, false);
      }
      operands(statement);
      predicate(statement);
      if (!statement.hasResult()) {
        continue;
      }
      String register = "%" + statement.name();
      if (inputs.contains(register)) {
        throw RuleError.at(statement, register + " is an input, so the target cannot define it");
      }
      if (!defined.add(register)) {
        throw RuleError.at(statement, register + " is defined twice in the target");
      }
      if (!visible.add(register) && statement.isPair() != pairs.contains(register)) {
        throw RuleError.at(statement, register + " is a pair on one side only");
      }
      if (statement.isPair()) {
        pairs.add(register);
      }
    }
    RuleStatement last = source.get(source.size() - 1);
    String root = "%" + last.name();
    if (last.hasResult() && !defined.contains(root)) {
      throw RuleError.at(
          target.isEmpty() ? last : target.get(target.size() - 1),
          "the target must define " + root + ", the source's root");
    }
    for (RuleStatement statement : Stream.concat(source.stream(), target.stream()).toList()) {
      String register = "%" + statement.name();
      boolean compared = defined.contains(register) && sourceValues.contains(register);
      if (statement.hasResult() && !compared && !used.contains(register)) {
        throw RuleError.at(statement, register + " is never used");
      }
    }
  }

  private void predicate(RuleStatement statement) {
    if (statement.operation() instanceof Operation.Compare compare
        && compare.isOpen()
        && !predicates.contains(compare.predicate())) {
      predicates.addAll(Operation.Compare.keywords(compare.opcode()));
      throw RuleError.at(
          statement,
          compare.predicate().startsWith("%")
              ? "this "
                  + Mnemonics.of(compare.opcode())
                  + " needs a predicate, as the source leaves none open for "
                  + compare.predicate()
              : "the source has no predicate named "
                  + compare.predicate()
                  + Spelling.suggestion(compare.predicate(), predicates));
    }
  }

  private void operands(RuleStatement statement) {
    boolean extracts = statement.operation() instanceof Operation.Extract;
    for (Expr operand : statement.operands()) {
      used.add(operand.toString());
      if (pairs.contains(operand.toString()) != extracts) {
        throw RuleError.at(
            operand,
            extracts
                ? "extractvalue needs the result of an overflow intrinsic, or of one such as frexp"
                : operand + " is a pair; take a part of it with extractvalue");
      }
    }
  }

  private void constant(Expr expr, boolean bindsSymbols) {
    if (expr instanceof Expr.Symbol symbol) {
      if (bindsSymbols) {
        symbols.add(symbol.name());
      }
      require(symbols, expr, " is in neither the source nor the precondition");
    }
    for (Expr part : expr.parts()) {
      if (((Expr.Call) expr).function().isOfType() && part instanceof Expr.Value) {
        require(typed, part, " is not defined");
      } else {
        analysed(part);
        constant(part, bindsSymbols);
      }
    }
  }

  private void analysed(Expr expr) {
    if (expr instanceof Expr.Value) {
      require(sourceValues, expr, " is not a value of the source");
      used.add(expr.toString());
    }
  }

  private static void require(Set<String> names, Expr expr, String otherwise) {
    if (!names.contains(expr.toString())) {
      throw RuleError.at(expr, expr + otherwise + Spelling.suggestion(expr.toString(), names));
    }
  }
}
