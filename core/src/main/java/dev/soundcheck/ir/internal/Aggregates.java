package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Type;
import java.util.Collections;
import java.util.List;

/** Structs and arrays, whose lanes are those of their members, in order. */
public final class Aggregates {
  private Aggregates() {}

  public static boolean isAggregate(Type type) {
    return type instanceof Type.Struct || type instanceof Type.Array;
  }

  /** Returns whether a {@link DataLayout} gives {@code type} a size. */
  public static boolean isSized(Type type) {
    if (type instanceof Type.Array array) {
      return isSized(array.element());
    }
    return type instanceof Type.Struct struct
        ? struct.fields().stream().allMatch(Aggregates::isSized)
        : !(type instanceof Type.Opaque || type instanceof Type.None);
  }

  /** Returns the fields of a struct, the elements of an array or a vector, and otherwise none. */
  public static List<Type> members(Type type) {
    if (type instanceof Type.Array array) {
      int length = (int) Math.min(Integer.MAX_VALUE, array.length() & Long.MAX_VALUE);
      return Collections.nCopies(length, array.element());
    }
    return type instanceof Type.Struct struct
        ? struct.fields()
        : Type.isVector(type) ? Type.laneTypes(type) : List.of();
  }

  /** Returns the type of one lane of a modelled type. */
  public static Type laneType(Type type, int lane) {
    return isAggregate(type) ? Type.laneTypes(type).get(lane) : Type.scalarOf(type);
  }

  /** Returns the position of the first lane of the member that nested {@code indices} name. */
  public static int laneOffset(Type aggregate, List<Integer> indices) {
    int offset = 0;
    Type type = aggregate;
    for (int index : indices) {
      List<Type> siblings = members(type);
      for (Type earlier : siblings.subList(0, index)) {
        offset += earlier.laneWidths().size();
      }
      type = siblings.get(index);
    }
    return offset;
  }
}
