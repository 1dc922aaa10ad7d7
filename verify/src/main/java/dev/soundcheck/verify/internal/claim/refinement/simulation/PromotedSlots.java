package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Indices;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.verify.internal.term.Bits;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The parts of the source's allocas that are treated as registers, as SROA makes them. Each is
 * loaded and stored whole, with one type, at a constant offset, and its address has no other use.
 * What would be undefined about such an access is ignored, which only refines the source.
 */
final class PromotedSlots {
  private final IdentityHashMap<Instruction, Register> byAccess = new IdentityHashMap<>();
  private final IdentityHashMap<Instruction, List<Register>> byMarker = new IdentityHashMap<>();
  private final Set<String> addresses = new HashSet<>();
  private final PointerUses uses;
  private final DataLayout layout;

  PromotedSlots(List<Instruction> allocas, PointerUses uses, DataLayout layout) {
    this.uses = uses;
    this.layout = layout;
    allocas.forEach(this::promote);
  }

  /** Returns the slot that a load or a store accesses, if it is one. */
  @Nullable Register accessedBy(Instruction instruction) {
    return byAccess.get(instruction);
  }

  /** Returns the slots that a lifetime marker resets, if it names a promoted alloca. */
  @Nullable List<Register> resetBy(Instruction instruction) {
    return byMarker.get(instruction);
  }

  /** Returns whether a register is a promoted alloca, or an address in one. */
  boolean isAddress(String name) {
    return addresses.contains(name);
  }

  private void promote(Instruction alloca) {
    long size = Locals.constantSize(alloca, layout).orElseThrow().longValue();
    Map<Register, Long> offsets = new LinkedHashMap<>(Map.of(alloca.result(), 0L));
    TreeMap<Long, Register> slots = new TreeMap<>();
    IdentityHashMap<Instruction, Register> accesses = new IdentityHashMap<>();
    List<Instruction> markers = new ArrayList<>();
    for (Deque<Register> work = new ArrayDeque<>(offsets.keySet()); !work.isEmpty(); ) {
      Register pointer = work.pop();
      long offset = Objects.requireNonNull(offsets.get(pointer));
      for (Instruction user : uses.of(pointer)) {
        OptionalLong step = constantOffset(user, layout);
        Optional<Type> type = accessedType(user, pointer);
        if (step.isPresent()
            && offsets.putIfAbsent(user.result(), offset + step.getAsLong()) == null) {
          work.push(user.result());
        } else if (Events.isMarker(user) && pointer.equals(alloca.result())) {
          markers.add(user);
        } else if (type.isPresent()
            && offset >= 0
            && offset <= size - layout.storeSize(type.get())) {
          // No name that was read can hold a null character.
          Register slot = new Register(alloca.name() + "\0" + offset, type.get());
          if (!slots.computeIfAbsent(offset, unused -> slot).equals(slot)) {
            return;
          }
          accesses.put(user, slot);
        } else {
          return;
        }
      }
    }
    long end = 0;
    for (Map.Entry<Long, Register> slot : slots.entrySet()) {
      if (slot.getKey() < end) {
        return;
      }
      end = slot.getKey() + layout.storeSize(slot.getValue().type());
    }
    byAccess.putAll(accesses);
    markers.forEach(marker -> byMarker.put(marker, List.copyOf(slots.values())));
    offsets.keySet().forEach(pointer -> addresses.add(pointer.name()));
  }

  /** Returns the type that a plain load or store accesses at a pointer. */
  static Optional<Type> accessedType(Instruction user, Register pointer) {
    if (!(user.detail() instanceof Detail.Access access) || access.isVolatile()) {
      return Optional.empty();
    }
    return user.opcode() == Opcode.LOAD
        ? Optional.of(user.type())
        : Optional.of(user.operand(0)).filter(value -> !value.equals(pointer)).map(Operand::type);
  }

  /** Returns what a {@code getelementptr} adds, if that is a small constant. */
  static OptionalLong constantOffset(Instruction user, DataLayout layout) {
    if (user.opcode() != Opcode.GEP || !user.type().equals(Type.POINTER)) {
      return OptionalLong.empty();
    }
    BigInteger offset = BigInteger.ZERO;
    for (Indices.Step step : Indices.of(user, layout)) {
      if (!(user.operand(step.operand()) instanceof Constant index
          && index.lanes().get(0) instanceof Lane.Bits bits)) {
        return OptionalLong.empty();
      }
      BigInteger count =
          step.isField() ? BigInteger.ONE : Bits.signed(bits.unsigned(), index.type().width());
      offset = offset.add(count.multiply(BigInteger.valueOf(step.bytes())));
    }
    return offset.bitLength() < Integer.SIZE
        ? OptionalLong.of(offset.longValue())
        : OptionalLong.empty();
  }
}
