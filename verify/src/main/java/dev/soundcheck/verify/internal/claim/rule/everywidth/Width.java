package dev.soundcheck.verify.internal.claim.rule.everywidth;

/**
 * An integer type of any width w.
 *
 * @param variable its position in the rule's {@link Types#variables()}
 * @param top the stream that is 1 at position w - 1 alone
 * @param mask the stream that is 1 at the positions below w
 * @param least a lower bound on w
 */
record Width(int variable, int top, int mask, int least) {}
