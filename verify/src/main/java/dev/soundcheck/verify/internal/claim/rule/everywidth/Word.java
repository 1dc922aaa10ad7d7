package dev.soundcheck.verify.internal.claim.rule.everywidth;

import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.ZERO;

/**
 * The value of a register.
 *
 * @param poison the condition that it is poison, under which the other two mean nothing
 * @param overflow the second part of an overflow intrinsic's result, as a condition
 */
record Word(int bits, int poison, int overflow) {
  Word(int bits, int poison) {
    this(bits, poison, ZERO);
  }
}
