package dev.soundcheck.text.internal;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Spells names as LLVM does, in quotes where they need them. */
public final class Names {
  private static final Pattern PLAIN = Pattern.compile("[-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+");

  private Names() {}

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

  /** A byte of a name that is not UTF-8 is held as an unpaired surrogate, U+DC00 plus the byte. */
  private static boolean isStrayByte(String name, int index) {
    return Character.isLowSurrogate(name.charAt(index))
        && (index == 0 || !Character.isHighSurrogate(name.charAt(index - 1)));
  }
}
