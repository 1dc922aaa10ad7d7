package dev.soundcheck.interpret;

import java.util.List;
import java.util.Set;

/**
 * What an execution did.
 *
 * @param calls those that it made, pure ones too
 * @param outcome how it ended
 * @param memory the blocks that the caller can reach, if it returned or unwound
 * @param guesses the ways in which it may have gone otherwise on the same inputs
 */
public record Execution(
    List<CallEvent> calls, Outcome outcome, List<MemoryBlock> memory, Set<Guess> guesses) {

  /** Something that the inputs leave open, and that no {@link Oracle#choose} decides. */
  public enum Guess {
    /** It depends on where one of the function's own blocks lies. */
    PLACEMENT,
    /** It made a pointer from an integer, and took it to be into the block at that address. */
    PROVENANCE,
    /** A pointer was outside its block, which a wrong guess of provenance could explain. */
    BOUNDS,
    /** A reply did not fit its call. */
    REPLY
  }

  /** Copies the collections. */
  public Execution {
    calls = List.copyOf(calls);
    memory = List.copyOf(memory);
    guesses = Set.copyOf(guesses);
  }

  /** Makes an execution without memory. */
  public Execution(List<CallEvent> calls, Outcome outcome) {
    this(calls, outcome, List.of(), Set.of());
  }
}
