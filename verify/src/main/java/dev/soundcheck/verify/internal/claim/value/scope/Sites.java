package dev.soundcheck.verify.internal.claim.value.scope;

import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The program points at which statements are checked. The monitor and the prover share these
 * points, but evaluate statements independently. A statement is identified by its index in the
 * given list.
 */
public final class Sites {
  private final Map<String, List<Integer>> computed = new HashMap<>();
  private final Map<String, List<Integer>> headers = new HashMap<>();
  private final Map<Loop.Edge, List<Integer>> exits = new HashMap<>();

  /** Places statements that make sense in {@code scope}. */
  public Sites(Scope scope, List<Statement> statements) {
    for (int i = 0; i < statements.size(); i++) {
      Statement statement = statements.get(i);
      String subject = statement.subject();
      if (statement instanceof Statement.Backedges) {
        add(headers, subject, i);
      }
      if (!scope.isLabel(subject) && !isOnExit(statement)) {
        add(computed, subject, i);
        continue;
      }
      for (Loop.Edge exit : scope.loopOf(subject).orElseThrow().exits()) {
        if (appliesAt(scope, statement, exit.from())) {
          add(exits, exit, i);
        }
      }
    }
  }

  /** Returns whether the statement speaks of a value as its loop is left. */
  public static boolean isOnExit(Statement statement) {
    return (statement instanceof Statement.Equal equal && equal.onExit())
        || (statement instanceof Statement.Flagged flagged && flagged.onExit());
  }

  /** Returns the subject's name, and those of the registers in the statement's expressions. */
  public static Set<String> registers(Statement statement) {
    Set<String> names = new LinkedHashSet<>(List.of(statement.subject()));
    for (Expression expression : statement.expressions()) {
      for (Expression part : expression.parts()) {
        part.asRegister().ifPresent(register -> names.add(register.name()));
      }
    }
    return names;
  }

  /** Returns the statements to check once a register is set, or all the phis of its block. */
  public List<Integer> whenComputed(String name) {
    return computed.getOrDefault(name, List.of());
  }

  /** Returns the bounds to check at the start of each iteration. */
  public List<Integer> atHeader(String label) {
    return headers.getOrDefault(label, List.of());
  }

  /** Returns the statements to check along an edge, before its phis are set. */
  public List<Integer> onEdge(String from, String to) {
    return exits.isEmpty() ? List.of() : exits.getOrDefault(new Loop.Edge(from, to), List.of());
  }

  private static boolean appliesAt(Scope scope, Statement statement, String exiting) {
    if (statement instanceof Statement.Backedges backedges) {
      return backedges.relation() != Statement.Relation.AT_MOST
          && backedges.exiting().orElse(exiting).equals(exiting);
    }
    return !isOnExit(statement)
        || scope.flow().dominates(scope.blockOf(statement.subject()), exiting);
  }

  private static <K> void add(Map<K, List<Integer>> sites, K key, int statement) {
    sites.computeIfAbsent(key, unused -> new ArrayList<>()).add(statement);
  }
}
