package dev.soundcheck.runner.internal.audit;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.syntax.SyntaxError;
import dev.soundcheck.verify.internal.claim.value.syntax.UntypedExpression;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the width of an expression that has only numbers in it. LLVM prints no type for a
 * predicate's recurrence, and older versions print none for a count such as {@code -2}.
 *
 * <p>Both come from the values that the loop's exits compare, as LLVM sees them: it takes {@code
 * and i32 %i, 255} for an i8 that is extended. Where that leaves several widths the answer is 0,
 * since a guess could make a true statement false.
 */
final class WidthInference {
  private final Scope scope;
  private final Map<String, List<Expression>> expressions = new HashMap<>();

  WidthInference(Scope scope) {
    this.scope = scope;
  }

  /** Notes what LLVM takes a value to be. */
  void saw(String value, Expression expression) {
    expressions.computeIfAbsent(value, unused -> new ArrayList<>()).add(expression);
  }

  /** A count is as wide as what is compared, or as what was extended to that. */
  int ofCount(UntypedExpression draft, Loop loop) {
    return only(
        draft,
        Stream.concat(
            compared(loop).stream().map(value -> scope.width(value.type())),
            extended(meanings(loop), loop).map(Expression::width)));
  }

  /**
   * LLVM asks that a recurrence does not wrap in order to extend it. The recurrence is thus an
   * operand of an extension, or what LLVM made of an operand that was no plain recurrence. LLVM may
   * also extend a compared recurrence itself, or find a recurrence in a phi that each iteration
   * truncates and extends.
   */
  int ofRecurrence(UntypedExpression draft, Loop loop) {
    Set<Expression> parts =
        meanings(loop).flatMap(meaning -> meaning.parts().stream()).collect(Collectors.toSet());
    Stream<Expression> truncated =
        extended(expressions.values().stream().flatMap(List::stream), loop)
            .filter(
                operand ->
                    operand instanceof Expression.Cast cast && parts.contains(cast.operand()));
    return only(
        draft,
        Stream.of(
                extended(meanings(loop), loop),
                meanings(loop).filter(Expression.Recurrence.class::isInstance),
                truncated)
            .flatMap(operands -> operands)
            .filter(
                operand ->
                    !(operand instanceof Expression.Recurrence)
                        || at(draft, operand.width()).equals(Optional.of(operand)))
            .map(Expression::width));
  }

  private static int only(UntypedExpression draft, Stream<Integer> widths) {
    if (draft.width() != 0) {
      return draft.width();
    }
    List<Integer> fitting =
        widths.distinct().filter(width -> at(draft, width).isPresent()).toList();
    return fitting.size() == 1 ? fitting.get(0) : 0;
  }

  private static Optional<Expression> at(UntypedExpression draft, int width) {
    try {
      return Optional.of(draft.at(width));
    } catch (SyntaxError e) {
      return Optional.empty(); // A number in it does not fit.
    }
  }

  /** Returns what LLVM takes the compared values to be. */
  private Stream<Expression> meanings(Loop loop) {
    return compared(loop).stream()
        .flatMap(value -> expressions.getOrDefault(value.name(), List.of()).stream());
  }

  /** Returns the operands of extensions, if they change in the loop. */
  private Stream<Expression> extended(Stream<Expression> within, Loop loop) {
    return within
        .flatMap(expression -> expression.parts().stream())
        .filter(part -> part instanceof Expression.Cast cast && cast.opcode() != Opcode.TRUNC)
        .map(cast -> cast.operands().get(0))
        .filter(operand -> operand.parts().stream().anyMatch(part -> changes(part, loop)));
  }

  private boolean changes(Expression part, Loop loop) {
    return (part instanceof Expression.Recurrence recurrence && loop.contains(recurrence.loop()))
        || part.asRegister().filter(read -> loop.contains(scope.blockOf(read.name()))).isPresent();
  }

  /** Returns the loop's own integers from which the conditions of its exits are made. */
  private List<Register> compared(Loop loop) {
    List<Register> compared = new ArrayList<>();
    Set<Operand> visited = new HashSet<>();
    Deque<Operand> work = new ArrayDeque<>();
    loop.exits()
        .forEach(exit -> work.addAll(scope.function().block(exit.from()).terminator().operands()));
    while (!work.isEmpty()) {
      if (work.pop() instanceof Register register
          && visited.add(register)
          && loop.contains(scope.blockOf(register.name()))) {
        if (Scope.isNumber(register.type()) && scope.width(register.type()) > 1) {
          compared.add(register);
        } else {
          work.addAll(scope.definition(register.name()).orElseThrow().operands());
        }
      }
    }
    return compared;
  }
}
