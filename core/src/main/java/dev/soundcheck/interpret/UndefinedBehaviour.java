package dev.soundcheck.interpret;

/** Unwinds the interpreter from the point at which it met undefined behaviour. */
final class UndefinedBehaviour extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String reason;

  UndefinedBehaviour(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  String reason() {
    return reason;
  }
}
