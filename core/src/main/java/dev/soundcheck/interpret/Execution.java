package dev.soundcheck.interpret;

import java.util.List;

/** The calls that an execution made, pure ones too, and how it ended. */
public record Execution(List<CallEvent> calls, Outcome outcome) {
  /** Copies the list. */
  public Execution {
    calls = List.copyOf(calls);
  }
}
