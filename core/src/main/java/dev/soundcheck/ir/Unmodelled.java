package dev.soundcheck.ir;

/**
 * Something valid that soundcheck gives no meaning.
 *
 * @param construct such as {@code fadd} or {@code the attribute convergent}
 * @param line where it was read, or 0
 * @param onlyMayBeUndefined whether all that is unknown is if it has undefined behaviour. A source
 *     that has it can then be proved to be refined, though not refuted.
 */
public record Unmodelled(String construct, int line, boolean onlyMayBeUndefined) {
  /** Makes one that has no meaning at all. */
  public Unmodelled(String construct, int line) {
    this(construct, line, false);
  }

  @Override
  public String toString() {
    return construct + " is not modelled" + (line > 0 ? " (line " + line + ")" : "");
  }
}
