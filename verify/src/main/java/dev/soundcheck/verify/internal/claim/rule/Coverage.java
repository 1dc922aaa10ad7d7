package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Typing;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Where a rule is proved.
 *
 * @param widths the {@link Typing#widest()} of the typings, ascending
 * @param formats those of the free float types
 * @param everyWidth whether the proof also covers every typing beyond {@code widths}
 */
public record Coverage(List<Integer> widths, List<Type.Floating> formats, boolean everyWidth) {
  /** No typing. */
  public static final Coverage NONE = new Coverage(List.of(), List.of());

  /** Makes the coverage of a proof at these widths only. */
  public Coverage(List<Integer> widths, List<Type.Floating> formats) {
    this(widths, formats, false);
  }

  /** Returns the coverage of a proof at one typing. */
  static Coverage of(Typing typing) {
    return new Coverage(List.of(typing.widest()), typing.formats());
  }

  public boolean isEmpty() {
    return widths.isEmpty() && formats.isEmpty();
  }

  /** Returns whether any type was free to choose. */
  public boolean hasFreeTypes() {
    return !widths.contains(0) || !formats.isEmpty();
  }

  /** As {@link #toString}, but says {@code every width} of a proof that has no bound. */
  public String describe() {
    if (!everyWidth) {
      return toString();
    }
    return "every width" + (formats.isEmpty() ? "" : " with " + new Coverage(List.of(), formats));
  }

  /** Returns the like of {@code i1 to i8}, {@code half, float} or {@code i1 to i8 with half}. */
  @Override
  public String toString() {
    String floats = formats.stream().map(Type::toString).collect(Collectors.joining(", "));
    if (formats.isEmpty()) {
      return WidthsText.describe(widths);
    }
    return widths.isEmpty() || widths.contains(0)
        ? floats
        : WidthsText.describe(widths) + " with " + floats;
  }
}
