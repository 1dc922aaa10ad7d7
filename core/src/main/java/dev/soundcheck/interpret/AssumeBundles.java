package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.internal.Pointers;
import java.util.ArrayList;
import java.util.List;

/** Checks the operand bundles of an {@code llvm.assume}. */
final class AssumeBundles {
  private final ConcreteMemory memory;
  private final AddressSpace space;
  private final UseResolver reader;

  AssumeBundles(ConcreteMemory memory, UseResolver reader) {
    this.memory = memory;
    this.space = memory.space;
    this.reader = reader;
  }

  void check(Detail.Bundles bundles, List<RegisterValue> operands) {
    int next = 1;
    for (int i = 0; i < bundles.tags().size(); i++) {
      String tag = bundles.tags().get(i);
      List<Constant> values = new ArrayList<>();
      for (int end = next + bundles.sizes().get(i); next < end; next++) {
        if (!tag.equals("ignore")) {
          values.add(reader.readDefined(operands.get(next), "an operand of the bundle"));
        }
      }
      if (!holds(tag, values)) {
        throw new UndefinedBehaviour("the assumption " + tag + " is false");
      }
    }
  }

  private boolean holds(String tag, List<Constant> values) {
    if (values.isEmpty() || tag.equals("noundef") || tag.equals("cold")) {
      return true;
    }
    Lane.Bits pointer = MemoryOperations.bits(values.get(0));
    long number =
        values.size() > 1 ? MemoryOperations.bits(values.get(1)).unsigned().longValue() : 0;
    long offset =
        values.size() > 2
            ? MemoryOperations.bits(values.get(2)).signed(values.get(2).type().width()).longValue()
            : 0;
    Lane.Bits moved = Pointers.at(pointer, space.wrap(Pointers.address(pointer) - offset));
    boolean isNull = Pointers.address(moved) == 0;
    return switch (tag) {
      case "nonnull" -> !isNull;
      case "align" -> Long.bitCount(number) == 1 ? space.isAligned(moved, number) : isNull;
      case "dereferenceable" -> memory.fault(pointer, number, false).isEmpty();
      case "dereferenceable_or_null" -> isNull || memory.fault(pointer, number, false).isEmpty();
      case "separate_storage" ->
          space.blockOf(pointer) == null
              || Pointers.block(pointer) != Pointers.block(MemoryOperations.bits(values.get(1)));
      default -> throw new IllegalArgumentException("cannot run the bundle " + tag);
    };
  }
}
