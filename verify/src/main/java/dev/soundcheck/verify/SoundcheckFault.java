package dev.soundcheck.verify;

/** A fault in soundcheck itself, such as engines that disagree. It is never a verdict. */
public final class SoundcheckFault extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Makes a fault that says what went wrong. */
  public SoundcheckFault(String message) {
    super(message);
  }
}
