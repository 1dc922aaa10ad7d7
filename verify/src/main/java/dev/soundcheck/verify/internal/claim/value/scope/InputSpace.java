package dev.soundcheck.verify.internal.claim.value.scope;

/**
 * The arguments for which a claim is made, and how they are sampled.
 *
 * @param poisonInputs whether an argument may be poison
 * @param undefInputs whether an argument may be undef
 */
public record InputSpace(boolean poisonInputs, boolean undefInputs, long seed) {}
