package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.result.IoErrors;
import java.io.IOException;
import java.io.OutputStream;

/**
 * A stream whose first failure passes through a {@link java.io.PrintWriter}, which would swallow an
 * {@link IOException}. A run whose results go nowhere thus stops, and does not report success.
 */
final class LoudOutput extends OutputStream {
  /** A write that failed. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Failure(IOException cause) {
      super(IoErrors.cause(cause), cause);
    }

    /**
     * Returns whether the reader of a pipe has left, as {@code head} does. That needs no message.
     */
    boolean isBrokenPipe() {
      return "Broken pipe".equals(getMessage());
    }
  }

  private final OutputStream out;
  private boolean failed;

  /** Wraps a stream that has no buffer. */
  LoudOutput(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int from, int count) {
    try {
      if (!failed) {
        out.write(bytes, from, count);
      }
    } catch (IOException e) {
      failed = true;
      throw new Failure(e);
    }
  }
}
