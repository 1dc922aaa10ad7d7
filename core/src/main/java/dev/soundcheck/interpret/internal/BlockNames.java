package dev.soundcheck.interpret.internal;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Observation;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.ValueText;
import dev.soundcheck.text.internal.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Names the blocks of one execution, so that a pointer reads {@code block1 + 4}, {@code @g} or
 * {@code %buffer - 1}. A block of the function's own is named after the alloca or call that made
 * it.
 */
public final class BlockNames {
  private record Base(String name, long address) {}

  private final IrFunction function;
  private @Nullable PointerBytes pointerBytes;
  private final Map<Integer, Base> bases = new HashMap<>();
  private final Map<String, Integer> allocations = new HashMap<>();

  /** Names the blocks that a caller supplies to {@code function}. */
  public BlockNames(IrFunction function, List<MemoryBlock> supplied) {
    this.function = function;
    for (MemoryBlock block : supplied) {
      String name = block.global().isEmpty() ? "block" + block.id() : Names.global(block.global());
      bases.put(block.id(), new Base(name, block.address()));
    }
  }

  /** Starts on an execution that has not made a step. Then {@link #ran} must be told of each. */
  public static BlockNames of(IrFunction function, Interpreter fresh) {
    BlockNames names = new BlockNames(function, fresh.memory());
    for (Parameter parameter : function.parameters()) {
      if (parameter.attributes().pointee().isPresent()) {
        for (Lane.Bits copy : locals(fresh, parameter.name())) {
          names.bases.put(
              Pointers.block(copy),
              new Base(parameter.register() + ".copy", Pointers.address(copy)));
        }
      }
    }
    return names;
  }

  /**
   * Names the block, if any, that {@code instruction} has just made. Its second is {@code %a#2}.
   */
  public void ran(Instruction instruction, Interpreter interpreter) {
    if ((instruction.opcode() == Opcode.ALLOCA || instruction.opcode() == Opcode.CALL)
        && instruction.type().equals(Type.POINTER)) {
      for (Lane.Bits start : locals(interpreter, instruction.name())) {
        if (!bases.containsKey(Pointers.block(start))) {
          int count = allocations.merge(instruction.name(), 1, Integer::sum);
          String name = instruction.result() + (count == 1 ? "" : "#" + count);
          bases.put(Pointers.block(start), new Base(name, Pointers.address(start)));
        }
      }
    }
  }

  private static List<Lane.Bits> locals(Interpreter interpreter, String register) {
    return interpreter.value(register).map(Pointers::in).orElse(List.of()).stream()
        .filter(pointer -> Pointers.isLocal(Pointers.block(pointer)))
        .toList();
  }

  /** Returns a block's name. */
  public String of(MemoryBlock block) {
    Base base = bases.get(block.id());
    return base == null ? "a copy" : base.name();
  }

  /** Returns a value, as {@link ValueText} does but for its pointers. */
  public String of(Constant value) {
    return MemoryText.respell(ValueText.of(value), this::of);
  }

  /** Returns each different reading of a value. */
  public String of(Observation seen) {
    return seen.readings().stream().map(this::of).distinct().collect(Collectors.joining(", then "));
  }

  /** Returns a call with its arguments. */
  public String of(CallEvent call) {
    List<String> arguments = call.arguments().stream().map(this::of).toList();
    boolean indirect = call.instruction().call().isIndirect();
    String callee =
        indirect
            ? "(" + arguments.get(0) + ")"
            : call.callee().startsWith("volatile ") ? call.callee() : Names.global(call.callee());
    return callee
        + "("
        + String.join(", ", arguments.subList(indirect ? 1 : 0, arguments.size()))
        + ")";
  }

  /** Returns a pointer. One that may access nothing is shown by its address. */
  public String of(Lane.Bits pointer) {
    int id = Pointers.block(pointer);
    long address = Pointers.address(pointer);
    Base base = bases.get(id);
    if (id == Pointers.NO_BLOCK && address == 0) {
      return "null";
    }
    if (base == null) {
      // Only the copy of a byval argument lies at 0.
      return address == 0 && Pointers.isLocal(id)
          ? "a copy"
          : "0x"
              + Long.toHexString(address)
              + (id == Pointers.NO_BLOCK ? " (no block)" : " (from block" + id + ")");
    }
    int spare = Long.SIZE - Byte.SIZE * pointerBytes().size();
    return MemoryText.place(base.name(), (address - base.address()) << spare >> spare);
  }

  /** Returns a value in a {@link Reply}, which names the function's blocks by arguments. */
  public String inReply(Constant value) {
    return MemoryText.respell(ValueText.of(value), this::inReply);
  }

  /** Returns bytes that a callee writes or reads, as {@code 2a 00 at block1 + 4, 01 at arg0}. */
  public String inReply(List<Reply.Write> writes) {
    StringJoiner text = new StringJoiner(", ");
    for (List<Reply.Write> run : MemoryText.runs(writes)) {
      SortedMap<Long, MemoryByte> bytes = new TreeMap<>();
      run.forEach(write -> bytes.put((long) bytes.size(), write.value()));
      MemoryBlock block =
          new MemoryBlock(0, "", 0, run.size(), MemoryBlock.Kind.WRITABLE, bytes, MemoryByte.UNDEF);
      text.add(bytes(block, 0, run.size()) + " at " + inReply(run.get(0).pointer()));
    }
    return text.toString();
  }

  private String inReply(Lane.Bits pointer) {
    return Pointers.isLocal(Pointers.block(pointer)) ? MemoryText.argument(pointer) : of(pointer);
  }

  /** Returns the bytes between two offsets, with each whole pointer in brackets. */
  String bytes(MemoryBlock block, long from, long to) {
    PointerBytes stored = pointerBytes();
    StringJoiner text = new StringJoiner(" ");
    for (long offset = from; offset < to; ) {
      Optional<Lane.Bits> pointer = stored.at(block, offset);
      text.add(
          pointer.isPresent() ? "[" + of(pointer.get()) + "]" : MemoryText.of(block.at(offset)));
      offset += pointer.isPresent() ? stored.size() : 1;
    }
    return text.toString();
  }

  PointerBytes pointerBytes() {
    if (pointerBytes == null) {
      pointerBytes = new PointerBytes(function);
    }
    return pointerBytes;
  }
}
