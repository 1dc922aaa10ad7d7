package dev.soundcheck.verify.internal.claim.rule.infer;

import java.util.List;

/**
 * Values for the unknowns of a {@link Vocabulary}, at one typing.
 *
 * @param widths of each of the vocabulary's types, at most 64
 * @param values of each unknown, without sign
 */
record Example(List<Integer> widths, List<Long> values) {}
