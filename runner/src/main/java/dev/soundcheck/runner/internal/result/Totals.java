package dev.soundcheck.runner.internal.result;

import dev.soundcheck.verify.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The counts of a run's results, and the exit status that they add up to. */
public final class Totals implements Sink {
  private final Map<String, Long> counts = new LinkedHashMap<>();
  private ExitStatus status = ExitStatus.SUCCESS;
  private long items;
  private double seconds;

  /** Makes totals of nothing. */
  public Totals() {
    for (Verdict verdict : Verdict.values()) {
      counts.put(verdict.toString(), 0L);
    }
  }

  @Override
  public void accept(Item item) {
    counts.put(item.label(), counts.getOrDefault(item.label(), 0L) + 1);
    status = status.and(item.status());
    seconds += item.seconds();
    items++;
  }

  /** Returns the number of results. */
  public long items() {
    return items;
  }

  /** Returns the sum of the results' times. */
  public double seconds() {
    return seconds;
  }

  /** Returns the count of each label that occurred, in the order of the verdicts. */
  public Map<String, Long> counts() {
    Map<String, Long> seen = new LinkedHashMap<>();
    for (Map.Entry<String, Long> count : counts.entrySet()) {
      if (count.getValue() > 0) {
        seen.put(count.getKey(), count.getValue());
      }
    }
    return seen;
  }

  /** Returns the status that outranks the others. */
  public ExitStatus status() {
    return status;
  }

  /** Returns a line such as {@code 3 proved, 1 refuted}. */
  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    for (Map.Entry<String, Long> count : counts().entrySet()) {
      String label = count.getKey();
      boolean plural = count.getValue() > 1 && (label.equals("error") || label.equals("fault"));
      parts.add(count.getValue() + " " + label + (plural ? "s" : ""));
    }
    return String.join(", ", parts);
  }
}
