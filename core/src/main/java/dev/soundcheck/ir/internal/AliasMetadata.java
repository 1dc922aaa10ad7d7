package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Instruction;

/**
 * What {@code !tbaa}, {@code !alias.scope}, {@code !noalias} and {@code !invariant.load} promise.
 */
public final class AliasMetadata {
  private AliasMetadata() {}

  /** Returns whether an access has a type or a scope. */
  public static boolean occursOn(Instruction access) {
    return false;
  }

  /** Returns whether two accesses of one function promise never to touch the same byte. */
  public static boolean areDisjoint(Instruction a, Instruction b) {
    return false;
  }

  /** Returns whether an access has a type, which it promises to the callers and callees too. */
  public static boolean hasType(Instruction access) {
    return false;
  }

  /**
   * Returns whether each access that the type of {@code target} excludes, that of {@code source}
   * does.
   */
  public static boolean typeFollowsFrom(Instruction target, Instruction source) {
    return false;
  }

  /** Returns whether a load promises that what it reads never changes. */
  public static boolean isInvariant(Instruction load) {
    return false;
  }
}
