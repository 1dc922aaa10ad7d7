package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.IrFunction;

/** Tells the pairs that fit in one query from those that are better proved piece by piece. */
public final class QuerySize {
  private static final int MOST_INSTRUCTIONS = 40;

  private QuerySize() {}

  /** Returns whether a pair has so many instructions that one query about it seldom succeeds. */
  public static boolean isLarge(IrFunction source, IrFunction target) {
    return Math.max(source.instructions().size(), target.instructions().size()) > MOST_INSTRUCTIONS;
  }
}
