package dev.soundcheck.ir.internal;

/** What a linkage, as LLVM spells it, says of a function or a variable. */
public final class Linkages {
  private Linkages() {}

  /** Returns whether this module holds the definition, and no other module can name it. */
  public static boolean isLocal(String linkage) {
    return linkage.equals("internal") || linkage.equals("private");
  }
}
