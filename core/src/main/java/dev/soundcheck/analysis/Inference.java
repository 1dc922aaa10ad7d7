package dev.soundcheck.analysis;

import java.util.Locale;

/** The rule by which an analysis came to a fact. More may be added. */
public enum Inference {
  /** A {@code range} attribute or {@code !range} metadata. */
  DECLARED,
  /** The instruction's transfer function, on what is known of its operands where it stands. */
  OPERANDS,
  /** A range and known bits, each sharpened by the other. */
  KNOWN_BITS,
  /** A branch or assume before the block can never let an execution through. */
  UNREACHABLE,
  /** An assume that is certain to be reached from the value. */
  ASSUME,
  /** The union of a phi's inputs, each as the branch to it leaves it. */
  INCOMING,
  /** The union of what enters a strongly connected component of phis. */
  PHI_CYCLE,
  /** A cycle whose steps all go one way, without wrapping, stays on that side of its starts. */
  MONOTONE_CYCLE,
  /** The value is, or is made from, a phi that gains the same amount in each iteration. */
  RECURRENCE,
  /** An extension of a recurrence that does not wrap is a recurrence that does not wrap. */
  EXTENSION,
  /** Wrapping would make the value poison. */
  FLAGS,
  /** The operands' ranges leave no room to wrap. */
  HEADROOM,
  /** A recurrence that is not negative and goes up wraps neither way if it does not one way. */
  NON_NEGATIVE,
  /** A recurrence at most two away does not wrap, and keeps that far from the limit. */
  VARYING_START,
  /** A recurrence that does not wrap stays on one side of its start. */
  NO_WRAP,
  /** A recurrence moves at most as far as its loop's back edges take it. */
  TRIP_COUNT,
  /** A recurrence is compared in each iteration, and must come to fail the comparison. */
  EXIT_TEST;

  /** Returns the name as {@code analyze} prints it, such as {@code phi-cycle}. */
  public String keyword() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
