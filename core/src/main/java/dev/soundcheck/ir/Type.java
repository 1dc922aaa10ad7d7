package dev.soundcheck.ir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The type of a value. Integers, floats, pointers and fixed vectors of them are modelled, and so
 * are structs and arrays of those, unless they are too large to be values.
 */
public sealed interface Type {
  /** The type of conditions. */
  Int I1 = new Int(1);

  /** The type of instructions and functions without a result. */
  Type VOID = new None();

  /** {@code ptr}. */
  Type POINTER = new Pointer();

  /** Returns whether soundcheck knows the values of this type, so that it has {@link Constant}s. */
  boolean isModelled();

  /** Returns the width in bits of each lane of a modelled type, depth first. */
  List<Integer> laneWidths();

  /**
   * Returns the width of an integer, or of each element of a vector of integers.
   *
   * @throws IllegalStateException for any other type
   */
  int width();

  /** Returns whether a value of this type may be a pointer, or have one among its parts. */
  boolean mayHoldPointer();

  /** Returns whether {@code type} is an integer or a vector of them, and so has a width. */
  static boolean isIntOrIntVector(Type type) {
    return type instanceof Int || type instanceof Vector;
  }

  /** Returns whether {@code type} is a fixed vector, of any element. */
  static boolean isVector(Type type) {
    return type instanceof Vector || type instanceof VectorOf;
  }

  /** Returns the integer, float or pointer type of each lane of a modelled type, depth first. */
  static List<Type> laneTypes(Type type) {
    if (type instanceof Array array) {
      return array.isModelled() ? repeated(array.length(), laneTypes(array.element())) : List.of();
    }
    return type instanceof Struct struct
        ? struct.fields().stream().flatMap(field -> laneTypes(field).stream()).toList()
        : Collections.nCopies(type.laneWidths().size(), scalarOf(type));
  }

  /** Returns a vector's element type, and any other type itself. */
  static Type scalarOf(Type type) {
    if (type instanceof Vector vector) {
      return new Int(vector.width());
    }
    return type instanceof VectorOf vector ? vector.element() : type;
  }

  /** Returns {@code shape} with integers of {@code width} bits: an integer, or as many lanes. */
  static Type like(Type shape, int width) {
    return like(shape, new Int(width));
  }

  /** Returns {@code scalar}, or a vector of it if {@code shape} is a vector, with as many lanes. */
  static Type like(Type shape, Type scalar) {
    if (shape instanceof Vector vector) {
      return vector(vector.lanes(), scalar);
    }
    return shape instanceof VectorOf vector ? vector(vector.lanes(), scalar) : scalar;
  }

  /**
   * Returns a fixed vector of integers, floats or pointers.
   *
   * @throws IllegalArgumentException for another element, or no lane
   */
  static Type vector(int lanes, Type element) {
    return element instanceof Int integer
        ? new Vector(lanes, integer.width())
        : new VectorOf(lanes, element);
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
    public boolean mayHoldPointer() {
      return false;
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
    public boolean mayHoldPointer() {
      return false;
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

  /**
   * An IEEE 754 binary format. LLVM's formats are the constants here. A lane holds the sign, the
   * exponent and the fraction, which for {@code x86_fp80} leaves out the explicit integer bit.
   *
   * @param exponentBits the width of the exponent
   * @param precision the bits of the significand, counting the leading one
   */
  record Floating(int exponentBits, int precision) implements Type {
    /** {@code half}. */
    public static final Floating HALF = new Floating(5, 11);

    /** {@code bfloat}. */
    public static final Floating BFLOAT = new Floating(8, 8);

    /** {@code float}. */
    public static final Floating FLOAT = new Floating(8, 24);

    /** {@code double}. */
    public static final Floating DOUBLE = new Floating(11, 53);

    /** {@code x86_fp80}. */
    public static final Floating X86_FP80 = new Floating(15, 64);

    /** {@code fp128}. */
    public static final Floating FP128 = new Floating(15, 113);

    /** LLVM's formats, from the least precise to the most. */
    public static final List<Floating> ALL = List.of(BFLOAT, HALF, FLOAT, DOUBLE, X86_FP80, FP128);

    private static final List<String> NAMES =
        List.of("bfloat", "half", "float", "double", "x86_fp80", "fp128");

    /**
     * Checks the numbers.
     *
     * @throws IllegalArgumentException unless the exponent has 2 to 15 bits, and the precision is 3
     *     to 113
     */
    public Floating {
      if (exponentBits < 2 || exponentBits > 15 || precision < 3 || precision > 113) {
        throw new IllegalArgumentException(
            "no format has " + exponentBits + " exponent bits and a precision of " + precision);
      }
    }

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
      return List.of(exponentBits + precision);
    }

    @Override
    public boolean mayHoldPointer() {
      return false;
    }

    @Override
    public String toString() {
      return ALL.contains(this)
          ? NAMES.get(ALL.indexOf(this))
          : "e" + exponentBits + "p" + precision;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Floating that
          && exponentBits == that.exponentBits
          && precision == that.precision;
    }

    @Override
    public int hashCode() {
      return 128 * exponentBits + precision;
    }
  }

  /** A pointer into the default address space. */
  record Pointer() implements Type {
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
      return List.of(88);
    }

    @Override
    public boolean mayHoldPointer() {
      return true;
    }

    @Override
    public String toString() {
      return "ptr";
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Pointer;
    }

    @Override
    public int hashCode() {
      return -1;
    }
  }

  /** A fixed vector of floats or of pointers. A vector of integers is a {@link Vector}. */
  record VectorOf(int lanes, Type element) implements Type {
    /**
     * Checks the parts.
     *
     * @throws IllegalArgumentException for another element, or no lane
     */
    public VectorOf {
      requirePositive(lanes, "lane count");
      if (!(element instanceof Floating || element instanceof Pointer)) {
        throw new IllegalArgumentException(element + " is neither a float nor a pointer");
      }
    }

    @Override
    public int width() {
      throw noWidth(this);
    }

    @Override
    public boolean isModelled() {
      return element.isModelled();
    }

    @Override
    public List<Integer> laneWidths() {
      return isModelled() ? Collections.nCopies(lanes, element.laneWidths().get(0)) : List.of();
    }

    @Override
    public boolean mayHoldPointer() {
      return element.mayHoldPointer();
    }

    @Override
    public String toString() {
      return "<" + lanes + " x " + element + ">";
    }
  }

  /** An array, whose length is an unsigned number. It is modelled up to 1,024 lanes. */
  record Array(long length, Type element) implements Type {
    private static final int MOST_LANES = 1024;

    /**
     * Checks the element.
     *
     * @throws IllegalArgumentException if it is void
     */
    public Array {
      if (element instanceof None) {
        throw new IllegalArgumentException("an element of an array cannot be void");
      }
    }

    @Override
    public int width() {
      throw noWidth(this);
    }

    @Override
    public boolean isModelled() {
      return length >= 0
          && length <= MOST_LANES
          && element.isModelled()
          && weight(this) <= MOST_LANES;
    }

    @Override
    public List<Integer> laneWidths() {
      return isModelled() ? repeated(length, element.laneWidths()) : List.of();
    }

    @Override
    public boolean mayHoldPointer() {
      return element.mayHoldPointer();
    }

    @Override
    public String toString() {
      return "[" + Long.toUnsignedString(length) + " x " + element + "]";
    }
  }

  /**
   * A struct, whether or not the module names it. It is modelled if all its fields are, up to 4,096
   * lanes.
   *
   * @param fields in order
   * @param packed whether it has no padding in memory
   */
  record Struct(List<Type> fields, boolean packed) implements Type {
    private static final int MOST_LANES = 4096;

    /** Makes a struct that is not packed. */
    public Struct(List<Type> fields) {
      this(fields, false);
    }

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
    public int width() {
      throw noWidth(this);
    }

    @Override
    public boolean isModelled() {
      return fields.stream().allMatch(Type::isModelled) && weight(this) <= MOST_LANES;
    }

    @Override
    public boolean mayHoldPointer() {
      return fields.stream().anyMatch(Type::mayHoldPointer);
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
      return Syntax.bracketed(this, fields.stream().map(Type::toString).toList());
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
    public boolean mayHoldPointer() {
      return false;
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

  /** Any other type, such as {@code ppc_fp128} or {@code <vscale x 4 x i8>}, kept as its text. */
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
    public boolean mayHoldPointer() {
      return true;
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

  /** Counts the lanes of a type whose members are modelled. An empty member counts as one. */
  private static long weight(Type type) {
    if (type instanceof Array array) {
      return Math.max(1, array.length() * weight(array.element()));
    }
    if (type instanceof Struct struct) {
      long sum = 0;
      for (Type field : struct.fields()) {
        sum += weight(field);
      }
      return Math.max(1, sum);
    }
    return type.laneWidths().size();
  }

  private static <T> List<T> repeated(long count, List<T> part) {
    return part.size() == 1
        ? Collections.nCopies((int) count, part.get(0))
        : Collections.nCopies((int) count, part).stream().flatMap(List::stream).toList();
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
