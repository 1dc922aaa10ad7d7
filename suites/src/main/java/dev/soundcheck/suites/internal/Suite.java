package dev.soundcheck.suites.internal;

import java.util.List;
import java.util.Optional;

/** Properties of one part of soundcheck, and the known flaws that can be swapped into that part. */
public interface Suite {
  /** A known mistake, by its name for {@code --flaw}. */
  record Flaw(String name, String mistake) {}

  /** Returns the name by which {@code suite} runs it. */
  String name();

  /** Returns what it checks, in a line. */
  String description();

  /** Returns the flaws that it can swap in. */
  default List<Flaw> flaws() {
    return List.of();
  }

  /** Returns why it cannot run on this machine, if it cannot. */
  default Optional<String> obstacle() {
    return Optional.empty();
  }

  /**
   * Returns the properties.
   *
   * @param flaw empty for the sound subject. Otherwise one of {@link #flaws}, and then only the
   *     properties that should catch it, with the names and generators that the sound subject
   *     faces.
   */
  List<Property<?>> properties(String flaw);
}
