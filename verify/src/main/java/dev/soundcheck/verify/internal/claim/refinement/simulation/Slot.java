package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** One lane of a register of one side, at the head of a loop. */
record Slot(boolean isSource, Register register, int lane) {
  private static final int NAMESAKE = 1000;

  static List<Slot> allOf(Joint state) {
    List<Slot> slots = new ArrayList<>();
    for (boolean isSource : List.of(true, false)) {
      state
          .cursor(isSource)
          .registers()
          .forEach(
              (register, lanes) ->
                  IntStream.range(0, lanes.size())
                      .forEach(lane -> slots.add(new Slot(isSource, register, lane))));
    }
    return slots;
  }

  Type type() {
    return Aggregates.laneType(register.type(), lane);
  }

  Scalar in(Joint state) {
    return Objects.requireNonNull(state.cursor(isSource).registers().get(register)).get(lane);
  }

  /** Changes a state, whose registers must be its own. */
  void set(Joint state, Scalar value) {
    Map<Register, List<Scalar>> registers = state.cursor(isSource).registers();
    List<Scalar> lanes = new ArrayList<>(Objects.requireNonNull(registers.get(register)));
    lanes.set(lane, value);
    registers.put(register, lanes);
  }

  /**
   * Returns how alike two names are. A pass that copies or promotes a value keeps its name and adds
   * a suffix, so the likest name is the first guess.
   */
  int likeness(Slot other) {
    String ours = stem();
    String theirs = other.stem();
    if (Names.isNumber(ours) || Names.isNumber(theirs)) {
      return 0;
    }
    int shared = Arrays.mismatch(ours.toCharArray(), theirs.toCharArray());
    if (shared < 0) {
      return Integer.MAX_VALUE;
    }
    String longer = ours.length() > theirs.length() ? ours : theirs;
    boolean isStem =
        shared == Math.min(ours.length(), theirs.length())
            && !Character.isLetter(longer.charAt(shared));
    return isStem ? NAMESAKE + shared : shared;
  }

  boolean isNamesakeOf(Slot other) {
    return likeness(other) >= NAMESAKE;
  }

  private String stem() {
    return ScopeInstances.isInstance(register)
        ? register.name()
        : register.name().split("\0", -1)[0];
  }
}
