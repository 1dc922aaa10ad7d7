package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.VolatileAccess;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Splits a {@code memcpy} or a {@code memset} of the source into the loads and stores that let an
 * alloca be {@linkplain PromotedSlots promoted}, as SROA does.
 *
 * <p>A load spreads the poison of one byte over its value, which a copy does not. That makes no
 * difference if the bytes are only ever loaded as those values, or were stored as them. So an
 * alloca may be copied into or out of, but not both.
 */
final class CopySplitting {
  private static final int MOST_SLICES = 64;

  /** LLVM allows no null character in a name. */
  private static final String FRESH = "slice\0";

  private final IrFunction function;
  private final DataLayout layout;
  private final Instruction alloca;
  private final Map<Operand, Long> offsets = new HashMap<>();
  private final SortedMap<Long, Type> slices = new TreeMap<>();
  private final Set<Instruction> transfers = new LinkedHashSet<>();
  private int names;

  private CopySplitting(
      IrFunction function, PointerUses uses, DataLayout layout, Instruction alloca) {
    this.function = function;
    this.layout = layout;
    this.alloca = alloca;
    offsets.put(alloca.result(), 0L);
    for (Deque<Register> work = new ArrayDeque<>(List.of(alloca.result())); !work.isEmpty(); ) {
      Register pointer = work.pop();
      long offset = Objects.requireNonNull(offsets.get(pointer));
      for (Instruction user : uses.of(pointer)) {
        OptionalLong step = PromotedSlots.constantOffset(user, layout);
        if (step.isPresent()
            && offsets.putIfAbsent(user.result(), offset + step.getAsLong()) == null) {
          work.push(user.result());
        } else if (Events.isTransfer(user)) {
          transfers.add(user);
        }
        PromotedSlots.accessedType(user, pointer).ifPresent(type -> slices.put(offset, type));
      }
    }
  }

  /**
   * Returns a function that refines {@code source}.
   *
   * @param kept the names of the allocas that stay in memory
   */
  static IrFunction split(IrFunction source, Set<String> kept, DataLayout layout) {
    IrFunction result = source;
    for (boolean changed = source.instructions().stream().anyMatch(Events::isTransfer); changed; ) {
      changed = false;
      PointerUses uses = new PointerUses(result);
      for (Instruction alloca : Side.staticAllocas(source, layout)) {
        Optional<IrFunction> split =
            kept.contains(alloca.name())
                ? Optional.empty()
                : new CopySplitting(result, uses, layout, alloca).split();
        if (split.isPresent()) {
          result = split.get();
          uses = new PointerUses(result);
          changed = true;
        }
      }
    }
    return result;
  }

  private Optional<IrFunction> split() {
    boolean isCopiedOut = transfers.stream().anyMatch(call -> offsets.containsKey(call.operand(1)));
    if (transfers.isEmpty()
        || slices.size() > MOST_SLICES
        || transfers.stream()
            .anyMatch(call -> isCopiedOut && isCopy(call) && offsets.containsKey(call.operand(0)))
        || slices.values().stream()
            .anyMatch(
                type ->
                    Aggregates.isAggregate(type)
                        || layout.sizeInBits(Type.scalarOf(type)) % Byte.SIZE != 0)) {
      return Optional.empty();
    }
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      List<Instruction> instructions = new ArrayList<>();
      for (Instruction instruction : block.instructions()) {
        if (!Events.isTransfer(instruction) || !transfers.contains(instruction)) {
          instructions.add(instruction);
        } else if (!replace(instruction, instructions)) {
          return Optional.empty();
        }
      }
      blocks.add(new Block(block.label(), instructions));
    }
    return Optional.of(function.withBlocks(blocks))
        .filter(
            split ->
                new PromotedSlots(List.of(alloca), new PointerUses(split), layout)
                    .isAddress(alloca.name()));
  }

  private static boolean isCopy(Instruction call) {
    return MemoryCall.of(call).orElseThrow() != MemoryCall.MEMSET;
  }

  /** Adds what does the work of a call, if it has a constant length that cuts no slice. */
  private boolean replace(Instruction call, List<Instruction> instructions) {
    OptionalLong length = constant(call.operand(2));
    boolean isInto = offsets.containsKey(call.operand(0));
    if (length.isEmpty()
        || VolatileAccess.is(call)
        || MemoryCall.atomicSize(call) != 0
        || !(isCopy(call) || constant(call.operand(1)).equals(OptionalLong.of(0)))) {
      return false;
    }
    long first = Objects.requireNonNull(offsets.get(call.operand(isInto ? 0 : 1)));
    long covered = 0;
    for (Map.Entry<Long, Type> slice : slices.entrySet()) {
      long offset = slice.getKey() - first;
      long size = layout.storeSize(slice.getValue());
      if (offset + size <= 0 || offset >= length.getAsLong()) {
        continue;
      } else if (offset < 0 || offset + size > length.getAsLong()) {
        return false;
      }
      Operand value = Constant.of(slice.getValue(), 0);
      if (isCopy(call)) {
        Instruction load =
            access(
                call,
                1,
                offset,
                size,
                Instruction.of(Opcode.LOAD, fresh(), slice.getValue()),
                instructions);
        value = load.result();
      }
      access(
          call, 0, offset, size, Instruction.of(Opcode.STORE, "", Type.VOID, value), instructions);
      covered += size;
    }
    return isInto || covered == length.getAsLong();
  }

  /** Adds a load or a store, with what the call promises of its bytes. */
  private Instruction access(
      Instruction call,
      int operand,
      long offset,
      long size,
      Instruction bare,
      List<Instruction> instructions) {
    Instruction address =
        Instruction.of(
                Opcode.GEP,
                fresh(),
                Type.POINTER,
                call.operand(operand),
                Constant.of(new Type.Int(layout.indexBits(0)), offset))
            .withDetail(new Detail.Indexed(new Type.Int(Byte.SIZE)));
    Map<String, String> tags = new HashMap<>(call.metadata().carried());
    tags.remove(AliasMetadata.FIELDS);
    AliasMetadata.fields(call).stream()
        .filter(field -> field.offset() <= offset && offset + size <= field.offset() + field.size())
        .forEach(field -> field.access().metadata().carried().forEach(tags::putIfAbsent));
    Instruction access =
        bare.withOperands(
                Stream.concat(bare.operands().stream(), Stream.of(address.result())).toList())
            .withDetail(
                new Detail.Access(
                    false,
                    Long.lowestOneBit(new CallAccess(call).argument(operand).alignment() | offset)))
            .withMetadata(new Metadata(ValueAttributes.NONE, List.of(), false, tags));
    instructions.addAll(List.of(address, access));
    return access;
  }

  private String fresh() {
    return FRESH + alloca.name() + " " + names++;
  }

  private static OptionalLong constant(Operand operand) {
    return operand instanceof Constant literal
            && literal.lanes().get(0) instanceof Lane.Bits bits
            && bits.unsigned().bitLength() < Integer.SIZE
        ? OptionalLong.of(bits.unsigned().longValue())
        : OptionalLong.empty();
  }
}
