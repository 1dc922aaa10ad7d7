package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.ValueTerms;

/** The registers and ghosts at some point. */
interface Frame {
  /** Returns a value that is set there. */
  ValueTerms get(StateKey key);

  default ValueTerms get(String register) {
    return get(new StateKey.Named(register));
  }

  /** Returns an integer's bits and poison. */
  default LaneTerms lane(StateKey key) {
    return get(key).lanes().get(0);
  }
}
