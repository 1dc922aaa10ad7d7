package dev.soundcheck.verify.internal.claim.rule.lift;

/** Says why a pair cannot be written in the rule language. */
public final class NotARule extends RuntimeException {
  private static final long serialVersionUID = 1;

  NotARule(String reason) {
    super(reason, null, false, false);
  }
}
