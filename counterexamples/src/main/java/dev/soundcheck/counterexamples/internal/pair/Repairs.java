package dev.soundcheck.counterexamples.internal.pair;

import dev.soundcheck.counterexamples.internal.shrink.AccessEdits;
import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Candidate repairs of a wrong pair: small edits that might make it right. A repair finds its
 * instruction by name, so it still applies after shrinking.
 */
final class Repairs {
  private static final int MOST_INSTRUCTIONS = 8;
  private static final int MOST_OPERANDS = 6;

  /** The other fast-math flags would only stop values from being compared. */
  private static final List<Flag> VALUE_FLAGS = List.of(Flag.NNAN, Flag.NINF, Flag.NSZ);

  /** The float operations that a fold may have taken for one another. */
  private static final List<Set<Opcode>> FLOAT_FAMILIES =
      List.of(
          Set.of(Opcode.FADD, Opcode.FSUB, Opcode.FMUL, Opcode.FDIV),
          Set.of(Opcode.FNEG, Opcode.FABS),
          Set.of(Opcode.MINNUM, Opcode.MAXNUM, Opcode.MINIMUM, Opcode.MAXIMUM),
          Set.of(Opcode.FLOOR, Opcode.CEIL, Opcode.FTRUNC, Opcode.ROUND, Opcode.RINT),
          Set.of(Opcode.UITOFP, Opcode.SITOFP),
          Set.of(Opcode.FPTOUI, Opcode.FPTOSI));

  private Repairs() {}

  /** Returns small edits of the instructions in which the sides differ, the likeliest first. */
  static List<UnaryOperator<Pair>> of(Pair pair) {
    Set<Instruction> shared = new HashSet<>(pair.shared());
    List<UnaryOperator<Pair>> repairs = new ArrayList<>();
    repairs.add(
        inTarget(f -> f.withDeclaration(Edits.withFewerAttributes(f.declaration()).get(1))));
    for (Instruction instruction : differing(pair.target(), shared)) {
      for (UnaryOperator<Instruction> edit : edits(instruction, pair.target())) {
        repairs.add(inTarget(function -> change(function, instruction, edit)));
      }
    }
    for (Instruction instruction : differing(pair.source(), shared)) {
      for (Flag flag :
          instruction.acceptsFastMath() ? VALUE_FLAGS : instruction.opcode().legalFlags()) {
        if (!instruction.has(flag)) {
          UnaryOperator<Instruction> add =
              old ->
                  old.withFlags(
                      Stream.concat(old.flags().stream(), Stream.of(flag))
                          .collect(Collectors.toSet()));
          repairs.add(
              p ->
                  new Pair(
                      Edits.change(p.source(), instruction.name(), add), p.target(), p.inputs()));
        }
      }
    }
    repairs.add(inTarget(f -> Edits.map(f, i -> Edits.bare(i).withFlags(Set.of()))));
    return repairs;
  }

  private static List<Instruction> differing(IrFunction function, Set<Instruction> shared) {
    return function.instructions().stream()
        .filter(i -> !shared.contains(i))
        .limit(MOST_INSTRUCTIONS)
        .toList();
  }

  private static UnaryOperator<Pair> inTarget(UnaryOperator<IrFunction> edit) {
    return pair -> new Pair(pair.source(), edit.apply(pair.target()), pair.inputs());
  }

  /**
   * An instruction without a result is identified by its opcode and labels, and a store by its
   * pointer.
   */
  private static IrFunction change(
      IrFunction function, Instruction wanted, UnaryOperator<Instruction> edit) {
    return Edits.map(
        function,
        i ->
            i.name().equals(wanted.name())
                    && i.opcode() == wanted.opcode()
                    && i.operands().size() == wanted.operands().size()
                    && (i.opcode() != Opcode.STORE || i.operand(1).equals(wanted.operand(1)))
                    && (i.hasResult() || i.labels().equals(wanted.labels()))
                ? edit.apply(i)
                : i);
  }

  private static List<UnaryOperator<Instruction>> edits(
      Instruction instruction, IrFunction function) {
    List<UnaryOperator<Instruction>> edits = new ArrayList<>();
    instruction.flags().forEach(flag -> edits.add(i -> Edits.without(i, flag)));
    if (!Edits.bare(instruction).equals(instruction)) {
      edits.add(Edits::bare);
    }
    if (instruction.detail() instanceof Detail.Access) {
      edits.add(AccessEdits::unaligned);
    }
    if (instruction.opcode() == Opcode.ICMP) {
      Arrays.stream(Comparison.values()).forEach(other -> edits.add(i -> i.withDetail(other)));
    }
    if (instruction.opcode() == Opcode.FCMP) {
      Arrays.stream(FloatComparison.values()).forEach(other -> edits.add(i -> i.withDetail(other)));
    }
    if (instruction.opcode() == Opcode.BR && instruction.labels().size() == 2) {
      edits.add(
          i -> i.withDetail(new Detail.Labels(List.of(i.labels().get(1), i.labels().get(0)))));
    }
    for (int position = 0;
        position < Math.min(instruction.operands().size(), MOST_OPERANDS);
        position++) {
      int index = position;
      if (index > 0
          && instruction.operand(index).type().equals(instruction.operand(index - 1).type())) {
        edits.add(
            i ->
                Edits.withOperand(
                    Edits.withOperand(i, index, i.operand(index - 1)),
                    index - 1,
                    i.operand(index)));
      }
      if (instruction.operand(index) instanceof Constant constant
          && Type.scalarOf(constant.type()) instanceof Type.Floating) {
        edits.add(i -> Edits.withOperand(i, index, negated(i.operand(index))));
      } else if (instruction.operand(index) instanceof Constant constant
          && !constant.type().mayHoldPointer()) {
        Stream.<UnaryOperator<BigInteger>>of(
                v -> v.add(BigInteger.ONE),
                v -> v.subtract(BigInteger.ONE),
                BigInteger::negate,
                BigInteger::not)
            .forEach(
                change ->
                    edits.add(i -> Edits.withOperand(i, index, changed(i.operand(index), change))));
      } else {
        for (String other : registers(function, instruction.operand(index))) {
          edits.add(i -> Edits.withOperand(i, index, new Register(other, i.operand(index).type())));
        }
      }
    }
    Opcode opcode = instruction.opcode();
    for (Opcode other : Opcode.values()) {
      if (other != opcode && areAlike(opcode, other)) {
        edits.add(
            i ->
                new Instruction(
                    other,
                    i.name(),
                    i.type(),
                    i.operands(),
                    i.flags().stream()
                        .filter(flag -> flag.isFastMath() || other.legalFlags().contains(flag))
                        .collect(Collectors.toSet()),
                    Detail.NONE,
                    Metadata.NONE,
                    0));
      }
    }
    return edits;
  }

  private static boolean areAlike(Opcode first, Opcode second) {
    return first.shape().isFloatingPoint()
        ? FLOAT_FAMILIES.stream().anyMatch(all -> all.contains(first) && all.contains(second))
        : first.shape() == second.shape() && first.isIntrinsic() == second.isIntrinsic();
  }

  private static Operand negated(Operand operand) {
    return changed(operand, bits -> bits.flipBit(operand.type().laneWidths().get(0) - 1));
  }

  private static List<String> registers(IrFunction function, Operand replaced) {
    return Stream.concat(
            function.parameters().stream().map(Parameter::register),
            function.instructions().stream()
                .filter(Instruction::hasResult)
                .map(Instruction::result))
        .filter(register -> register.type().equals(replaced.type()) && !register.equals(replaced))
        .limit(MOST_OPERANDS)
        .map(Register::name)
        .toList();
  }

  private static Operand changed(Operand operand, UnaryOperator<BigInteger> change) {
    if (!(operand instanceof Constant constant)) {
      return operand;
    }
    List<Lane> lanes = new ArrayList<>();
    for (int width : constant.type().laneWidths()) {
      Lane lane = constant.lanes().get(lanes.size());
      lanes.add(
          lane instanceof Lane.Bits bits ? Lane.of(width, change.apply(bits.unsigned())) : lane);
    }
    return new Constant(constant.type(), lanes);
  }
}
