package dev.soundcheck.softfloat.internal;

import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;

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

  /** Returns the mask that a word of {@code nofpclass} stands for, or 0 if it is no such word. */
  public static int maskOf(String word) {
    int mask = word.equals("all") ? ALL : 0;
    for (FloatClass each : values()) {
      // Without its first letter, the name stands for both signs, or both kinds of NaN.
      if (each.keyword().equals(word) || each.keyword().substring(1).equals(word)) {
        mask |= each.mask();
      }
    }
    return mask;
  }

  /** Returns the words of {@code nofpclass} for a mask. */
  public static String spell(int mask) {
    Set<String> words = new LinkedHashSet<>();
    for (FloatClass each : values()) {
      String both = each.keyword().substring(1);
      if (each.isIn(mask)) {
        words.add((maskOf(both) & ~mask) == 0 ? both : each.keyword());
      }
    }
    return mask == ALL ? "all" : String.join(" ", words);
  }

  public String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns whether this class is among those of {@code mask}. */
  public boolean isIn(int mask) {
    return (mask & mask()) != 0;
  }
}
