package dev.soundcheck.rule.internal;

/** Ends the reading of one rule, which is malformed or uses something that is not modelled. */
final class Mistake extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Object place;
  private final boolean unsupported;

  /** Characters of the file, from {@code start} up to but without {@code end}. */
  record Span(int start, int end) {}

  private Mistake(Object place, String message, boolean unsupported) {
    super(message, null, false, false);
    this.place = place;
    this.unsupported = unsupported;
  }

  /** Blames a {@link Span}, or the expression or statement that was read from one. */
  static Mistake at(Object place, String message) {
    return new Mistake(place, message, false);
  }

  static Mistake unsupported(Span place, String construct) {
    return new Mistake(place, construct, true);
  }

  /** Returns this mistake with {@code more} at the end of its message. */
  Mistake and(String more) {
    return new Mistake(place, text() + more, unsupported);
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
