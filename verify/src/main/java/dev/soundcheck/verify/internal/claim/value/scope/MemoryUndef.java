package dev.soundcheck.verify.internal.claim.value.scope;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Initializer;
import dev.soundcheck.ir.internal.MemoryCall;
import java.util.List;
import java.util.Optional;

/** Finds how undef may get into memory. The caller and the callees put none there. */
public final class MemoryUndef {
  private MemoryUndef() {}

  /** Returns whether memory may hold undef even if every value that is stored is free of it. */
  public static boolean arisesIn(Scope scope) {
    return scope.function().instructions().stream().anyMatch(each -> arisesAt(scope, each))
        || scope.function().globals().values().stream()
            .filter(Initializer::isKnown)
            .anyMatch(
                global ->
                    occursIn(global.initializer().orElseThrow())
                        || hasPadding(scope.layout(), global.type()));
  }

  /** Returns whether an instruction makes fresh memory, or stores padding. */
  public static boolean arisesAt(Scope scope, Instruction instruction) {
    return allocates(instruction)
        || MemoryCall.of(instruction).orElse(null) == MemoryCall.LIFETIME_START
        || written(instruction).stream()
            .anyMatch(value -> hasPadding(scope.layout(), value.type()));
  }

  public static boolean allocates(Instruction instruction) {
    return instruction.opcode() == Opcode.ALLOCA
        || MemoryCall.of(instruction).orElse(null) == MemoryCall.ALLOCATE;
  }

  /** Returns the value that an instruction writes to memory, if it names one. */
  public static Optional<Operand> written(Instruction instruction) {
    MemoryCall call = MemoryCall.of(instruction).orElse(null);
    if (instruction.opcode() == Opcode.STORE || call == MemoryCall.MASKED_STORE) {
      return Optional.of(instruction.operand(0));
    }
    return call == MemoryCall.MEMSET ? Optional.of(instruction.operand(1)) : Optional.empty();
  }

  /** Returns whether an operand is a constant with an undef anywhere in it. */
  public static boolean occursIn(Operand operand) {
    if (operand instanceof Operand.Expression expression) {
      return expression.operation().operands().stream().anyMatch(MemoryUndef::occursIn);
    }
    if (operand instanceof Operand.Aggregate aggregate) {
      return aggregate.members().stream().anyMatch(MemoryUndef::occursIn);
    }
    return operand instanceof Constant constant && constant.hasUndef();
  }

  private static boolean hasPadding(DataLayout layout, Type type) {
    if (!Aggregates.isAggregate(type)) {
      return layout.sizeInBits(type) % Byte.SIZE != 0;
    }
    boolean isArray = type instanceof Type.Array;
    List<Type> parts =
        type instanceof Type.Array array ? List.of(array.element()) : ((Type.Struct) type).fields();
    long filled = parts.stream().mapToLong(layout::storeSize).sum();
    return filled != (isArray ? layout.allocSize(parts.get(0)) : layout.storeSize(type))
        || parts.stream().anyMatch(part -> hasPadding(layout, part));
  }
}
