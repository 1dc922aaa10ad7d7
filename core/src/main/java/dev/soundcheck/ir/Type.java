package dev.soundcheck.ir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The type of a value. Integers, fixed vectors of them and structs of those are modelled. */
public sealed interface Type {
  /** The type of conditions. */
  Int I1 = new Int(1);

  /** The type of instructions and functions without a result. */
  Type VOID = new None();

  /** Returns whether soundcheck knows the values of this type. */
  boolean isModelled();

  /** Returns the widths of the integers in a value of this type, depth first. */
  List<Integer> laneWidths();

  /**
   * Returns the width of an integer, or of each element of a vector.
   *
   * @throws IllegalStateException for any other type
   */
  int width();

  /** Returns {@code shape} with integers of {@code width} bits: an integer, or as many lanes. */
  static Type like(Type shape, int width) {
    return shape instanceof Vector vector ? new Vector(vector.lanes(), width) : new Int(width);
  }

  /** An integer of any positive width. */
  record Int(int width) implements Type {
    /**
     * Checks the width.
     *
     * @throws IllegalArgumentException if it is not positive
     */
    public Int {
      requirePositive(width, "width");
    }

    @Override
    public boolean isModelled() {
      return true;
    }

    @Override
    public List<Integer> laneWidths() {
      return List.of(width);
    }

    @Override
    public String toString() {
      return "i" + width;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Int that && width == that.width;
    }

    @Override
    public int hashCode() {
      return width;
    }
  }

  /** A fixed vector of integers. */
  record Vector(int lanes, int width) implements Type {
    /**
     * Checks the numbers.
     *
     * @throws IllegalArgumentException if either is not positive
     */
    public Vector {
      requirePositive(lanes, "lane count");
      requirePositive(width, "width");
    }

    @Override
    public boolean isModelled() {
      return true;
    }

    @Override
    public List<Integer> laneWidths() {
      return Collections.nCopies(lanes, width);
    }

    @Override
    public String toString() {
      return "<" + lanes + " x i" + width + ">";
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Vector that && lanes == that.lanes && width == that.width;
    }

    @Override
    public int hashCode() {
      return 31 * lanes + width;
    }
  }

  /** A literal, unpacked struct. It is modelled if all its fields are. */
  record Struct(List<Type> fields) implements Type {
    /**
     * Copies the list.
     *
     * @throws IllegalArgumentException if a field is void
     */
    public Struct {
      fields = List.copyOf(fields);
      if (fields.contains(VOID)) {
        throw new IllegalArgumentException("a field of a struct cannot be void");
      }
    }

    @Override
    public boolean isModelled() {
      return fields.stream().allMatch(Type::isModelled);
    }

    @Override
    public int width() {
      throw noWidth(this);
    }

    @Override
    public List<Integer> laneWidths() {
      List<Integer> widths = new ArrayList<>();
      for (Type field : fields) {
        widths.addAll(field.laneWidths());
      }
      return widths;
    }

    /**
     * Returns the position of the first lane of the field that nested {@code indices} name.
     *
     * @throws IllegalArgumentException if there is no such field
     */
    public int laneOffset(List<Integer> indices) {
      int offset = 0;
      Type type = this;
      for (int index : indices) {
        List<Type> siblings = type instanceof Struct struct ? struct.fields() : List.of();
        if (index < 0 || index >= siblings.size()) {
          throw new IllegalArgumentException(this + " has no field " + indices);
        }
        for (Type earlier : siblings.subList(0, index)) {
          offset += earlier.laneWidths().size();
        }
        type = siblings.get(index);
      }
      return offset;
    }

    @Override
    public String toString() {
      return fields.isEmpty()
          ? "{}"
          : fields.stream().map(Type::toString).collect(Collectors.joining(", ", "{ ", " }"));
    }
  }

  /** {@code void}. */
  record None() implements Type {
    @Override
    public int width() {
      throw noWidth(this);
    }

    @Override
    public boolean isModelled() {
      return true;
    }

    @Override
    public List<Integer> laneWidths() {
      return List.of();
    }

    @Override
    public String toString() {
      return "void";
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof None;
    }

    @Override
    public int hashCode() {
      return 0;
    }
  }

  /** Any other type, such as {@code ptr} or {@code <4 x float>}, kept as its text. */
  record Opaque(String text) implements Type {
    @Override
    public int width() {
      throw noWidth(this);
    }

    @Override
    public boolean isModelled() {
      return false;
    }

    @Override
    public List<Integer> laneWidths() {
      return List.of();
    }

    @Override
    public String toString() {
      return text;
    }
  }

  private static IllegalStateException noWidth(Type type) {
    return new IllegalStateException(type + " is neither an integer nor a vector of integers");
  }

  private static void requirePositive(int value, String what) {
    if (value < 1) {
      throw new IllegalArgumentException("the " + what + " must be positive, not " + value);
    }
  }
}
