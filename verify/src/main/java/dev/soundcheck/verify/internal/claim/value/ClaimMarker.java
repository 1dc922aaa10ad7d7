package dev.soundcheck.verify.internal.claim.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The {@code ; claim:} that starts a claim, or a slip of the pen for it.
 *
 * <p>A comment that starts with the keyword and a colon, in either case, is always a claim. With a
 * misspelt keyword, with other punctuation, or after a remark, it is a claim if a {@code %name}
 * follows, which tells it from prose.
 *
 * @param start the offset of the comment's opener
 * @param end the offset of the claim's text
 * @param namesValue whether that text starts with {@code %}
 */
record ClaimMarker(int start, int end, boolean namesValue) {
  private static final String KEYWORD = "claim";
  private static final Pattern CANDIDATE =
      Pattern.compile(
          "(?:;|/\\*)[;*\\h-]*+([A-Za-z]{4,6}+)(?:\\h*+[0-9]++)?"
              + "(?:\\h*+([:\uff1a;=.,-])|\\h++(?i:that)\\b)?(?=\\h*+(%)?)");

  /** Finds the markers in a comment, which is given without its semicolon. */
  static List<ClaimMarker> inComment(String comment) {
    String text = ";" + comment;
    List<ClaimMarker> markers = new ArrayList<>();
    for (ClaimMarker marker : inModule(text)) {
      boolean inQuotedName =
          text.chars().limit(marker.start).filter(c -> c == '"').count() % 2 == 1;
      if (marker.start == 0 || (marker.namesValue && !inQuotedName)) {
        markers.add(new ClaimMarker(marker.start - 1, marker.end - 1, marker.namesValue));
      }
    }
    return markers;
  }

  /** Finds the markers anywhere in {@code text}. */
  static List<ClaimMarker> inModule(String text) {
    List<ClaimMarker> markers = new ArrayList<>();
    Matcher candidate = CANDIDATE.matcher(text);
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean opens = c == '/' || (c == ';' && (i == 0 || text.charAt(i - 1) != ';'));
      if (opens && candidate.region(i, text.length()).lookingAt()) {
        String word = candidate.group(1).toLowerCase(Locale.ROOT);
        boolean namesValue = candidate.group(3) != null;
        if (namesValue
            ? isNearKeyword(word)
            : word.equals(KEYWORD) && ":".equals(candidate.group(2))) {
          markers.add(new ClaimMarker(i, candidate.end(), namesValue));
          i = candidate.end() - 1;
        }
      }
    }
    return markers;
  }

  /** Returns whether the Damerau-Levenshtein distance from the keyword is at most one. */
  private static boolean isNearKeyword(String word) {
    int same = 0;
    while (same < Math.min(word.length(), KEYWORD.length())
        && word.charAt(same) == KEYWORD.charAt(same)) {
      same++;
    }
    String typed = word.substring(same);
    String wanted = KEYWORD.substring(same);
    if (typed.isEmpty() || wanted.isEmpty()) {
      return typed.length() + wanted.length() <= 1;
    }
    return typed.substring(1).equals(wanted.substring(1))
        || typed.substring(1).equals(wanted)
        || typed.equals(wanted.substring(1))
        || (wanted.length() > 1
            && typed.equals(wanted.substring(1, 2) + wanted.charAt(0) + wanted.substring(2)));
  }
}
