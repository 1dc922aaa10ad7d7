package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import java.util.Locale;
import java.util.Map;

/**
 * What a function's {@code denormal-fp-math} says of subnormals in one format.
 *
 * @param output what a subnormal result may become
 * @param input what a subnormal operand must become
 */
public record DenormalMode(Kind output, Kind input) {
  /** The attribute for every format. */
  public static final String ATTRIBUTE = "denormal-fp-math";

  /** The attribute that overrides it for {@code float}. */
  public static final String FLOAT_ATTRIBUTE = "denormal-fp-math-f32";

  private static final DenormalMode DEFAULT = new DenormalMode(Kind.IEEE, Kind.IEEE);

  /** What becomes of a subnormal. */
  public enum Kind {
    /** It stays. */
    IEEE,
    /** A zero of the same sign. */
    PRESERVE_SIGN,
    /** Positive zero. */
    POSITIVE_ZERO,
    /**
     * One of the three, as the environment is set. A proof must try each; a run takes the first.
     */
    DYNAMIC;

    public boolean flushes() {
      return this == PRESERVE_SIGN || this == POSITIVE_ZERO;
    }

    public String keyword() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static Kind of(String keyword) {
      return keyword.isEmpty() ? IEEE : valueOf(keyword.toUpperCase(Locale.ROOT).replace('-', '_'));
    }
  }

  /** Returns the mode in which {@code function} computes with {@code format}. */
  public static DenormalMode of(IrFunction function, Type.Floating format) {
    Map<String, String> carried = function.declaration().attributes().carried();
    String general = carried.getOrDefault(ATTRIBUTE, "");
    return parse(
        format.equals(Type.Floating.FLOAT)
            ? carried.getOrDefault(FLOAT_ATTRIBUTE, general)
            : general);
  }

  /** Reads the attribute's value. */
  public static DenormalMode parse(String text) {
    if (text.isEmpty()) {
      return DEFAULT;
    }
    String[] parts = text.split(",", -1);
    Kind output = Kind.of(parts[0]);
    return new DenormalMode(
        output, parts.length < 2 || parts[1].isEmpty() ? output : Kind.of(parts[1]));
  }

  public boolean isDynamic() {
    return output == Kind.DYNAMIC || input == Kind.DYNAMIC;
  }

  /** Returns the attribute's value. */
  @Override
  public String toString() {
    return output.keyword() + "," + input.keyword();
  }
}
