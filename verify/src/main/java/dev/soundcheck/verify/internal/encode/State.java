package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * An execution at the start of a block, after its phis.
 *
 * @param guard when the execution gets here, if it has not been undefined before
 * @param registers at least those that are live
 */
public record State(String label, Term guard, Map<String, SymbolicValue> registers, Epoch epoch) {
  /**
   * Returns the state that is this or {@code other}, which is at the same block and excludes it.
   */
  public State or(Terms terms, State other) {
    Map<String, SymbolicValue> merged = new LinkedHashMap<>();
    registers.forEach(
        (name, slot) -> {
          SymbolicValue theirs = other.registers.get(name);
          if (theirs != null) {
            merged.put(name, SymbolicValue.merge(terms, guard, slot, theirs));
          }
        });
    return new State(
        label, terms.or(guard, other.guard), merged, epoch.orElse(terms, guard, other.epoch));
  }
}
