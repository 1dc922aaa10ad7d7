package dev.soundcheck.runner.internal.report;

/** Makes any text safe as the content of an element, or of a quoted attribute, in HTML and XML. */
final class Markup {
  private Markup() {}

  static String escape(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int letter : text.codePoints().toArray()) {
      switch (letter) {
        case '&' -> safe.append("&amp;");
        case '<' -> safe.append("&lt;");
        case '>' -> safe.append("&gt;");
        case '"' -> safe.append("&quot;");
        case '\'' -> safe.append("&#39;");
        default -> safe.appendCodePoint(isAllowed(letter) ? letter : 0xfffd);
      }
    }
    return safe.toString();
  }

  /** XML 1.0 cannot hold any other character, even as a reference. */
  private static boolean isAllowed(int letter) {
    return letter == '\n'
        || letter == '\t'
        || (letter >= 0x20 && letter < 0xd800)
        || (letter >= 0xe000 && letter < 0xfffe)
        || letter > 0xffff;
  }
}
