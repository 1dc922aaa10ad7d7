package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.verify.internal.claim.value.scope.ForwardProgress;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds a state that an execution has been in before, by Brent's method. From there the execution
 * can go round for ever, if callees, loads and choices do again what they did in between.
 */
final class LassoDetector {
  private final Scope scope;
  private final List<String> registers;
  private final Interpreter interpreter;
  private final LoadConsistency memory;
  private final Counters counters;
  private @Nullable State saved;
  private long visits;
  private boolean progressed;

  private record State(
      String label,
      List<Optional<Constant>> values,
      Map<Operand, Constant> memory,
      Map<String, Counters.Count> counts) {}

  LassoDetector(
      Scope scope,
      List<String> registers,
      Interpreter interpreter,
      LoadConsistency memory,
      Counters counters) {
    this.scope = scope;
    this.registers = registers;
    this.interpreter = interpreter;
    this.memory = memory;
    this.counters = counters;
  }

  void noteProgress() {
    progressed = true;
  }

  /** Notes that a cycle's block was entered, and returns whether the saved state is back. */
  boolean isBack() {
    boolean back = saved != null && matches(saved);
    if (Long.bitCount(++visits) == 1 && !back) {
      saved =
          new State(
              interpreter.block().label(),
              registers.stream().map(interpreter::value).toList(),
              memory.snapshot(),
              counters.snapshot());
      progressed = false;
    }
    return back;
  }

  /** Returns whether going round for ever from the saved state is free of undefined behaviour. */
  boolean isAllowed() {
    if (ForwardProgress.has(scope, FunctionAttribute.WILLRETURN)) {
      return false;
    }
    // Any block outside loops will do where the cycle lies in none.
    String innermost =
        enclosing().stream()
            .map(Loop::header)
            .reduce(scope.function().entry().label(), (outer, inner) -> inner);
    return progressed || !ForwardProgress.isOwedIn(scope, List.of(innermost), false);
  }

  /** Returns the loops that have taken back edges since the saved state, and not been left. */
  List<Loop> endless() {
    return enclosing().stream()
        .filter(loop -> counters.of(loop.header()).backedges() > before(loop).backedges())
        .toList();
  }

  private List<Loop> enclosing() {
    return scope.forest().loops().stream()
        .filter(loop -> loop.contains(interpreter.block().label()))
        .filter(loop -> counters.of(loop.header()).entries() == before(loop).entries())
        .toList();
  }

  private Counters.Count before(Loop loop) {
    return Objects.requireNonNull(saved)
        .counts
        .getOrDefault(loop.header(), new Counters.Count(0, 0));
  }

  private boolean matches(State state) {
    if (!state.label.equals(interpreter.block().label())) {
      return false;
    }
    for (int i = 0; i < registers.size(); i++) {
      String name = registers.get(i);
      Optional<Constant> value = interpreter.value(name);
      if (!value.equals(state.values.get(i)) || (value.isEmpty() && interpreter.isSet(name))) {
        return false;
      }
    }
    return memory.isAs(state.memory);
  }
}
