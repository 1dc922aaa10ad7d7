package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.verify.internal.encode.memory.MemoryState;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The executions that enter a block, as one symbolic state.
 *
 * @param guard when an execution gets here
 * @param selector tells this state from the others that it is merged with. It is the guard, or only
 *     the branch conditions in the guard, which keeps assumptions out of the merged values.
 * @param registers the block's phis and ghost variables, and any earlier register that the executor
 *     does not hold already
 * @param epoch the calls made so far
 * @param memory what has been done to memory
 */
public record State(
    String label,
    Term guard,
    Term selector,
    Map<StateKey, SymbolicValue> registers,
    Epoch epoch,
    MemoryState memory) {

  /** Makes a state in which memory is as the caller supplied it. */
  public State(
      String label,
      Term guard,
      Term selector,
      Map<StateKey, SymbolicValue> registers,
      Epoch epoch) {
    this(label, guard, selector, registers, epoch, MemoryState.INITIAL);
  }

  /** Returns the state that is whichever of {@code states} holds. All are at one block. */
  static State merge(Terms terms, List<State> states) {
    State merged = states.get(states.size() - 1);
    for (State state : states.subList(0, states.size() - 1)) {
      Map<StateKey, SymbolicValue> registers = new LinkedHashMap<>(merged.registers);
      registers.replaceAll(
          (key, other) ->
              SymbolicValue.merge(
                  terms, state.selector, Objects.requireNonNull(state.registers.get(key)), other));
      merged =
          new State(
              state.label,
              terms.or(state.guard, merged.guard),
              terms.or(state.selector, merged.selector),
              registers,
              state.epoch.orElse(terms, state.selector, merged.epoch),
              state.memory.orElse(terms, state.selector, merged.memory));
    }
    return merged;
  }

  /** Returns when an execution is in one of {@code states}. */
  public static Term guardOf(Terms terms, List<State> states) {
    return terms.any(states.stream().map(State::guard).toList());
  }

  /** Returns the selector of the merge of {@code states}. */
  public static Term selectorOf(Terms terms, List<State> states) {
    return terms.any(states.stream().map(State::selector).toList());
  }

  /** Returns a value that this state holds, and that does not depend on undef. */
  public ValueTerms value(StateKey key) {
    return (ValueTerms) Objects.requireNonNull(registers.get(key), key::toString);
  }

  public State withGuard(Term otherGuard, Term otherSelector) {
    return new State(label, otherGuard, otherSelector, registers, epoch, memory);
  }

  public State withRegisters(Map<StateKey, SymbolicValue> others) {
    return new State(label, guard, selector, others, epoch, memory);
  }
}
