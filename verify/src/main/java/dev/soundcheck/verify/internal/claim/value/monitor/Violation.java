package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import dev.soundcheck.verify.internal.claim.acceleration.Leap;
import java.util.List;
import java.util.Map;

/**
 * A whole execution, free of undefined behaviour, in which a statement is false.
 *
 * @param what what is false, in a line
 * @param step how many instructions had run by then
 * @param ending how the execution ends, in words
 * @param lastStep how many instructions had run by the end
 * @param readsUndef whether a value that the statement names depends on undef
 * @param leaps where each jump lands, by the step at which it starts
 */
public record Violation(
    Inputs inputs,
    String what,
    long step,
    String ending,
    long lastStep,
    boolean readsUndef,
    Map<Long, Leap> leaps) {
  /** Returns the jumps that a replay of the inputs must prove. */
  public List<Jump> jumps() {
    return leaps.entrySet().stream()
        .map(at -> new Jump(false, at.getKey(), at.getValue().iterations()))
        .toList();
  }
}
