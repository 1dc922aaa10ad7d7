package dev.soundcheck.text.internal;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Spells and reads names as LLVM does, in quotes where they need them. */
public final class Names {
  private static final Pattern PLAIN = Pattern.compile("[-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+");

  private Names() {}

  /** Returns whether a name is only a value's or a block's number, which passes do not keep. */
  public static boolean isNumber(String name) {
    return name.chars().allMatch(c -> c >= '0' && c <= '9');
  }

  /** Returns {@code %name}. */
  public static String local(String name) {
    return "%" + quoted(name);
  }

  /** Returns {@code @name}. */
  public static String global(String name) {
    return "@" + quoted(name);
  }

  /** Returns the name without a sigil, as a label is written. */
  public static String quoted(String name) {
    if (PLAIN.matcher(name).matches()) {
      return name;
    }
    StringBuilder text = new StringBuilder("\"");
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (c < ' ' || c == '"' || c == '\\' || c == 0x7f || isStrayByte(name, i)) {
        text.append('\\').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
      } else {
        text.append(c);
      }
    }
    return text.append('"').toString();
  }

  /**
   * Returns the name that is written between quotes as {@code escaped}. An escape stands for a
   * byte.
   */
  public static String unescaped(String escaped) {
    if (escaped.indexOf('\\') < 0) {
      return escaped;
    }
    ByteBuffer bytes = unescapedBytes(escaped);
    CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    CharBuffer name = CharBuffer.allocate(bytes.remaining());
    while (decoder.decode(bytes, name, true).isError()) {
      name.put((char) (0xdc00 + (bytes.get() & 0xff)));
    }
    return name.flip().toString();
  }

  /** Returns the bytes that are written between quotes as {@code escaped}. */
  public static ByteBuffer unescapedBytes(String escaped) {
    byte[] raw = escaped.getBytes(StandardCharsets.UTF_8);
    ByteBuffer bytes = ByteBuffer.allocate(raw.length);
    for (int i = 0; i < raw.length; i++) {
      if (raw[i] == '\\'
          && i + 2 < raw.length
          && HexFormat.isHexDigit(raw[i + 1])
          && HexFormat.isHexDigit(raw[i + 2])) {
        bytes.put(
            (byte) (HexFormat.fromHexDigit(raw[++i]) * 16 + HexFormat.fromHexDigit(raw[++i])));
      } else {
        bytes.put(raw[i]);
        i += raw[i] == '\\' && i + 1 < raw.length && raw[i + 1] == '\\' ? 1 : 0;
      }
    }
    return bytes.flip();
  }

  /** A byte of a name that is not UTF-8 is held as an unpaired surrogate, U+DC00 plus the byte. */
  private static boolean isStrayByte(String name, int index) {
    return Character.isLowSurrogate(name.charAt(index))
        && (index == 0 || !Character.isHighSurrogate(name.charAt(index - 1)));
  }
}
