package dev.soundcheck.analysis;

import dev.soundcheck.text.internal.Names;

/**
 * The add recurrence {@code {start,+,step}}: {@code start + k * step}, wrapping, after k back edges
 * of one entry to the loop.
 *
 * @param loop the label of the loop's header
 */
public record Recurrence(Invariant start, Invariant step, String loop) {
  @Override
  public String toString() {
    return "{" + start + ",+," + step + "}<" + Names.local(loop) + ">";
  }
}
