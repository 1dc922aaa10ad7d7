package dev.soundcheck.ir;

/** Carries the first broken rule out to {@link Validator}. */
final class Invalid extends RuntimeException {
  private static final long serialVersionUID = 1;

  final String reason;
  final int operand;
  final int label;

  Invalid(String reason) {
    this(reason, -1, -1);
  }

  private Invalid(String reason, int operand, int label) {
    super(reason, null, false, false);
    this.reason = reason;
    this.operand = operand;
    this.label = label;
  }

  static Invalid operand(int index, String reason) {
    return new Invalid(reason, index, -1);
  }

  static Invalid label(int index, String reason) {
    return new Invalid(reason, -1, index);
  }
}
