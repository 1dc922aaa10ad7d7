package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.verify.internal.claim.acceleration.Accelerator;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.scope.Sites;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A run-time monitor: checks statements along concrete executions of one function. */
public final class Monitor {
  /** The longest execution that is tried or replayed, in instructions. */
  public static final long MOST_STEPS = 20_000_000;

  private final Scope scope;
  private final List<Statement> statements;
  private final Sites sites;
  private final boolean hasMemory;
  private final List<String> controlRegisters;
  private final IdentityHashMap<Instruction, List<Operand>> strict = new IdentityHashMap<>();

  /** Prepares for statements that make sense in a function that is modelled for claims. */
  public Monitor(Scope scope, List<Statement> statements) {
    this.scope = scope;
    this.statements = List.copyOf(statements);
    this.sites = new Sites(scope, statements);
    this.hasMemory =
        scope.function().instructions().stream()
                .anyMatch(
                    each ->
                        each.type().mayHoldPointer()
                            || each.operands().stream()
                                .anyMatch(operand -> operand.type().mayHoldPointer()))
            || !scope.function().globals().isEmpty();
    this.controlRegisters = ControlSlice.registers(scope);
    for (Instruction instruction : scope.function().instructions()) {
      strict.put(instruction, ControlSlice.strictOperands(scope, instruction));
    }
  }

  /**
   * Returns how {@code inputs} break {@code statement} within {@code maxSteps}, if they do. An
   * interrupt cuts a long run short.
   *
   * @param accelerator gives the jumps of the inputs
   */
  public static Optional<Violation> replay(
      Scope scope, Statement statement, Inputs inputs, long maxSteps, Accelerator accelerator) {
    MonitoredRun execution =
        new MonitoredRun(
            new Monitor(scope, List.of(statement)),
            inputs.arguments(),
            inputs.oracle(),
            Set.of(0),
            accelerator);
    return Optional.ofNullable(
        execution.run(maxSteps, Thread.currentThread()::isInterrupted).breaches().get(0));
  }

  Scope scope() {
    return scope;
  }

  List<Statement> statements() {
    return statements;
  }

  /** Returns whether some instruction has to do with pointers. */
  boolean hasMemory() {
    return hasMemory;
  }

  Sites sites() {
    return sites;
  }

  List<String> controlRegisters() {
    return controlRegisters;
  }

  List<Operand> strictOperands(Instruction instruction) {
    return strict.getOrDefault(instruction, List.of());
  }
}
