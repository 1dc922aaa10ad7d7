package dev.soundcheck.ir;

import dev.soundcheck.text.internal.Names;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One instruction. It is immutable, and only {@link Validator} checks that its parts fit together.
 *
 * @param opcode what it does
 * @param name the result's name without {@code %}, or empty if the type is void
 * @param type the result's type
 * @param operands as the opcode's {@link Shape} lists them
 * @param flags some of {@link Opcode#legalFlags()}, and fast-math flags if it {@link
 *     #acceptsFastMath}
 * @param detail of the kind that the shape asks for
 * @param metadata what is attached to it
 * @param line where it was read, from 1, or 0 if it was made in memory
 */
public record Instruction(
    Opcode opcode,
    String name,
    Type type,
    List<Operand> operands,
    Set<Flag> flags,
    Detail detail,
    Metadata metadata,
    int line) {
  /** Copies the operands and the flags. */
  public Instruction {
    operands = List.copyOf(operands);
    flags = flags.isEmpty() ? Set.of() : Collections.unmodifiableSet(EnumSet.copyOf(flags));
  }

  /** Returns an instruction with no flag, detail or metadata. */
  public static Instruction of(Opcode opcode, String name, Type type, Operand... operands) {
    return new Instruction(
        opcode, name, type, List.of(operands), Set.of(), Detail.NONE, Metadata.NONE, 0);
  }

  /** Returns whether the instruction defines a register. */
  public boolean hasResult() {
    return !name.isEmpty();
  }

  /** Returns the operand that reads the result. */
  public Register result() {
    return new Register(name, type);
  }

  /** Returns the operand at {@code index}. */
  public Operand operand(int index) {
    return operands.get(index);
  }

  /** Returns whether the instruction carries {@code flag}. */
  public boolean has(Flag flag) {
    return flags.contains(flag);
  }

  /**
   * Returns whether the instruction may carry fast-math flags: it is an {@code fcmp}, or it gives
   * floats, all of one type, and does not convert them from integers.
   */
  public boolean acceptsFastMath() {
    return switch (opcode.shape()) {
      case FLOAT_COMPARE -> true;
      case INT_TO_FLOAT -> false;
      default ->
          (opcode.shape().isFloatingPoint()
                  || opcode == Opcode.SELECT
                  || opcode == Opcode.PHI
                  || opcode == Opcode.CALL)
              && AttributeRules.isFloats(type);
    };
  }

  /**
   * Returns the predicate of an {@code icmp}.
   *
   * @throws IllegalStateException for any other instruction
   */
  public Comparison comparison() {
    return detail(Comparison.class, "predicate");
  }

  /**
   * Returns the path of an {@code extractvalue} or {@code insertvalue}, or a shuffle's mask.
   *
   * @throws IllegalStateException for any other instruction
   */
  public List<Integer> indices() {
    return detail(Detail.Indices.class, "indices").values();
  }

  /**
   * Returns the callee and attributes of a {@code call}.
   *
   * @throws IllegalStateException if the detail is no {@link Detail.Call}
   */
  public Detail.Call call() {
    return detail(Detail.Call.class, "callee");
  }

  private <D extends Detail> D detail(Class<D> kind, String what) {
    if (!kind.isInstance(detail)) {
      throw new IllegalStateException(InstructionRules.describe(this) + " has no " + what);
    }
    return kind.cast(detail);
  }

  /** Returns a terminator's successors or a phi's predecessors, and otherwise none. */
  public List<String> labels() {
    if (detail instanceof Detail.Labels labels) {
      return labels.names();
    }
    return detail instanceof Detail.Verbatim verbatim ? verbatim.successors() : List.of();
  }

  /**
   * Returns the operand that a phi takes from {@code predecessor}.
   *
   * @throws IllegalArgumentException if it has no entry for that block
   */
  public Operand incoming(String predecessor) {
    int index = opcode == Opcode.PHI ? labels().indexOf(predecessor) : -1;
    if (index < 0) {
      throw new IllegalArgumentException(
          InstructionRules.describe(this) + " takes nothing from " + Names.local(predecessor));
    }
    return operands.get(index);
  }

  /** Returns whether the instruction ends a block. */
  public boolean isTerminator() {
    return opcode == Opcode.BR
        || opcode == Opcode.SWITCH
        || opcode == Opcode.RET
        || opcode == Opcode.UNREACHABLE
        || (detail instanceof Detail.Verbatim verbatim && verbatim.terminator());
  }

  /** Returns what is promised of the result: by metadata, the call site and the callee. */
  public List<ValueAttributes> resultAttributes() {
    if (detail instanceof Detail.Call call) {
      return List.of(metadata.result(), call.result(), call.callee().result());
    }
    return metadata.result().equals(ValueAttributes.NONE) ? List.of() : List.of(metadata.result());
  }

  /** Returns what is promised of the operand at {@code index}. */
  public List<ValueAttributes> operandAttributes(int index) {
    return detail instanceof Detail.Call call ? call.argumentAttributes(index) : List.of();
  }

  /** Returns this instruction under another name. */
  public Instruction withName(String other) {
    return new Instruction(opcode, other, type, operands, flags, detail, metadata, line);
  }

  /** Returns this instruction with another result type. */
  public Instruction withType(Type other) {
    return new Instruction(opcode, name, other, operands, flags, detail, metadata, line);
  }

  /** Returns this instruction with other operands. */
  public Instruction withOperands(List<Operand> others) {
    return new Instruction(opcode, name, type, others, flags, detail, metadata, line);
  }

  /** Returns this instruction with other flags. */
  public Instruction withFlags(Set<Flag> others) {
    return new Instruction(opcode, name, type, operands, others, detail, metadata, line);
  }

  /** Returns this instruction with another detail. */
  public Instruction withDetail(Detail other) {
    return new Instruction(opcode, name, type, operands, flags, other, metadata, line);
  }

  /** Returns this instruction with other metadata. */
  public Instruction withMetadata(Metadata other) {
    return new Instruction(opcode, name, type, operands, flags, detail, other, line);
  }

  /** Returns the function that a call or an intrinsic names, as a module declares it. */
  public Optional<Declaration> callee() {
    if (opcode.isIntrinsic()) {
      return Optional.of(Syntax.intrinsic(this));
    }
    return opcode == Opcode.CALL && !call().isIndirect()
        ? Optional.of(call().callee())
        : Optional.empty();
  }

  /** Returns a valid instruction as LLVM writes it, on one line and without loop metadata. */
  @Override
  public String toString() {
    return Syntax.of(this);
  }
}
