package dev.soundcheck.text.internal;

import java.nio.ByteBuffer;

/** Tells LLVM's binary format from text. */
public final class Bitcode {
  /** How many bytes of a file decide. */
  public static final int MAGIC_BYTES = 4;

  private static final int PLAIN = 0x4243c0de;
  private static final int WRAPPED = 0xdec0170b;

  private Bitcode() {}

  /** Returns whether a file that starts with {@code bytes} is bitcode. */
  public static boolean startsIn(byte[] bytes) {
    int magic = bytes.length < MAGIC_BYTES ? 0 : ByteBuffer.wrap(bytes).getInt();
    return magic == PLAIN || magic == WRAPPED;
  }
}
