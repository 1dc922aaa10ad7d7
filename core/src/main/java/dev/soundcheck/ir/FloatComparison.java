package dev.soundcheck.ir;

import java.util.Locale;

/**
 * The predicate of an {@code fcmp}. Two floats are equal, greater, less or, if either is NaN,
 * unordered; a predicate is a set of those four outcomes.
 */
public enum FloatComparison implements Detail {
  /** Never. */
  FALSE(""),
  /** Equal. */
  OEQ("="),
  /** Greater. */
  OGT(">"),
  /** Greater or equal. */
  OGE(">="),
  /** Less. */
  OLT("<"),
  /** Less or equal. */
  OLE("<="),
  /** Less or greater. */
  ONE("<>"),
  /** Not unordered. */
  ORD("<=>"),
  /** Unordered. */
  UNO("?"),
  /** Unordered or equal. */
  UEQ("?="),
  /** Unordered or greater. */
  UGT("?>"),
  /** Not less. */
  UGE("?>="),
  /** Unordered or less. */
  ULT("?<"),
  /** Not greater. */
  ULE("?<="),
  /** Not equal. */
  UNE("?<>"),
  /** Always. */
  TRUE("?<=>");

  private final String outcomes;

  FloatComparison(String outcomes) {
    this.outcomes = outcomes;
  }

  /** Returns the predicate as it is written. */
  public String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns whether the predicate holds when either operand is NaN. */
  public boolean holdsIfUnordered() {
    return outcomes.contains("?");
  }

  /**
   * Returns whether it holds of two numbers, the first less, equal or greater as {@code order}'s
   * sign says.
   */
  public boolean holdsIfOrdered(int order) {
    return outcomes.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
  }
}
