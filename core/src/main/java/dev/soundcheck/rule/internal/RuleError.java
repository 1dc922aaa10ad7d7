package dev.soundcheck.rule.internal;

/** Ends the reading of one rule, which is malformed or uses something that is not modelled. */
final class RuleError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Object place;
  private final boolean unsupported;

  /** Characters of the file, from {@code start} up to but without {@code end}. */
  record Span(int start, int end) {}

  private RuleError(Object place, String message, boolean unsupported) {
    super(message, null, false, false);
    this.place = place;
    this.unsupported = unsupported;
  }

  /** Returns an error located at a {@link Span}, or at a parsed expression or statement. */
  static RuleError at(Object place, String message) {
    return new RuleError(place, message, false);
  }

  static RuleError unsupported(Object place, String construct) {
    return new RuleError(place, construct, true);
  }

  /** Returns this mistake with {@code more} at the end of its message. */
  RuleError and(String more) {
    return new RuleError(place, text() + more, unsupported);
  }

  Object place() {
    return place;
  }

  boolean isUnsupported() {
    return unsupported;
  }

  String text() {
    return String.valueOf(getMessage());
  }
}
