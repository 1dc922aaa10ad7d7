package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.RewriteFlags;
import dev.soundcheck.softfloat.internal.MathFunction;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One lane of a value, in a graph that sees through shuffles and spells out reductions. Nodes are
 * compared by identity; those that compute the same value share a {@link #number}.
 */
final class LaneNode {
  private final int number;
  private final Operand holder;
  private final int lane;
  private final Type type;
  private final @Nullable Instruction instruction;
  private final List<LaneNode> operands;

  /**
   * @param holder a constant, a parameter or the result of {@code instruction}
   * @param lane the holder's lane, or -1 for a partial result of a reduction, which has no holder
   * @param instruction as this lane sees it, so a step of a reduction is an fadd or an fmul
   */
  LaneNode(
      int number,
      Operand holder,
      int lane,
      Type type,
      @Nullable Instruction instruction,
      List<LaneNode> operands) {
    this.number = number;
    this.holder = holder;
    this.lane = lane;
    this.type = type;
    this.instruction = instruction;
    this.operands = operands;
  }

  /** Returns the value number, which ignores all flags. */
  int number() {
    return number;
  }

  Operand holder() {
    return holder;
  }

  int lane() {
    return lane;
  }

  Type type() {
    return type;
  }

  List<LaneNode> operands() {
    return operands;
  }

  LaneNode withNumber(int other) {
    return new LaneNode(other, holder, lane, type, instruction, operands);
  }

  /** Returns the instruction, which a constant or a parameter does not have. */
  Instruction instruction() {
    return Objects.requireNonNull(instruction);
  }

  /** Returns the instruction's opcode, or {@code OPAQUE} for a constant or a parameter. */
  Opcode opcode() {
    return instruction == null ? Opcode.OPAQUE : instruction.opcode();
  }

  /** Returns what the instruction does, without its flags and attributes. */
  Object operation() {
    return ValueNumbering.operation(instruction());
  }

  /** Returns the name in C, for a double, of the function that the instruction computes. */
  String function() {
    return MathCalls.function(instruction()).orElseThrow().name().toLowerCase(Locale.ROOT);
  }

  boolean has(Flag flag) {
    return instruction != null && instruction.has(flag);
  }

  /** Returns the lane of a constant, or nothing for any other node. */
  Optional<Lane> constant() {
    return holder instanceof Constant constant
        ? Optional.of(constant.lanes().get(lane))
        : Optional.empty();
  }

  /** Returns the value of a float constant that is not undef or poison. */
  Optional<SoftFloat> floatConstant() {
    return type instanceof Type.Floating format && constant().orElse(null) instanceof Lane.Bits bits
        ? Optional.of(Floats.value(format, bits))
        : Optional.empty();
  }

  boolean readsUndefOrPoison() {
    return operands.stream().anyMatch(LaneNode::isUndefOrPoison);
  }

  boolean isUndefOrPoison() {
    return constant().filter(value -> !(value instanceof Lane.Bits)).isPresent();
  }

  /** Returns whether this is an {@code fneg}, or its older spelling {@code fsub -0.0, x}. */
  boolean isNegation() {
    return opcode() == Opcode.FNEG
        || (opcode() == Opcode.FSUB
            && operands
                .get(0)
                .floatConstant()
                .filter(x -> x.isZero() && x.isNegative())
                .isPresent());
  }

  boolean isFence() {
    return opcode() == Opcode.ARITHMETIC_FENCE;
  }

  /** Returns whether the result may differ from the exact one. */
  boolean rounds() {
    return instruction != null && RewriteFlags.rounds(instruction) && !isNegation();
  }

  /** Returns whether this is a function that {@code afn} may approximate. */
  boolean isFunction() {
    // The step of nextafter depends on the format, so it is no function of real numbers.
    return instruction != null
        && RewriteFlags.isApproximable(instruction)
        && MathCalls.function(instruction).orElse(null) != MathFunction.NEXTAFTER;
  }

  /** Returns the rewrite flags, which count only where the node rounds. */
  Set<Flag> rewriteFlags() {
    return rounds() ? RewriteFlags.of(instruction()) : EnumSet.noneOf(Flag.class);
  }

  /** Returns whether the node is an operation on real numbers that {@link RealAlgebra} knows. */
  boolean isAlgebraic() {
    return switch (opcode()) {
      case FNEG, FABS, FPEXT, FPTRUNC, FADD, FSUB, FMUL, FDIV, FMA, FMULADD, LDEXP, SEXT, ZEXT ->
          true;
      case SITOFP, UITOFP -> operands.get(0).type().width() <= ((Type.Floating) type).precision();
      default -> isFunction() && !(instruction().type() instanceof Type.Struct);
    };
  }
}
