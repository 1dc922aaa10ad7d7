package dev.soundcheck.verify;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A claim together with a witness against it. */
public interface Refutation {
  /** Returns the claim that the witness breaks. */
  Claim claim();

  /** Returns the witness's inputs as text, in order, by names such as {@code %x} or {@code C1}. */
  Map<String, String> inputs();

  /** Returns the number of instructions in the claim, or on its larger side. */
  int instructions();

  /**
   * Runs the witness again with the reference interpreter.
   *
   * @return what goes wrong, in a line, or nothing if the witness does not break the claim
   */
  Optional<String> reproduce();

  /** Returns lines that show the inputs, and the execution up to where the claim breaks. */
  List<String> explain();
}
