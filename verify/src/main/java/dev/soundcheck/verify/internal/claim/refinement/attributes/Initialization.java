package dev.soundcheck.verify.internal.claim.refinement.attributes;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Indices;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.VolatileAccess;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Confirms {@code initializes} by a forward must-analysis: on every path, each promised byte is
 * written through the parameter before it may be read through it, and before the function returns.
 */
final class Initialization {
  private static final int MOST_BYTES = 1 << 16;

  private final DefUse values;
  private final DataLayout layout;
  private final Operand parameter;
  private final PointerUses uses;
  private final BitSet promised = new BitSet();

  private Initialization(DefUse values, DataLayout layout, Operand parameter) {
    this.values = values;
    this.layout = layout;
    this.parameter = parameter;
    this.uses = new PointerUses(values, parameter);
  }

  static boolean holds(DefUse values, Operand parameter, List<PointerAttributes.Span> spans) {
    Optional<DataLayout> layout = DataLayout.of(values.function());
    if (layout.isEmpty()
        || spans.stream()
            .anyMatch(
                span -> span.start() < 0 || span.end() < span.start() || span.end() > MOST_BYTES)) {
      return false;
    }
    Initialization analysis = new Initialization(values, layout.get(), parameter);
    spans.forEach(span -> analysis.promised.or(bytes(span.start(), span.end() - span.start())));
    return analysis.holds();
  }

  /** The state is the promised bytes that may not have been written yet. */
  private boolean holds() {
    IrFunction function = values.function();
    Map<String, BitSet> atEntry = new HashMap<>(Map.of(function.entry().label(), promised));
    for (Deque<Block> pending = new ArrayDeque<>(List.of(function.entry())); !pending.isEmpty(); ) {
      Block block = pending.remove();
      BitSet missing = (BitSet) Objects.requireNonNull(atEntry.get(block.label())).clone();
      for (Instruction instruction : block.instructions()) {
        if (!missing.isEmpty() && !step(instruction, missing)) {
          return false;
        }
      }
      for (String successor : block.successors()) {
        BitSet known = atEntry.getOrDefault(successor, new BitSet());
        BitSet merged = (BitSet) known.clone();
        merged.or(missing);
        if (!merged.equals(known)) {
          atEntry.put(successor, merged);
          pending.add(function.block(successor));
        }
      }
    }
    return true;
  }

  /**
   * Takes what an instruction writes out of {@code missing}, and returns whether it keeps the
   * promise.
   */
  private boolean step(Instruction instruction, BitSet missing) {
    if (instruction.opcode() == Opcode.RET) {
      return false;
    }
    List<Integer> positions =
        IntStream.range(0, instruction.operands().size())
            .filter(i -> uses.derived().contains(instruction.operand(i)))
            .boxed()
            .toList();
    if (positions.isEmpty()
        || !DefUse.bases(instruction).isEmpty()
        || instruction.opcode() == Opcode.ICMP) {
      return true;
    }
    int position = positions.get(0);
    OptionalLong offset = offset(instruction.operand(position));
    if (positions.size() > 1 || offset.isEmpty() || VolatileAccess.is(instruction)) {
      return positions.size() == 1
          && instruction.opcode() == Opcode.STORE
          && !uses.escapes().contains(instruction);
    }
    long start = offset.getAsLong();
    if (instruction.opcode() == Opcode.LOAD) {
      return !missing.intersects(bytes(start, layout.storeSize(instruction.type())));
    }
    if (instruction.opcode() == Opcode.STORE && position == 1) {
      missing.andNot(bytes(start, layout.storeSize(instruction.operand(0).type())));
      return true;
    }
    return instruction.opcode() == Opcode.CALL && call(instruction, position, start, missing);
  }

  private boolean call(Instruction call, int position, long start, BitSet missing) {
    CallAccess access = new CallAccess(call);
    MemoryCall kind = MemoryCall.of(call).orElse(null);
    if (kind == MemoryCall.MEMCPY || kind == MemoryCall.MEMMOVE || kind == MemoryCall.MEMSET) {
      OptionalLong length = small(call.operand(2));
      if (length.isEmpty() || MemoryCall.atomicSize(call) != 0) {
        return false;
      }
      BitSet touched = bytes(start, length.getAsLong());
      if (position == 0) {
        missing.andNot(touched);
      }
      return !missing.intersects(touched);
    }
    if (kind != null || access.argument(position).has("byval")) {
      return false;
    }
    for (PointerAttributes.Span span : access.argument(position).initializes()) {
      if (span.start() >= 0 && span.end() <= MOST_BYTES) {
        missing.andNot(bytes(start + span.start(), span.end() - span.start()));
      }
    }
    return missing.isEmpty();
  }

  /** Returns how far a pointer is from the parameter, if constant indices lead to it. */
  private OptionalLong offset(Operand pointer) {
    long offset = 0;
    Set<Operand> seen = new HashSet<>();
    for (Operand current = pointer; !current.equals(parameter); ) {
      Instruction gep = values.definition(current);
      if (gep == null || gep.opcode() != Opcode.GEP || !seen.add(current)) {
        return OptionalLong.empty();
      }
      for (Indices.Step step : Indices.of(gep, layout)) {
        OptionalLong index =
            step.isField() ? OptionalLong.of(1) : small(gep.operand(step.operand()));
        if (index.isEmpty() || step.bytes() > MOST_BYTES) {
          return OptionalLong.empty();
        }
        offset += index.getAsLong() * step.bytes();
      }
      current = gep.operand(0);
    }
    return offset < 1L << Math.min(Integer.SIZE, layout.indexBits(0) - 1)
        ? OptionalLong.of(offset)
        : OptionalLong.empty();
  }

  /** Returns a constant that is small, and the same whether it is signed or not. */
  private static OptionalLong small(Operand operand) {
    return operand instanceof Constant constant
            && constant.type() instanceof Type.Int
            && constant.lanes().get(0) instanceof Lane.Bits bits
            && bits.unsigned().bitLength() < Math.min(constant.type().width(), Short.SIZE + 2)
        ? OptionalLong.of(bits.unsigned().longValue())
        : OptionalLong.empty();
  }

  private static BitSet bytes(long start, long size) {
    BitSet bytes = new BitSet();
    if (start < MOST_BYTES && size > 0) {
      bytes.set((int) start, (int) Math.min(MOST_BYTES, start + Math.min(size, MOST_BYTES)));
    }
    return bytes;
  }
}
