package dev.soundcheck.ir;

/**
 * Something valid that soundcheck gives no meaning.
 *
 * @param construct such as {@code fadd} or {@code the attribute convergent}
 * @param line where it was read, or 0
 */
public record Unmodelled(String construct, int line) {
  @Override
  public String toString() {
    return construct + " is not modelled" + (line > 0 ? " (line " + line + ")" : "");
  }
}
