package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import java.util.List;
import java.util.Optional;

/** The initialiser of a constant global, taken apart by offset. */
public final class Initializer {
  /** A part of the initialiser whose type is modelled, and the offset at which it starts. */
  public record Part(long offset, Operand value) {}

  private Initializer() {}

  /** Returns whether every program that uses {@code global} sees its initialiser in it. */
  public static boolean isKnown(Global global) {
    return global.constant() && global.isDefinitive();
  }

  /** Returns a small part that holds the byte at {@code offset}, or nothing if that is padding. */
  public static Optional<Part> partAt(Global global, long offset, DataLayout layout) {
    Operand value = global.initializer().orElseThrow();
    long start = 0;
    while (offset - start < layout.storeSize(value.type())) {
      if (value instanceof Operand.Aggregate zeros && zeros.members().isEmpty()) {
        return Optional.of(new Part(offset, Constant.of(new Type.Int(8), 0)));
      }
      if (!Aggregates.isAggregate(value.type())) {
        return Optional.of(new Part(start, value));
      }
      int index;
      if (value.type() instanceof Type.Struct struct) {
        index = struct.fields().size() - 1;
        while (start + layout.fieldOffset(struct, index) > offset) {
          index--;
        }
        start += layout.fieldOffset(struct, index);
      } else {
        long stride = layout.allocSize(((Type.Array) value.type()).element());
        index = (int) ((offset - start) / stride);
        start += index * stride;
      }
      value = member(value, index);
    }
    return Optional.empty();
  }

  private static Operand member(Operand aggregate, int index) {
    if (aggregate instanceof Operand.Aggregate listed) {
      return listed.members().get(index);
    }
    Type type = Aggregates.members(aggregate.type()).get(index);
    int lanes = type.laneWidths().size();
    int first =
        aggregate.type() instanceof Type.Array
            ? index * lanes
            : Aggregates.laneOffset(aggregate.type(), List.of(index));
    return new Constant(type, ((Constant) aggregate).lanes().subList(first, first + lanes));
  }
}
