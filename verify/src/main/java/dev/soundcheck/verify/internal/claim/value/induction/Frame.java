package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.ValueTerms;

/** The values of the registers and ghost variables at a program point. */
interface Frame {
  /** Returns the value of a register or ghost variable that is defined at the point. */
  ValueTerms get(StateKey key);

  default ValueTerms get(String register) {
    return get(new StateKey.Named(register));
  }

  /** Returns an integer's bits and poison. */
  default LaneTerms lane(StateKey key) {
    return get(key).lanes().get(0);
  }
}
