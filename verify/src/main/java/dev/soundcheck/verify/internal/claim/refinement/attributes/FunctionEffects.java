package dev.soundcheck.verify.internal.claim.refinement.attributes;

import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.MemoryEffects.Access;
import dev.soundcheck.ir.MemoryEffects.Location;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.VolatileAccess;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The attributes that a function has on every path, by its instructions and by what its callees
 * promise.
 */
final class FunctionEffects {
  private final DefUse values;
  private final IrFunction function;
  private final Set<Operand> parameters = new HashSet<>();
  private final List<Instruction> calls = new ArrayList<>();
  private final Map<Location, Access> accessed = new EnumMap<>(Location.class);
  private boolean hasVolatile;
  private boolean traps;

  FunctionEffects(DefUse values) {
    this.values = values;
    this.function = values.function();
    function.parameters().forEach(parameter -> parameters.add(parameter.register()));
    for (Instruction instruction : function.instructions()) {
      hasVolatile |= VolatileAccess.is(instruction);
      traps |= instruction.opcode() == Opcode.TRAP;
      switch (instruction.opcode()) {
        case LOAD -> through(instruction.operand(0), Access.READ);
        case STORE -> through(instruction.operand(1), Access.WRITE);
        case CALL -> call(instruction);
        case TRAP -> add(Location.INACCESSIBLEMEM, Access.WRITE);
        default -> {}
      }
    }
    if (hasVolatile) {
      add(Location.INACCESSIBLEMEM, Access.READWRITE);
    }
  }

  /** Returns all that the function may do to memory other than its own stack. */
  MemoryEffects memory() {
    MemoryEffects effects = MemoryEffects.NONE;
    for (Map.Entry<Location, Access> each : accessed.entrySet()) {
      effects = effects.with(each.getKey(), each.getValue());
    }
    return effects;
  }

  /**
   * Returns whether the function has an attribute.
   *
   * @param mustProgress whether to run for ever without a side effect is undefined already
   */
  boolean has(FunctionAttribute attribute, boolean mustProgress) {
    return switch (attribute) {
      case NOUNWIND -> calls.stream().allMatch(call -> call.call().has(attribute));
      case WILLRETURN, MUSTPROGRESS ->
          !traps
              && !hasVolatile
              && calls.stream().allMatch(call -> call.call().has(FunctionAttribute.WILLRETURN))
              && (!new ControlFlow(function).hasCycle() || (mustProgress && !memory().mayWrite()));
      case NORETURN ->
          function.instructions().stream().noneMatch(each -> each.opcode() == Opcode.RET);
      case SPECULATABLE, NOBUILTIN, READNONE, READONLY -> false;
    };
  }

  /** Returns whether the function keeps one of {@link FunctionAttributes#promises()}. */
  boolean keeps(String promise) {
    return switch (promise) {
      case "nofree" -> calls.stream().noneMatch(call -> new CallAccess(call).mayFree());
      case "nosync" ->
          !hasVolatile
              && calls.stream().allMatch(call -> promises(call, promise) || isPlainTransfer(call));
      case "norecurse" ->
          calls.stream()
              .allMatch(
                  call ->
                      !call.call().callee().name().equals(function.name())
                          && (promises(call, promise) || staysOutside(call)));
      default -> false;
    };
  }

  /** The LangRef gives {@code nocallback} no effect on a function that the module defines. */
  private boolean staysOutside(Instruction call) {
    return promises(call, "nocallback") && !CallAccess.isOfDefinition(call, function);
  }

  private static boolean promises(Instruction call, String promise) {
    return call.call().attributes().promises().contains(promise)
        || call.call().callee().attributes().promises().contains(promise);
  }

  private static boolean isPlainTransfer(Instruction call) {
    return MemoryCall.of(call)
        .filter(EnumSet.of(MemoryCall.MEMCPY, MemoryCall.MEMMOVE, MemoryCall.MEMSET)::contains)
        .isPresent();
  }

  private void call(Instruction call) {
    calls.add(call);
    MemoryEffects effects = call.call().memory();
    for (Location location : Location.values()) {
      if (location != Location.ARGMEM) {
        add(location, effects.access(location));
      }
    }
    // What is other memory to the callee may be an argument's that has been captured.
    add(Location.ARGMEM, effects.access(Location.OTHER));
    CallAccess access = new CallAccess(call);
    for (int i = 0; i < call.operands().size(); i++) {
      if (call.operand(i).type().mayHoldPointer()) {
        if (access.readsThrough(i) || access.argument(i).has("byval")) {
          through(call.operand(i), Access.READ);
        }
        if (access.writesThrough(i)) {
          through(call.operand(i), Access.WRITE);
        }
      }
    }
  }

  private void through(Operand pointer, Access access) {
    for (Operand object : values.underlyingObjects(pointer)) {
      Instruction made = values.definition(object);
      Global global =
          object instanceof Operand.Address address
              ? function.globals().get(address.global())
              : null;
      if (parameters.contains(object) && object.type().equals(Type.POINTER)) {
        add(Location.ARGMEM, access);
      } else if (!(made != null && made.opcode() == Opcode.ALLOCA)
          && !(global != null && global.constant() && access == Access.READ)) {
        add(Location.OTHER, access);
        add(Location.ERRNOMEM, access);
        add(
            Location.ARGMEM,
            global != null || (made != null && isAllocation(made)) ? Access.NONE : access);
      }
    }
  }

  /** Returns whether an instruction is a call whose result nothing else points into. */
  static boolean isAllocation(Instruction made) {
    return made.opcode() == Opcode.CALL
        && made.call().returnedArgument().isEmpty()
        && PointerAttributes.of(made.resultAttributes()).has("noalias");
  }

  private void add(Location location, Access access) {
    if (access != Access.NONE) {
      accessed.merge(location, access, (old, added) -> old == added ? old : Access.READWRITE);
    }
  }
}
