package dev.soundcheck.verify.internal.claim.rule.everywidth;

/** Ends the encoding of a rule that has something of which the automaton knows nothing. */
final class OutsideFragment extends RuntimeException {
  private static final long serialVersionUID = 1;

  OutsideFragment() {
    super(null, null, false, false);
  }
}
