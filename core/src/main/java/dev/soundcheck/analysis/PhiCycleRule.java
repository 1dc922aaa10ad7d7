package dev.soundcheck.analysis;

import java.util.List;

/** Gives ranges to the phis of a strongly connected component, which pass values among them. */
@FunctionalInterface
public interface PhiCycleRule {
  /**
   * Returns a range for each phi, in the order of {@code assumed}.
   *
   * @param entering holds every value that reaches a phi from outside the component
   * @param assumed for each phi, what the assumes that it is certain to reach say of it
   */
  List<Range> ranges(Range entering, List<Range> assumed);

  /**
   * Returns soundcheck's own rule. Phis only copy values, so each phi holds a value that entered
   * the component. An assume about one phi says nothing of the other phis, because a value may pass
   * through them and leave by a side exit.
   */
  static PhiCycleRule standard() {
    return (entering, assumed) -> assumed.stream().map(entering::intersect).toList();
  }
}
