package dev.soundcheck.ir;

import java.util.Locale;

/** The predicate of an {@code icmp}. */
public enum Comparison implements Detail {
  /** Equal. */
  EQ,
  /** Not equal. */
  NE,
  /** Greater, as unsigned numbers. */
  UGT,
  /** Greater or equal, as unsigned numbers. */
  UGE,
  /** Less, as unsigned numbers. */
  ULT,
  /** Less or equal, as unsigned numbers. */
  ULE,
  /** Greater, as signed numbers. */
  SGT,
  /** Greater or equal, as signed numbers. */
  SGE,
  /** Less, as signed numbers. */
  SLT,
  /** Less or equal, as signed numbers. */
  SLE;

  /** Returns the predicate as it is written. */
  public String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns whether the operands are ordered as two's complement numbers. */
  public boolean isSigned() {
    return this == SGT || this == SGE || this == SLT || this == SLE;
  }

  /** Returns the predicate that holds exactly when this one does not. */
  public Comparison inverse() {
    return switch (this) {
      case EQ -> NE;
      case NE -> EQ;
      case UGT -> ULE;
      case UGE -> ULT;
      case ULT -> UGE;
      case ULE -> UGT;
      case SGT -> SLE;
      case SGE -> SLT;
      case SLT -> SGE;
      case SLE -> SGT;
    };
  }

  /** Returns the predicate that says the same of the operands in the other order. */
  public Comparison swapped() {
    return switch (this) {
      case EQ, NE -> this;
      case UGT -> ULT;
      case UGE -> ULE;
      case ULT -> UGT;
      case ULE -> UGE;
      case SGT -> SLT;
      case SGE -> SLE;
      case SLT -> SGT;
      case SLE -> SGE;
    };
  }
}
