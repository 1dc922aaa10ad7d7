package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.verify.internal.encode.memory.ByteTerms;
import dev.soundcheck.verify.internal.encode.memory.Memory;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;

/** Encodes masked loads and stores, gathers and scatters, as one guarded access for each lane. */
final class MaskedAccessEncoder {
  private final Terms terms;
  private final DataLayout layout;
  private final InstructionEncoder block;
  private final MemoryOperands uses;
  private final AccessEncoder accesses;
  private final ByteEncoder bytes;

  MaskedAccessEncoder(
      Terms terms,
      DataLayout layout,
      InstructionEncoder block,
      MemoryOperands uses,
      AccessEncoder accesses,
      ByteEncoder bytes) {
    this.terms = terms;
    this.layout = layout;
    this.block = block;
    this.uses = uses;
    this.accesses = accesses;
    this.bytes = bytes;
  }

  SymbolicValue load(Instruction call, List<SymbolicValue> operands) {
    Type element = Type.scalarOf(call.type());
    List<SymbolicValue> parts = new ArrayList<>(List.of(operands.get(2)));
    List<Term> whens = new ArrayList<>(List.of(terms.bool(true)));
    for (MaskedLane lane : maskedLanes(call, operands, 0, element)) {
      parts.add(SymbolicValue.of(terms, Constant.poison(element)));
      whens.add(lane.isOn());
      block.under(
          lane.isOn(), () -> parts.set(parts.size() - 1, read(call, lane.pointer(), element)));
    }
    return SymbolicValue.combine(
        parts,
        whens,
        readings -> {
          List<LaneTerms> lanes = new ArrayList<>();
          for (LaneTerms passed : readings.get(0).lanes()) {
            int part = lanes.size() + 1;
            lanes.add(
                ValueTerms.choose(
                    terms, whens.get(part), readings.get(part).lanes().get(0), passed));
          }
          return new ValueTerms(call.type(), lanes);
        });
  }

  void store(Instruction call, List<SymbolicValue> operands) {
    Type element = Type.scalarOf(call.operand(0).type());
    int size = (int) layout.storeSize(element);
    List<MaskedLane> lanes = maskedLanes(call, operands, 1, element);
    List<ByteTerms> all = uses.bytesOf(call.operand(0), operands.get(0));
    for (int i = 0; i < lanes.size(); i++) {
      MaskedLane lane = lanes.get(i);
      List<ByteTerms> own = all.subList(i * size, (i + 1) * size);
      block.under(
          lane.isOn(), () -> accesses.write(call, new Memory.Store(lane.pointer(), 1, own)));
    }
  }

  private record MaskedLane(Term isOn, PointerTerms pointer) {}

  /** The mask follows the operand at {@code address}. */
  private List<MaskedLane> maskedLanes(
      Instruction call, List<SymbolicValue> operands, int address, Type element) {
    List<LaneTerms> addresses = uses.read(operands.get(address)).lanes();
    boolean contiguous = call.operand(address).type().equals(Type.POINTER);
    List<MaskedLane> lanes = new ArrayList<>();
    Term offset = accesses.size(0);
    for (LaneTerms on : uses.read(operands.get(address + 1)).lanes()) {
      LaneTerms pointer = addresses.get(contiguous ? 0 : lanes.size());
      block.undefinedIf(terms.or(on.poison(), terms.and(on.bits(), pointer.poison())));
      PointerTerms base = block.pointers().parts(pointer.bits());
      lanes.add(new MaskedLane(on.bits(), base.at(terms.add(base.address(), offset))));
      Term advances = MemoryCall.isPacked(call) ? on.bits() : terms.bool(contiguous);
      offset =
          terms.add(
              offset,
              terms.ite(advances, accesses.size(layout.storeSize(element)), accesses.size(0)));
    }
    return lanes;
  }

  private SymbolicValue read(Instruction call, PointerTerms pointer, Type element) {
    List<ByteTerms> read = accesses.read(call, pointer, element, 1);
    return bytes.valueOf(element, read, block.memory().escapes());
  }
}
