package dev.soundcheck.softfloat.internal;

/** The classes of floats, in the order of their bits in a mask of {@code llvm.is.fpclass}. */
public enum FloatClass {
  SNAN,
  QNAN,
  NINF,
  NNORM,
  NSUB,
  NZERO,
  PZERO,
  PSUB,
  PNORM,
  PINF;

  /** The mask of every class. */
  public static final int ALL = 1023;

  /** Returns the mask of this class alone. */
  @SuppressWarnings("EnumOrdinal") // LLVM fixes the order.
  public int mask() {
    return 1 << ordinal();
  }

  /** Returns whether this class is among those of {@code mask}. */
  public boolean isIn(int mask) {
    return (mask & mask()) != 0;
  }
}
