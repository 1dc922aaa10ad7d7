package dev.soundcheck.ir;

import dev.soundcheck.softfloat.internal.FloatLiterals;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A value of a modelled type: a literal in a function, or what the interpreter computed.
 *
 * @param type one that {@link Type#isModelled}
 * @param lanes one for each of the type's {@link Type#laneWidths()}
 */
public record Constant(Type type, List<Lane> lanes) implements Operand {
  /** The value of an instruction without a result. */
  public static final Constant VOID = new Constant(Type.VOID, List.of());

  /**
   * Copies the list.
   *
   * @throws IllegalArgumentException if the type is not modelled, or the lanes do not fit it
   */
  public Constant {
    if (!type.isModelled()) {
      throw new IllegalArgumentException(
          "a constant of the type " + type + " must be an Operand.Opaque");
    }
    lanes = List.copyOf(lanes);
    List<Integer> widths = type.laneWidths();
    if (lanes.size() != widths.size()) {
      throw new IllegalArgumentException(type + " does not have " + lanes.size() + " lanes");
    }
    for (int i = 0; i < widths.size(); i++) {
      if (lanes.get(i) instanceof Lane.Bits bits) {
        requireFit(bits, widths.get(i));
      } else if (lanes.get(i) instanceof Lane.Undef undef) {
        for (Lane.Bits member : undef.among()) {
          requireFit(member, widths.get(i));
        }
      }
    }
  }

  private static void requireFit(Lane.Bits bits, int width) {
    if (bits.unsigned().bitLength() > width) {
      throw new IllegalArgumentException(bits.unsigned() + " does not fit i" + width);
    }
  }

  /** Returns the constant whose every lane has the bits of {@code value}, wrapped to its width. */
  public static Constant of(Type type, BigInteger value) {
    List<Lane> lanes = new ArrayList<>();
    for (int width : type.laneWidths()) {
      lanes.add(Lane.of(width, value));
    }
    return new Constant(type, lanes);
  }

  /** Returns the constant whose every lane has the bits of {@code value}, wrapped to its width. */
  public static Constant of(Type type, long value) {
    return of(type, BigInteger.valueOf(value));
  }

  /** Returns {@code poison}. */
  public static Constant poison(Type type) {
    return new Constant(type, Collections.nCopies(type.laneWidths().size(), Lane.POISON));
  }

  /** Returns {@code undef}. */
  public static Constant undef(Type type) {
    return new Constant(type, Collections.nCopies(type.laneWidths().size(), Lane.UNDEF));
  }

  /** Returns whether some lane is poison. */
  public boolean hasPoison() {
    return lanes.contains(Lane.POISON);
  }

  /** Returns whether some lane is wholly or partly undef. */
  public boolean hasUndef() {
    for (Lane lane : lanes) {
      if (lane instanceof Lane.Undef) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns the constant as LLVM writes it after its type. A pointer other than {@code null} arises
   * only at run time, and is written with its block and address, as {@code ptr(1, 0x1000)}.
   */
  @Override
  public String toString() {
    if (lanes.isEmpty()) {
      return type.equals(Type.VOID) ? "void" : "zeroinitializer";
    }
    Lane first = lanes.get(0);
    boolean undefined = first.equals(Lane.POISON) || first.equals(Lane.UNDEF);
    if ((type instanceof Type.Floating || type instanceof Type.Pointer) && !undefined) {
      return first instanceof Lane.Undef undef
          ? undef.among().stream()
              .map(bits -> spell(bits))
              .collect(Collectors.joining("|", "undef(", ")"))
          : spell((Lane.Bits) first);
    }
    if (type instanceof Type.Int || (undefined && lanes.stream().allMatch(first::equals))) {
      return first.text(type.laneWidths().get(0));
    }
    List<String> texts = new ArrayList<>();
    int offset = 0;
    for (Type part : TypeRules.members(type)) {
      int end = offset + part.laneWidths().size();
      texts.add(part + " " + new Constant(part, lanes.subList(offset, end)));
      offset = end;
    }
    return Syntax.bracketed(type, texts);
  }

  private String spell(Lane.Bits bits) {
    if (!(type instanceof Type.Floating format)) {
      int block = bits.unsigned().shiftRight(Long.SIZE).intValue() & 0xffff;
      return bits.unsigned().signum() == 0
          ? "null"
          : "ptr(" + block + ", 0x" + Long.toHexString(bits.unsigned().longValue()) + ")";
    }
    return FloatLiterals.spell(
        new SoftFloat.Encoding(format.exponentBits(), format.precision()).of(bits.unsigned()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Constant that && type.equals(that.type) && lanes.equals(that.lanes);
  }

  @Override
  public int hashCode() {
    return 31 * type.hashCode() + lanes.hashCode();
  }
}
