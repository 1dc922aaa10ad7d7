package dev.soundcheck.verify.internal.claim.value.syntax;

import dev.soundcheck.text.internal.Names;
import java.math.BigInteger;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A position in one line of text. It skips blanks before each token. */
public final class LineCursor {
  private static final Pattern NUMBER = Pattern.compile("-?[0-9]{1,20000}");
  private static final Pattern TYPE = Pattern.compile("i[1-9][0-9]{0,4}\\b");
  private static final Pattern NAME = Pattern.compile("%(?:[-a-zA-Z$._0-9]+|\"[^\"]*\")");
  private static final Pattern TOKEN = Pattern.compile("[-%@\\w.$]+|.");

  private final String text;
  private int position;
  private int tokenStart;

  public LineCursor(String text) {
    this.text = text;
  }

  /** Returns the offset of the next token. */
  public int position() {
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
    return position;
  }

  public boolean atEnd() {
    return position() == text.length();
  }

  /** Returns whether {@code token} is next. One that ends in a letter must end a word. */
  public boolean sees(String token) {
    int end = position() + token.length();
    return text.startsWith(token, position)
        && !(end < text.length() && isInWord(text.charAt(end - 1)) && isInWord(text.charAt(end)));
  }

  /** Skips {@code token} if it is next. */
  public boolean accept(String token) {
    boolean found = sees(token);
    if (found) {
      tokenStart = position;
      position += token.length();
    }
    return found;
  }

  /** Skips and returns the first of {@code choices} whose text is next. */
  public <T> Optional<T> accept(T[] choices, Function<T, String> spelling) {
    for (T choice : choices) {
      if (accept(spelling.apply(choice))) {
        return Optional.of(choice);
      }
    }
    return Optional.empty();
  }

  /** Skips and returns the text that matches, if the next does. */
  public Optional<String> accept(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(position(), text.length());
    if (!matcher.lookingAt()) {
      return Optional.empty();
    }
    tokenStart = position;
    position = matcher.end();
    return Optional.of(matcher.group());
  }

  public void expect(String token) {
    if (!accept(token)) {
      throw expected("'" + token + "'");
    }
  }

  public void expectEnd() {
    if (!atEnd()) {
      throw expected("the end of the line");
    }
  }

  public Optional<BigInteger> acceptNumber() {
    return accept(NUMBER).map(BigInteger::new);
  }

  public BigInteger number() {
    return acceptNumber().orElseThrow(() -> expected("a number"));
  }

  /** Reads a type such as {@code i32} and returns its width, or 0 if none is next. */
  public int acceptType() {
    return accept(TYPE).map(type -> Integer.parseInt(type.substring(1))).orElse(0);
  }

  /** Reads a local name, and returns it without {@code %} and quotes. */
  public String name() {
    String spelling = accept(NAME).orElseThrow(() -> expected("a name such as %x"));
    return unquoted(spelling.substring(1));
  }

  /** Returns the name that LLVM spells so, with or without quotes. */
  public static String unquoted(String spelling) {
    if (!spelling.startsWith("\"") || spelling.length() < 2) {
      return spelling;
    }
    return Names.unescaped(spelling.substring(1, spelling.length() - 1));
  }

  /** Returns an error at the next token. */
  public SyntaxError expected(String what) {
    return accept(TOKEN)
        .map(token -> error("expected " + what + ", not '" + token + "'"))
        .orElseGet(() -> new SyntaxError(position, 1, "expected " + what));
  }

  /** Returns an error at the token that was read last. */
  public SyntaxError error(String reason) {
    return errorFrom(tokenStart, reason);
  }

  /** Returns an error at all that was read since {@code start}. */
  public SyntaxError errorFrom(int start, String reason) {
    return new SyntaxError(
        start, Math.max(1, text.substring(start, position).stripTrailing().length()), reason);
  }

  private static boolean isInWord(char c) {
    return Character.isLetterOrDigit(c) || c == '_';
  }
}
