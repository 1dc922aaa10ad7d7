package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.encode.State;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the phis and ghost variables on which some goals depend. A query may leave out the
 * invariants of all other state: fewer hypotheses prove nothing false, and solvers are far quicker
 * without them.
 */
final class ConeOfInfluence {
  private final VcContext context;
  private final Havoc main;
  private final Map<StateKey, Set<StateKey>> sources = new HashMap<>();
  private final Map<Goal, Set<StateKey>> reads = new HashMap<>();
  private final Set<StateKey> steering = new HashSet<>();

  ConeOfInfluence(Havoc main) {
    this.context = main.context;
    this.main = main;
    List<Term> reaches = new ArrayList<>(List.of(main.ends()));
    for (HavockedIteration iteration : main.iterations) {
      for (State edge :
          Stream.concat(iteration.entries().stream(), iteration.backs().stream()).toList()) {
        reaches.add(edge.guard());
        for (StateKey key : edge.registers().keySet()) {
          sources
              .computeIfAbsent(key, unused -> new HashSet<>())
              .addAll(keysIn(edge.value(key).terms()));
          if (key instanceof Ghost.Count || key instanceof Ghost.Overflowed) {
            steering.add(key);
          }
        }
      }
    }
    steering.addAll(keysIn(reaches));
  }

  /** Returns the state that a goal reads where it is checked. */
  Set<StateKey> reads(Goal goal) {
    return reads.computeIfAbsent(
        goal,
        unused ->
            keysIn(
                main.points.stream()
                    .filter(point -> point.has(goal))
                    .map(point -> point.broken(goal))
                    .toList()));
  }

  /** Returns the state that the goals or the branches depend on, through any number of steps. */
  Set<StateKey> of(Collection<Goal> goals) {
    Set<StateKey> relevant = new HashSet<>();
    Deque<StateKey> work = new ArrayDeque<>(steering);
    goals.forEach(goal -> work.addAll(reads(goal)));
    while (!work.isEmpty()) {
      StateKey key = work.pop();
      if (relevant.add(key)) {
        work.addAll(sources.getOrDefault(key, Set.of()));
      }
    }
    return relevant;
  }

  /**
   * Returns the registers from which some goals' values are computed, and the exits of the loops in
   * which those values change. What a load or a call is given has no part in its result.
   */
  Set<String> registers(Collection<Goal> goals) {
    Scope scope = context.scope;
    Deque<String> work = new ArrayDeque<>();
    Set<Goal> wanted = new HashSet<>(goals);
    for (Goal goal : goals) {
      for (StateKey key : reads(goal)) {
        if (key instanceof StateKey.Named phi) {
          work.add(phi.name());
        } else if (key instanceof Ghost.Wrapped flag) {
          addNames(flag.recurrence(), work);
        }
      }
      if (goal.isStatement()) {
        Statement statement = context.statements.get(goal.statement());
        work.add(statement.subject());
        statement.expressions().forEach(expression -> addNames(expression, work));
        scope.loopOf(statement.subject()).ifPresent(loop -> work.add(loop.header()));
      }
    }
    context.loops.keySet().stream()
        .filter(header -> context.invariants.at(header).stream().anyMatch(wanted::contains))
        .forEach(work::add);
    Set<String> names = new HashSet<>();
    while (!work.isEmpty()) {
      String name = work.pop();
      if (names.add(name)) {
        Stream<Instruction> sources =
            scope.isLabel(name)
                ? scope.forest().headedBy(name).stream()
                    .flatMap(loop -> loop.exits().stream())
                    .map(exit -> scope.function().block(exit.from()).terminator())
                : scope.definition(name).stream()
                    .filter(each -> each.opcode() != Opcode.LOAD && !Rereads.isExternal(each));
        sources
            .flatMap(each -> each.operands().stream())
            .forEach(
                operand -> {
                  if (operand instanceof Register register) {
                    work.add(register.name());
                  }
                });
        scope
            .definition(name)
            .filter(each -> each.opcode() == Opcode.PHI)
            .ifPresent(phi -> work.add(scope.blockOf(name)));
      }
    }
    return names;
  }

  private static void addNames(Expression expression, Collection<String> names) {
    for (Expression part : expression.parts()) {
      part.asRegister().ifPresent(register -> names.add(register.name()));
      if (part instanceof Expression.Recurrence recurrence) {
        names.add(recurrence.loop());
      }
    }
  }

  private Set<StateKey> keysIn(List<Term> roots) {
    return Dag.variables(roots).stream()
        .map(context.owners::get)
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }
}
