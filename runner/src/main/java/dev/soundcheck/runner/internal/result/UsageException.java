package dev.soundcheck.runner.internal.result;

/** A request that cannot be met. The message says what is wrong and what to do. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Makes an exception whose message is shown to the user as it is. */
  public UsageException(String message) {
    super(message);
  }
}
