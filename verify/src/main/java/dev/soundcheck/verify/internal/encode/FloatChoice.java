package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.verify.internal.term.FloatSort;
import dev.soundcheck.verify.internal.term.Term;

/**
 * What a choice of a floating-point operation decides. It only guides the search for a source's
 * choices, and has no part in the meaning.
 *
 * @param applies when the choice changes the result
 * @param operation a term that the same operation has on both sides of a pair
 * @param detail as the kind says
 */
public record FloatChoice(Kind kind, FloatSort sort, Term applies, Term operation, Term detail) {
  /** What is left open. */
  public enum Kind {
    /** Whether to flip the sign of a zero. The detail is the sign before. */
    ZERO_SIGN,
    /** The sign of a NaN. */
    NAN_SIGN,
    /** Whether a NaN takes an operand's payload. The detail is that payload, as a magnitude. */
    PROPAGATE,
    /** Whether that payload stays signaling. The detail is the same. */
    STAY_SIGNALING,
    /** Whether to round in the middle of an {@code fmuladd}. */
    UNFUSE,
    /** Whether to flush a subnormal result. */
    FLUSH,
    /** Whether to take a signaling NaN for a quiet one. */
    IGNORE_SIGNAL,
    /** An integer result that may be anything. */
    ARBITRARY
  }
}
