package dev.soundcheck.verify.internal.claim.refinement.simulation;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * What a simulation assumes until it finds otherwise. A round that weakens any hypothesis proves
 * nothing, and the next starts again from the entry.
 */
final class Hypotheses {
  /** What is assumed of one loop. */
  static final class OfLoop {
    /** All that the source does to memory in the loop. */
    final Set<Change> sourceChanges = new LinkedHashSet<>();

    /** The same for the target. */
    final Set<Change> targetChanges = new LinkedHashSet<>();

    /** The keys of the guesses and of the properties that have failed. */
    final Set<Object> dropped = new HashSet<>();
  }

  private final Map<Object, OfLoop> loops = new HashMap<>();
  private boolean undefReachesCaller;
  private boolean sawUndefReachCaller;
  private boolean weakened;

  OfLoop of(Object loop) {
    return loops.computeIfAbsent(loop, unused -> new OfLoop());
  }

  /** Gives a loop's guesses another chance, as they were judged under a wrong one around it. */
  void forgive(Object loop) {
    of(loop).dropped.removeIf(key -> !(key instanceof LoopHead.Property));
  }

  /** Returns whether the function may put undef in memory that is not its own stack. */
  boolean undefReachesCaller() {
    return undefReachesCaller;
  }

  /** Counts from the next round. Within this one, it would give equal loads different terms. */
  void letUndefReachCaller() {
    weakenIf(!undefReachesCaller);
    sawUndefReachCaller = true;
  }

  void weakenIf(boolean condition) {
    weakened |= condition;
  }

  boolean isWeakened() {
    return weakened;
  }

  void startRound() {
    undefReachesCaller = sawUndefReachCaller;
    weakened = false;
  }
}
