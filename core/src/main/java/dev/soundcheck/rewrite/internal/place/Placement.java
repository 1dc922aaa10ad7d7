package dev.soundcheck.rewrite.internal.place;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** A {@link Placer}'s answer. */
public sealed interface Placement {
  /**
   * A place for every instruction.
   *
   * @param points by name, in an order in which each follows those that it reads. Instructions that
   *     share a point go there in this order.
   */
  record Found(Map<String, InsertionPoint> points) implements Placement {
    public Found {
      points = Collections.unmodifiableMap(new LinkedHashMap<>(points));
    }
  }

  /** Some instruction has no place. */
  record Impossible(String reason) implements Placement {}
}
