package dev.soundcheck.verify.internal.claim.value.syntax;

/** A fault in one line of text. */
public final class SyntaxError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int offset;
  private final int length;
  private final String reason;

  SyntaxError(int offset, int length, String reason) {
    super(reason, null, false, false);
    this.offset = offset;
    this.length = length;
    this.reason = reason;
  }

  /** Returns where the fault starts in the line, from 0. */
  public int offset() {
    return offset;
  }

  public int length() {
    return length;
  }

  public String reason() {
    return reason;
  }
}
