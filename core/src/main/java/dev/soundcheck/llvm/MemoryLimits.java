package dev.soundcheck.llvm;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what keeps the memory of a valid function from being modelled under its data layout. */
final class MemoryLimits {
  /** A pointer's tag names the parameter that it is based on. */
  private static final int PARAMETERS = 250;

  private final DataLayout layout;
  private final Set<Type> measured = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Operand> allocas = new HashSet<>();

  private MemoryLimits(DataLayout layout) {
    this.layout = layout;
  }

  /** Returns the first such thing in a function that has memory. */
  static Optional<Unmodelled> firstGap(IrFunction function, Optional<DataLayout> layout) {
    if (layout.isEmpty()) {
      return Optional.of(
          new Unmodelled(
              "memory without a data layout on the target " + function.triple(), function.line()));
    }
    MemoryLimits limits = new MemoryLimits(layout.get());
    List<Instruction> instructions = function.instructions();
    instructions.stream()
        .filter(i -> i.opcode() == Opcode.ALLOCA)
        .forEach(i -> limits.allocas.add(i.result()));
    int line = function.line();
    try {
      String gap = limits.gap(function);
      for (int i = 0; gap == null && i < instructions.size(); i++) {
        line = instructions.get(i).line();
        gap = limits.gap(instructions.get(i));
      }
      return gap == null ? Optional.empty() : Optional.of(new Unmodelled(gap, line));
    } catch (ArithmeticException overflow) {
      return Optional.of(new Unmodelled("a type of 2^63 bits or more", line));
    }
  }

  private @Nullable String gap(IrFunction function) {
    if (layout.pointerBits(0) > Pointers.ADDRESS_BITS) {
      return "a pointer of more than " + Pointers.ADDRESS_BITS + " bits";
    }

    if (function.parameters().size() > PARAMETERS) {
      return "memory in a function of more than " + PARAMETERS + " parameters";
    }
    List<Operand> initializers = new ArrayList<>();
    for (Global global : function.globals().values()) {
      measure(global.type());
      global.initializer().ifPresent(initializers::add);
    }
    String gap =
        inAttributes(function.parameters().stream().map(each -> List.of(each.attributes())));
    return gap != null ? gap : inConstants(initializers);
  }

  private @Nullable String gap(Instruction instruction) {
    String gap =
        switch (instruction.opcode()) {
          case ALLOCA -> {
            measure(((Detail.Allocation) instruction.detail()).type());
            yield null;
          }
          case GEP -> inIndices(instruction);
          case PTRTOADDR ->
              instruction.type().width() == layout.indexBits(0)
                  ? null
                  : "ptrtoaddr to another width than an address's";
          case PTRMASK ->
              instruction.operand(1).type().width() == layout.indexBits(0)
                  ? null
                  : "llvm.ptrmask with another width than an address's";
          case CALL -> inCall(instruction);
          default -> null;
        };
    return gap != null ? gap : inConstants(instruction.operands());
  }

  private @Nullable String inCall(Instruction call) {
    if (isLifetimeMarker(call) && !allocas.contains(call.operand(0))) {
      return "a lifetime marker on what is no alloca";
    }
    MemoryCall kind = MemoryCall.of(call).orElse(null);
    if (kind == MemoryCall.MASKED_LOAD || kind == MemoryCall.MASKED_STORE) {
      Type element =
          Type.scalarOf(kind == MemoryCall.MASKED_LOAD ? call.type() : call.operand(0).type());
      if (layout.sizeInBits(element) % Byte.SIZE != 0) {
        return "a masked access of " + element;
      }
    }
    return inAttributes(
        IntStream.range(0, call.operands().size()).mapToObj(call::operandAttributes));
  }

  static boolean isLifetimeMarker(Instruction instruction) {
    return MemoryCall.of(instruction)
        .filter(call -> call == MemoryCall.LIFETIME_START || call == MemoryCall.LIFETIME_END)
        .isPresent();
  }

  private @Nullable String inAttributes(Stream<List<ValueAttributes>> values) {
    return values.map(this::inAttributes).filter(Objects::nonNull).findFirst().orElse(null);
  }

  private @Nullable String inAttributes(List<ValueAttributes> all) {
    all.forEach(attributes -> attributes.pointee().ifPresent(this::measure));
    if (all.stream()
        .flatMap(each -> each.others().stream())
        .anyMatch(word -> word.startsWith("dead_on_return("))) {
      return "the attribute dead_on_return with a size";
    }
    PointerAttributes pointer = PointerAttributes.of(all);
    if (pointer
        .byval()
        .filter(type -> pointer.extent(layout) > layout.allocSize(type))
        .isPresent()) {
      return "more dereferenceable bytes than byval copies";
    }
    return pointer.has("swifterror") ? "the attribute swifterror" : null;
  }

  /**
   * The lanes of a vector are packed, so an index can step over them only if they have no padding.
   */
  private @Nullable String inIndices(Instruction address) {
    Type type = ((Detail.Indexed) address.detail()).type();
    measure(type);
    for (int i = 2; i < address.operands().size(); i++) {
      if (type instanceof Type.Struct struct) {
        type =
            struct
                .fields()
                .get(
                    ((Lane.Bits) ((Constant) address.operand(i)).lanes().get(0))
                        .unsigned()
                        .intValue());
      } else if (type instanceof Type.Array array) {
        type = array.element();
      } else if (layout.sizeInBits(Type.scalarOf(type))
          != 8 * layout.allocSize(Type.scalarOf(type))) {
        return "getelementptr into " + type;
      }
    }
    return null;
  }

  private @Nullable String inConstants(List<Operand> operands) {
    for (Operand operand : operands) {
      String gap =
          operand instanceof Operand.Expression expression
              ? gap(expression.operation())
              : operand instanceof Operand.Aggregate aggregate
                  ? inConstants(aggregate.members())
                  : null;
      if (gap != null) {
        return gap;
      }
    }
    return null;
  }

  /** Throws {@link ArithmeticException} if a type's size overflows. */
  private void measure(Type type) {
    if (measured.add(type) && Aggregates.isSized(type)) {
      layout.allocSize(type);
    }
  }
}
