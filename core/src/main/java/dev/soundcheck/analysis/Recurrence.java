package dev.soundcheck.analysis;

import dev.soundcheck.text.internal.Names;

/**
 * The add recurrence {@code {start,+,step}}: {@code start + k * step}, wrapping, after k back edges
 * of one entry to the loop.
 *
 * @param start the value in the first iteration
 * @param step what each back edge adds
 * @param loop the label of the loop's header
 */
public record Recurrence(Invariant start, Invariant step, String loop) {
  /**
   * Checks the parts.
   *
   * @throws IllegalArgumentException if they differ in width
   */
  public Recurrence {
    if (start.width() != step.width()) {
      throw new IllegalArgumentException(start + " and " + step + " differ in width");
    }
  }

  @Override
  public String toString() {
    return "{" + start + ",+," + step + "}<" + Names.local(loop) + ">";
  }
}
