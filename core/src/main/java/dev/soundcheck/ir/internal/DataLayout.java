package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * How a target lays out values in memory, from LLVM's {@code target datalayout}. Sizes and
 * alignments are in bytes unless a name says bits. An alignment is the ABI's, not the preferred.
 *
 * <p>A method that takes a type throws {@link IllegalArgumentException} if the type has no known
 * size, and {@link ArithmeticException} if the size does not fit a {@code long}.
 */
public final class DataLayout {
  /** A scalar or a whole vector inside a value, and its distance from the start of the value. */
  public record Leaf(long offset, Type type) {}

  private record Alignment(int abi, int preferred) {}

  private record PointerSpec(int bits, Alignment alignment, int indexBits) {}

  /** LLVM aligns a variable of more than this size to it, unless an alignment is stated. */
  private static final int LARGE_GLOBAL = 16;

  private static final Set<String> WEAK_LINKAGES =
      Set.of("weak", "weak_odr", "linkonce", "linkonce_odr", "common", "available_externally");

  private static final String DEFAULTS =
      "e-p:64:64-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128";

  private final Map<Integer, PointerSpec> pointers = new HashMap<>();
  private final NavigableMap<Long, Alignment> integers = new TreeMap<>();
  private final Map<Long, Alignment> floats = new HashMap<>();
  private final Map<Long, Alignment> vectors = new HashMap<>();
  private Alignment aggregates = new Alignment(1, 8);
  private int functionPointerAlignment = 1;
  private boolean functionPointersFollowFunctions;
  private boolean bigEndian;

  private DataLayout(String text) {
    for (String spec : (text.isEmpty() ? DEFAULTS : DEFAULTS + "-" + text).split("-", -1)) {
      if (!read(spec)) {
        throw new IllegalArgumentException("'" + spec + "' is not valid in a data layout");
      }
    }
  }

  /**
   * Reads a layout. What it leaves out has the LangRef's default.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  public static DataLayout parse(String text) {
    return new DataLayout(text);
  }

  /** Returns the layout that a function's module states, or else its target's, if that is known. */
  public static Optional<DataLayout> of(IrFunction function) {
    return function.dataLayout().isEmpty()
        ? new Triple(function.triple()).defaultLayout()
        : Optional.of(parse(function.dataLayout()));
  }

  /** Returns whether the most significant byte has the lowest address. */
  public boolean isBigEndian() {
    return bigEndian;
  }

  /** Returns whether each modelled type is laid out as in {@code other}. */
  public boolean agreesWith(DataLayout other) {
    return bigEndian == other.bigEndian
        && pointer(0).equals(other.pointer(0))
        && integers.equals(other.integers)
        && floats.equals(other.floats)
        && vectors.equals(other.vectors)
        && aggregates.equals(other.aggregates);
  }

  /** Returns the width of a pointer. */
  public int pointerBits(int addressSpace) {
    return pointer(addressSpace).bits();
  }

  /** Returns the width in which {@code getelementptr} computes offsets. */
  public int indexBits(int addressSpace) {
    return pointer(addressSpace).indexBits();
  }

  /** Returns the bits of a value. Those of an aggregate include its padding. */
  public long sizeInBits(Type type) {
    if (type instanceof Type.Int integer) {
      return integer.width();
    } else if (type instanceof Type.Vector vector) {
      return (long) vector.lanes() * vector.width();
    } else if (type instanceof Type.VectorOf vector) {
      return vector.lanes() * sizeInBits(vector.element());
    } else if (type instanceof Type.Floating format) {
      // Only x86_fp80 stores its leading bit.
      return format.equals(Type.Floating.X86_FP80)
          ? 80
          : format.exponentBits() + format.precision();
    } else if (type instanceof Type.Pointer) {
      return pointerBits(0);
    } else if (type instanceof Type.Array array) {
      long length = array.length() < 0 ? Long.MAX_VALUE : array.length();
      return Math.multiplyExact(length, Math.multiplyExact(8, allocSize(array.element())));
    } else if (type instanceof Type.Struct struct) {
      return Math.multiplyExact(8, fieldOffset(struct, struct.fields().size()));
    }
    throw new IllegalArgumentException(type + " has no known size");
  }

  /** Returns the bytes that a store writes. */
  public long storeSize(Type type) {
    return alignUp(sizeInBits(type), 8) / 8;
  }

  /** Returns the distance between two elements of an array of {@code type}. */
  public long allocSize(Type type) {
    return alignUp(storeSize(type), alignment(type));
  }

  /** Returns the alignment of a load or store that states none. */
  public long alignment(Type type) {
    return alignment(type, false);
  }

  /** Returns the alignment of an {@code alloca} that states none. */
  public long preferredAlignment(Type type) {
    return alignment(type, true);
  }

  /**
   * Returns the alignment that LLVM may assume of a global's address, whether or not it states one.
   */
  public long preferredAlignment(Global global) {
    if (global.function().isPresent()) {
      return Math.max(
          functionPointerAlignment, functionPointersFollowFunctions ? global.alignment() : 1);
    }
    if (global.alignment() > 0) {
      return global.alignment();
    }
    // The definition that the linker keeps may come from a compiler with other preferences.
    if (!isStrongDefinition(global)) {
      return alignment(global.type());
    }
    return Math.max(
        preferredAlignment(global.type()),
        storeSize(global.type()) > LARGE_GLOBAL ? LARGE_GLOBAL : 1);
  }

  /** Returns whether the linker is sure to keep this definition of a variable, and no other. */
  public static boolean isStrongDefinition(Global global) {
    return global.initializer().isPresent() && !WEAK_LINKAGES.contains(global.linkage());
  }

  /** As {@link #preferredAlignment(Global)}, but a function too is as aligned as it states. */
  public long assumedAlignment(Global global) {
    return global.alignment() > 0 ? global.alignment() : preferredAlignment(global);
  }

  private long alignment(Type type, boolean preferred) {
    if (type instanceof Type.Array array) {
      return alignment(array.element(), preferred);
    }
    if (type instanceof Type.Struct struct) {
      int least = preferred ? aggregates.preferred() : struct.packed() ? 1 : aggregates.abi();
      return struct.packed() ? least : Math.max(least, largestAlignment(struct.fields()));
    }
    long bits = sizeInBits(type);
    Alignment stated =
        type instanceof Type.Pointer
            ? pointer(0).alignment()
            : type instanceof Type.Int
                ? Objects.requireNonNullElse(integers.ceilingEntry(bits), integers.lastEntry())
                    .getValue()
                : (type instanceof Type.Floating ? floats : vectors).get(bits);
    // Without a specification, a float or a vector is aligned to a power of two that holds it.
    return stated == null
        ? Long.highestOneBit(2 * storeSize(type) - 1)
        : preferred ? stated.preferred() : stated.abi();
  }

  /**
   * Returns the scalars and vectors of a type, in the order of its lanes. Padding lies between
   * them.
   */
  public List<Leaf> leaves(Type type) {
    List<Leaf> leaves = new ArrayList<>();
    addLeaves(type, 0, leaves);
    return leaves;
  }

  private void addLeaves(Type type, long start, List<Leaf> leaves) {
    if (!Aggregates.isAggregate(type)) {
      leaves.add(new Leaf(start, type));
      return;
    }
    boolean padded = type instanceof Type.Struct struct && !struct.packed();
    long offset = 0;
    for (Type member : Aggregates.members(type)) {
      offset = padded ? alignUp(offset, alignment(member)) : offset;
      addLeaves(member, start + offset, leaves);
      offset += allocSize(member);
    }
  }

  /** Returns where a field starts, or for the index past the last field, the struct's size. */
  public long fieldOffset(Type.Struct struct, int index) {
    List<Type> fields = struct.fields();
    long offset = 0;
    for (Type field : fields.subList(0, index)) {
      offset =
          Math.addExact(
              struct.packed() ? offset : alignUp(offset, alignment(field)), allocSize(field));
    }
    return struct.packed()
        ? offset
        : alignUp(
            offset,
            index < fields.size() ? alignment(fields.get(index)) : largestAlignment(fields));
  }

  private long largestAlignment(List<Type> fields) {
    return fields.stream().mapToLong(this::alignment).max().orElse(1);
  }

  private static long alignUp(long size, long alignment) {
    return Math.addExact(size, alignment - 1) & -alignment;
  }

  private PointerSpec pointer(int addressSpace) {
    return Objects.requireNonNull(pointers.getOrDefault(addressSpace, pointers.get(0)));
  }

  /** Takes in one specification, and returns whether it is well-formed. */
  private boolean read(String spec) {
    String[] parts = spec.split(":", -1);
    switch (spec.isEmpty() ? ' ' : spec.charAt(0)) {
      case 'e', 'E' -> {
        bigEndian = spec.equals("E");
        return spec.length() == 1;
      }
      case 'i', 'f', 'v' -> {
        int bits = number(parts[0].substring(1));
        if (bits < 1 || parts.length < 2 || parts.length > 3 || !isAlignment(parts[1])) {
          return false;
        }
        (spec.charAt(0) == 'i' ? integers : spec.charAt(0) == 'f' ? floats : vectors)
            .put((long) bits, alignmentAt(parts, 1));
        return true;
      }
      case 'a' -> {
        if (parts.length < 2 || !(number(parts[1]) == 0 || isAlignment(parts[1]))) {
          return false;
        }
        aggregates = alignmentAt(parts, 1);
        return true;
      }
      case 'p' -> {
        return readPointer(parts);
      }
      case 'F' -> {
        functionPointersFollowFunctions = spec.startsWith("Fn");
        functionPointerAlignment =
            spec.length() < 3 ? 1 : Math.max(1, number(spec.substring(2)) / 8);
        return true;
      }
      // The stack, mangling, native widths and default address spaces size no value.
      case 'S', 'm', 'n', 's', 'A', 'G', 'P' -> {
        return true;
      }
      default -> {
        return false;
      }
    }
  }

  /** Reads {@code p[flags][space][(name)]:size:abi[:preferred[:index]]}. */
  private boolean readPointer(String[] parts) {
    if (parts.length < 3 || parts.length > 5 || number(parts[1]) < 1 || !isAlignment(parts[2])) {
      return false;
    }
    int space = 0;
    String head = parts[0];
    for (int i = 1; i < head.length() && head.charAt(i) != '('; i++) {
      space = Character.isDigit(head.charAt(i)) ? 10 * space + head.charAt(i) - '0' : space;
    }
    int bits = number(parts[1]);
    int indexBits = parts.length == 5 ? number(parts[4]) : bits;
    pointers.put(space, new PointerSpec(bits, alignmentAt(parts, 2), indexBits));
    return indexBits >= 1 && indexBits <= bits;
  }

  /** Reads an ABI alignment in bits, and the preferred one that may follow it. */
  private static Alignment alignmentAt(String[] parts, int index) {
    int abi = Math.max(1, number(parts[index]) / 8);
    return new Alignment(
        abi, index + 1 < parts.length ? Math.max(abi, number(parts[index + 1]) / 8) : abi);
  }

  private static boolean isAlignment(String bits) {
    return number(bits) >= 8 && Integer.bitCount(number(bits)) == 1;
  }

  /** Returns a negative number for text that is no number. */
  private static int number(String digits) {
    try {
      return Integer.parseInt(digits);
    } catch (NumberFormatException e) {
      return -1;
    }
  }
}
