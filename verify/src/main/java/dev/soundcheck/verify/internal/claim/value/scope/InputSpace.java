package dev.soundcheck.verify.internal.claim.value.scope;

/**
 * The arguments for which a claim is made, and how they are sampled.
 *
 * @param poisonInputs whether an argument may be poison
 * @param undefInputs whether an argument may be undef
 * @param fixedUndef whether a proof may take each register to hold one value, as a compiler may
 *     choose
 */
public record InputSpace(boolean poisonInputs, boolean undefInputs, long seed, boolean fixedUndef) {
  /** Makes a space in which each use of an undef may see another value. */
  public InputSpace(boolean poisonInputs, boolean undefInputs, long seed) {
    this(poisonInputs, undefInputs, seed, false);
  }

  /** Returns this space without undef arguments, and with every other undef fixed. */
  public InputSpace fixingUndef() {
    return new InputSpace(poisonInputs, false, seed, true);
  }
}
