package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Writes the instructions that let the result of a call be undef, which in the model it never is.
 * Further results, called masks, say where it is undef.
 */
final class UndefResults {
  private static final String FRESH = "\0";

  private final IrFunction function;
  private final BiFunction<String, Type, Instruction> masks;
  private final List<Instruction> masksInto;
  private final List<Instruction> into;

  /**
   * @param masks makes the call that gives a mask of the given name and type
   * @param masksInto where those calls go
   * @param into where the other new instructions go
   */
  UndefResults(
      IrFunction function,
      BiFunction<String, Type, Instruction> masks,
      List<Instruction> masksInto,
      List<Instruction> into) {
    this.function = function;
    this.masks = masks;
    this.masksInto = masksInto;
    this.into = into;
  }

  /**
   * Defines {@code name} as a value in which masks make any bits undef, and which each use may see
   * as a second value. No set of undef bits gives just 3 and 4, as a {@code select} on undef does.
   */
  void define(Operand value, String name) {
    String temporary = name + FRESH;
    Operand first = addUndefBits(value, temporary + "first");
    Operand second = mask(temporary + "second", value.type());
    Operand isSecond = undefBits(Type.I1, temporary + "either");
    add(Instruction.of(Opcode.SELECT, name, value.type(), isSecond, second, first));
  }

  private Operand addUndefBits(Operand value, String name) {
    Type type = value.type();
    String temporary = name + FRESH;
    if (type.laneWidths().isEmpty()) {
      return add(Instruction.of(Opcode.FREEZE, name, type, value));
    }
    if (type instanceof Type.Struct struct) {
      return addUndefToMembers(value, struct.fields(), name);
    }
    if (type instanceof Type.Array array) {
      List<Type> members = Collections.nCopies((int) array.length(), array.element());
      return addUndefToMembers(value, members, name);
    }
    if (Type.scalarOf(type).equals(Type.Floating.X86_FP80)) {
      // The model has no bitcast of this format, so an unmodelled instruction prevents a proof.
      Detail text = new Detail.Verbatim("undef in an x86_fp80", List.of("", ""), false, List.of());
      return add(Instruction.of(Opcode.OPAQUE, name, type, value).withDetail(text));
    }
    if (Type.scalarOf(type) instanceof Type.Floating) {
      Type integers = Type.like(type, type.laneWidths().get(0));
      Operand cast = add(Instruction.of(Opcode.BITCAST, temporary + "cast", integers, value));
      Operand blurred = addUndefBits(cast, temporary + "integer");
      return add(Instruction.of(Opcode.BITCAST, name, type, blurred));
    }
    if (Type.isIntOrIntVector(type)) {
      Operand bits = undefBits(type, temporary);
      return add(Instruction.of(Opcode.XOR, name, type, value, bits));
    }
    // A pointer may have undef bits in its address, or be wholly undef and have no block.
    Operand offset = undefBits(Type.like(type, Long.SIZE), temporary);
    Operand moved =
        add(
            Instruction.of(Opcode.GEP, temporary + "moved", type, value, offset)
                .withDetail(new Detail.Indexed(new Type.Int(Byte.SIZE))));
    if (DataLayout.of(function).filter(it -> it.indexBits(0) < it.pointerBits(0)).isPresent()) {
      moved = addUndefAboveIndex(moved, temporary + "high");
    }
    Operand isWhole = mask(temporary + "whole", Type.like(type, 1));
    return add(Instruction.of(Opcode.SELECT, name, type, isWhole, Constant.undef(type), moved));
  }

  /**
   * A {@code getelementptr} leaves alone the bits above the index width. A pointer with undef in
   * those allows no access, so one that is made from an integer can stand for it.
   */
  private Operand addUndefAboveIndex(Operand pointer, String name) {
    Type type = pointer.type();
    Operand known = mask(name + "known", Type.like(type, Long.SIZE));
    Operand bits = addUndefBits(known, name + "integer");
    Operand cast = add(Instruction.of(Opcode.INTTOPTR, name + "cast", type, bits));
    Operand isCast = mask(name + "mask", Type.like(type, 1));
    return add(Instruction.of(Opcode.SELECT, name, type, isCast, cast, pointer));
  }

  private Operand addUndefToMembers(Operand value, List<Type> members, String name) {
    Operand whole = value;
    for (int i = 0; i < members.size(); i++) {
      String temporary = name + FRESH + i;
      Detail path = new Detail.Indices(List.of(i));
      Operand member =
          add(
              Instruction.of(Opcode.EXTRACT_VALUE, temporary, members.get(i), value)
                  .withDetail(path));
      Operand blurred = addUndefBits(member, temporary + "field");
      String next = i == members.size() - 1 ? name : temporary + "whole";
      whole =
          add(
              Instruction.of(Opcode.INSERT_VALUE, next, value.type(), whole, blurred)
                  .withDetail(path));
    }
    return whole;
  }

  /** Returns an integer that is undef in the bits of a new mask, and zero in the others. */
  private Operand undefBits(Type type, String prefix) {
    Operand mask = mask(prefix + "mask", type);
    return add(Instruction.of(Opcode.AND, prefix + "bits", type, mask, Constant.undef(type)));
  }

  private Operand mask(String name, Type type) {
    Instruction call = masks.apply(name, type);
    masksInto.add(call);
    return call.result();
  }

  private Operand add(Instruction instruction) {
    into.add(instruction);
    return instruction.result();
  }
}
