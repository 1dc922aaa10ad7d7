package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.verify.internal.encode.memory.Memory;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.MemoryState;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the encoded part of a function does, as conditions on its inputs and choices. */
public final class FunctionSummary {
  private final Terms terms;
  private final List<Term> undefined = new ArrayList<>();
  private final List<CallTerms> calls = new ArrayList<>();
  private final List<Choice> choices = new ArrayList<>();
  private final List<Decision> decisions = new ArrayList<>();
  private final List<ValueTerms> values = new ArrayList<>();
  private final List<Integer> callsBeforeChoice = new ArrayList<>();
  private Term returns;
  private Term traps;
  private Term stops;
  private @Nullable ObservedTerms result;
  private final List<ObservedTerms> stored = new ArrayList<>();
  private @Nullable MemoryFrame frame;
  private final IdentityHashMap<Memory.Store, ObservedTerms> storedValues =
      new IdentityHashMap<>(0);
  private Term leaves;
  private MemoryState memory = MemoryState.INITIAL;

  FunctionSummary(Terms terms) {
    this.terms = terms;
    returns = terms.bool(false);
    traps = returns;
    stops = returns;
    leaves = returns;
  }

  /** Returns what an execution that ended did, as constants. */
  public static FunctionSummary of(Terms terms, Execution execution) {
    FunctionSummary summary = new FunctionSummary(terms);
    Term always = terms.bool(true);
    for (CallEvent call : execution.calls()) {
      List<ObservedTerms> arguments =
          call.arguments().stream().map(argument -> ObservedTerms.of(terms, argument)).toList();
      summary.called(
          new CallTerms(call.instruction(), always, Epoch.of(terms, call.epoch()), arguments));
    }
    if (execution.outcome() instanceof Outcome.Returned returned) {
      summary.returned(always, ObservedTerms.of(terms, returned.value()));
    } else if (execution.outcome() instanceof Outcome.Stopped stopped) {
      summary.stopped(always, stopped.instruction());
    } else if (execution.outcome() instanceof Outcome.Undefined) {
      summary.undefined(always);
    }
    return summary;
  }

  /**
   * Returns conditions, any of which means undefined behaviour. After one, the rest is arbitrary.
   */
  public List<Term> undefinedWhen() {
    return Collections.unmodifiableList(undefined);
  }

  /** Returns whether there is undefined behaviour. */
  public Term isUndefined() {
    return terms.any(undefined);
  }

  /** Returns the calls, in an order that every execution follows. */
  public List<CallTerms> calls() {
    return Collections.unmodifiableList(calls);
  }

  /** Returns the choices, in the order in which the interpreter makes them. */
  public List<Choice> choices() {
    return Collections.unmodifiableList(choices);
  }

  /** Returns the calls that were encoded before the choice at {@code index}. */
  public List<CallTerms> callsBeforeChoice(int index) {
    return calls().subList(0, callsBeforeChoice.get(index));
  }

  /** Returns the results, of phis too, that do not depend on undef. */
  public List<ValueTerms> values() {
    return Collections.unmodifiableList(values);
  }

  /** A conditional branch or a switch: when it is reached, and its condition's value. */
  public record Decision(Term guard, Term value) {}

  /** Returns each conditional branch and switch. */
  public List<Decision> decisions() {
    return Collections.unmodifiableList(decisions);
  }

  /** Returns whether the function returns. */
  public Term returns() {
    return returns;
  }

  /** Returns what it returns, unless it has no reachable return. */
  public Optional<ObservedTerms> result() {
    return Optional.ofNullable(result);
  }

  /** Returns whether the execution ends in a trap. */
  public Term traps() {
    return traps;
  }

  /** Returns whether the execution ends in a trap, or in a call that does not return. */
  public Term stops() {
    return stops;
  }

  /** Returns the function's view of memory, if the environment has any. */
  public Optional<MemoryFrame> frame() {
    return Optional.ofNullable(frame);
  }

  /** Returns whether the function returns or unwinds, so that its caller sees memory. */
  public Term leaves() {
    return leaves;
  }

  /** Returns memory as the function {@link #leaves} it. */
  public MemoryState memory() {
    return memory;
  }

  /** Returns what others see of each value that is stored. */
  public List<ObservedTerms> stored() {
    return Collections.unmodifiableList(stored);
  }

  /** Returns the value of a store, unless its bytes have no one value. */
  public @Nullable ObservedTerms storedBy(Memory.Store store) {
    return storedValues.get(store);
  }

  void stored(Memory.Store store, ObservedTerms value) {
    storedValues.put(store, value);
  }

  void setFrame(@Nullable MemoryFrame own) {
    frame = own;
  }

  void stored(ObservedTerms value) {
    stored.add(value);
  }

  void left(Term guard, MemoryState state) {
    if (frame != null && !guard.isZero()) {
      memory = leaves.isZero() ? state : state.orElse(terms, guard, memory);
      leaves = terms.or(leaves, guard);
    }
  }

  void undefined(Term condition) {
    if (!condition.isZero()) {
      undefined.add(condition);
    }
  }

  void called(CallTerms call) {
    calls.add(call);
  }

  void chose(Choice choice) {
    choices.add(choice);
    callsBeforeChoice.add(calls.size());
  }

  void defined(SymbolicValue value) {
    if (value instanceof ValueTerms stable) {
      values.add(stable);
    }
  }

  void branched(Term guard, Term condition) {
    decisions.add(new Decision(guard, condition));
  }

  void returned(Term guard, ObservedTerms value) {
    returns = terms.or(returns, guard);
    result = result == null ? value : value.orElse(terms, guard, result);
  }

  void stopped(Term guard, Instruction instruction) {
    stops = terms.or(stops, guard);
    if (instruction.opcode() == Opcode.TRAP) {
      traps = terms.or(traps, guard);
    }
  }
}
