package dev.soundcheck.server.internal.page;

/**
 * What one line gives under a witness.
 *
 * @param name of the register that the line defines, or empty
 * @param isFirst whether this is where things first go wrong
 */
record Row(int line, String name, String text, boolean isFirst) {
  static final String UNDEFINED = "undefined behaviour";

  Row(int line, String name, String text) {
    this(line, name, text, false);
  }

  boolean isPoisonOrUndefined() {
    return text.contains("poison") || text.contains(UNDEFINED);
  }

  Row asFirst() {
    return new Row(line, name, text, true);
  }
}
