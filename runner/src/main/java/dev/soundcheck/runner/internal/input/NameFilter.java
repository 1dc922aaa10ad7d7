package dev.soundcheck.runner.internal.input;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Picks rules or functions by a glob, in which {@code *} is any text and {@code ?} one letter. */
public final class NameFilter {
  /** Picks everything. */
  public static final NameFilter ALL = new NameFilter(List.of());

  private final List<String> globs;
  private final List<Pattern> patterns = new ArrayList<>();

  /** Makes a filter that picks what any of {@code globs} matches, or all if there is none. */
  public NameFilter(List<String> globs) {
    this.globs = List.copyOf(globs);
    for (String glob : globs) {
      StringBuilder regex = new StringBuilder();
      for (int letter : glob.substring(glob.startsWith("@") ? 1 : 0).codePoints().toArray()) {
        regex.append(
            letter == '*' ? ".*" : letter == '?' ? "." : Pattern.quote(Character.toString(letter)));
      }
      patterns.add(Pattern.compile(regex.toString(), Pattern.DOTALL));
    }
  }

  /** Returns a filter that picks one name, whatever letters it has. */
  public static NameFilter exactly(String name) {
    NameFilter filter = new NameFilter(List.of(name));
    filter.patterns.set(0, Pattern.compile(Pattern.quote(name)));
    return filter;
  }

  /** Returns whether the filter picks everything because it has no glob. */
  public boolean isEmpty() {
    return globs.isEmpty();
  }

  /** Returns whether {@code name}, which has no {@code @}, is picked. */
  public boolean matches(String name) {
    for (Pattern pattern : patterns) {
      if (pattern.matcher(name).matches()) {
        return true;
      }
    }
    return patterns.isEmpty();
  }

  @Override
  public String toString() {
    return String.join(" or ", globs);
  }
}
