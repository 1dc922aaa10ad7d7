package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.verify.internal.claim.CycleDetector;
import dev.soundcheck.verify.internal.claim.value.scope.ForwardProgress;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds a lasso: an execution that returns to an earlier state. The cycle can then repeat for ever,
 * if callees, loads and nondeterministic choices repeat their answers.
 */
final class LassoDetector {
  private final Scope scope;
  private final List<String> registers;
  private final Interpreter interpreter;
  private final UnlistedMemory memory;
  private final Counters counters;
  private CycleDetector<State> cycles;
  private boolean progressed;

  /** The loop whose inner loops must not replace the saved state, until its next iteration. */
  private @Nullable Loop awaited;

  private record State(
      Map<Operand, Constant> memory, long writes, Map<String, Counters.Count> counts) {}

  LassoDetector(
      Scope scope,
      List<String> registers,
      Interpreter interpreter,
      UnlistedMemory memory,
      Counters counters) {
    this.scope = scope;
    this.registers = registers;
    this.interpreter = interpreter;
    this.memory = memory;
    this.counters = counters;
    this.cycles = new CycleDetector<>(interpreter);
  }

  /** Saves the state at a loop's header, so that a return to it in one iteration is seen. */
  void restart() {
    cycles = new CycleDetector<>(interpreter);
    awaited = null;
    closesCycle();
    awaited = scope.forest().headedBy(interpreter.block().label()).orElse(null);
  }

  void noteProgress() {
    progressed = true;
  }

  /** Returns whether the state, just after a retreating edge, equals the saved state. */
  boolean closesCycle() {
    String label = interpreter.block().label();
    if (awaited != null && awaited.contains(label) && !awaited.header().equals(label)) {
      return false;
    }
    awaited = null;
    return cycles.revisits(
        registers,
        saved -> memory.matches(saved.memory) && interpreter.writes() == saved.writes,
        this::save);
  }

  private State save() {
    progressed = false;
    return new State(memory.snapshot(), interpreter.writes(), counters.snapshot());
  }

  /** Returns whether repeating the cycle for ever is free of undefined behaviour. */
  boolean isAllowed() {
    if (ForwardProgress.has(scope, FunctionAttribute.WILLRETURN)) {
      return false;
    }
    // If the cycle lies in no natural loop, the entry block stands in for a header.
    String innermost =
        enclosing().stream()
            .map(Loop::header)
            .reduce(scope.function().entry().label(), (outer, inner) -> inner);
    return progressed || !ForwardProgress.isOwedIn(scope, List.of(innermost), false);
  }

  /** Returns the loops that have taken back edges since the saved state, and not been left. */
  List<Loop> endless() {
    return enclosing().stream()
        .filter(
            loop -> counters.of(loop.header()).backedges().compareTo(before(loop).backedges()) > 0)
        .toList();
  }

  private List<Loop> enclosing() {
    return scope.forest().loops().stream()
        .filter(loop -> loop.contains(interpreter.block().label()))
        .filter(loop -> counters.of(loop.header()).entries() == before(loop).entries())
        .toList();
  }

  private Counters.Count before(Loop loop) {
    return cycles.saved().counts.getOrDefault(loop.header(), Counters.Count.NONE);
  }
}
