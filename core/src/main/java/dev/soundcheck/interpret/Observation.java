package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.internal.ValueText;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What the caller sees of a result, or a callee of an argument.
 *
 * @param readings the value, free of undef, each time that it was read. There is one unless the
 *     value depends on undef and the run was asked to read such values twice.
 */
public record Observation(List<Constant> readings) {
  /**
   * Copies the list.
   *
   * @throws IllegalArgumentException unless there are readings, of one type and free of undef
   */
  public Observation {
    readings = List.copyOf(readings);
    if (readings.isEmpty()) {
      throw new IllegalArgumentException("an observation needs a reading");
    }
    for (Constant reading : readings) {
      if (reading.hasUndef() || !reading.type().equals(readings.get(0).type())) {
        throw new IllegalArgumentException(
            "the readings must have one type and be free of undef, unlike " + readings);
      }
    }
  }

  /** Returns the first reading. */
  public Constant value() {
    return readings.get(0);
  }

  /**
   * Returns whether the types agree and, at each reading, each lane is poison here or the same in
   * {@code target}.
   */
  public boolean isRefinedBy(Observation target) {
    if (!value().type().equals(target.value().type())) {
      return false;
    }
    for (int i = 0; i < Math.max(readings.size(), target.readings.size()); i++) {
      List<Lane> ours = readings.get(i % readings.size()).lanes();
      List<Lane> theirs = target.readings.get(i % target.readings.size()).lanes();

      for (int lane = 0; lane < ours.size(); lane++) {
        if (!ours.get(lane).equals(Lane.POISON) && !ours.get(lane).equals(theirs.get(lane))) {
          return false;
        }
      }
    }
    return true;
  }

  @Override
  public String toString() {
    return readings.stream().map(ValueText::of).distinct().collect(Collectors.joining(", then "));
  }
}
