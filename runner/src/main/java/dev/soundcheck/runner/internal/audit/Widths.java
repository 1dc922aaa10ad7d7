package dev.soundcheck.runner.internal.audit;

import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.verify.internal.scope.Scope;
import dev.soundcheck.verify.internal.statement.Expression;
import dev.soundcheck.verify.internal.syntax.Draft;
import dev.soundcheck.verify.internal.syntax.SyntaxError;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the width of an expression that has only numbers in it. LLVM prints no type for a
 * predicate's recurrence, and older versions print none for a count such as {@code -2}.
 */
final class Widths {
  private final Scope scope;
  private final Set<Expression> seen = new HashSet<>();

  Widths(Scope scope) {
    this.scope = scope;
  }

  /** Notes an expression whose width is known. */
  void saw(Expression expression) {
    expression.parts().stream()
        .filter(part -> !(part instanceof Expression.Literal))
        .forEach(seen::add);
  }

  /** Returns the one width that fits, or 0: a guess could make a true statement false. */
  int of(Draft draft, Loop loop) {
    if (draft.width() != 0) {
      return draft.width();
    }
    Set<Integer> known = new HashSet<>();
    for (int width : seen.stream().map(Expression::width).collect(Collectors.toSet())) {
      if (at(draft, width)
          .filter(expression -> expression.parts().stream().anyMatch(seen::contains))
          .isPresent()) {
        known.add(width);
      }
    }
    Set<Integer> widths = known.isEmpty() ? inExitTests(loop) : known;
    widths.removeIf(width -> at(draft, width).isEmpty());
    return widths.size() == 1 ? widths.iterator().next() : 0;
  }

  private static Optional<Expression> at(Draft draft, int width) {
    try {
      return Optional.of(draft.at(width));
    } catch (SyntaxError e) {
      return Optional.empty(); // A number in it does not fit.
    }
  }

  /** Returns the widths of the values that change in the loop and that its exits depend on. */
  private Set<Integer> inExitTests(Loop loop) {
    Set<Integer> widths = new HashSet<>();
    Set<Operand> visited = new HashSet<>();
    Deque<Operand> work = new ArrayDeque<>();
    loop.exits()
        .forEach(exit -> work.addAll(scope.function().block(exit.from()).terminator().operands()));
    while (!work.isEmpty()) {
      if (work.pop() instanceof Register register
          && visited.add(register)
          && loop.contains(scope.blockOf(register.name()))) {
        if (register.type() instanceof Type.Int type && type.width() > 1) {
          widths.add(type.width());
        }
        scope
            .definition(register.name())
            .ifPresent(definition -> work.addAll(definition.operands()));
      }
    }
    return widths;
  }
}
