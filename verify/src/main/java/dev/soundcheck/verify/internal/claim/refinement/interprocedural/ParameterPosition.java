package dev.soundcheck.verify.internal.claim.refinement.interprocedural;

/** One parameter of one function of a module. */
record ParameterPosition(String function, int index) {}
