package org.example;

/** What a JIT knows of an {@code int}: it lies from {@code lo} to {@code hi}, both included. */
record IntStamp(int lo, int hi) {
  static final IntStamp ANY = new IntStamp(Integer.MIN_VALUE, Integer.MAX_VALUE);

  IntStamp add(IntStamp other) {
    long least = (long) lo + other.lo;
    long most = (long) hi + other.hi;
    return least == (int) least && most == (int) most ? new IntStamp((int) least, (int) most) : ANY;
  }

  /** Returns what {@code this >>> count} can be. Java uses only the low five bits of the count. */
  IntStamp unsignedShiftRight(IntStamp count) {
    boolean inOrder = count.lo >> 5 == count.hi >> 5;
    return inOrder ? shiftedBy(count.lo & 31, count.hi & 31) : shiftedBy(0, 31);
  }

  /** The planted bug: it takes a count past 31 for a long shift, though 32 shifts by nothing. */
  IntStamp unsignedShiftRightWithoutMask(IntStamp count) {
    return count.lo < 0
        ? shiftedBy(0, 31)
        : shiftedBy(Math.min(count.lo, 31), Math.min(count.hi, 31));
  }

  private IntStamp shiftedBy(int least, int most) {
    if (lo >= 0) {
      return new IntStamp(lo >>> most, hi >>> least);
    }
    return least > 0 ? new IntStamp(0, -1 >>> least) : ANY;
  }
}
