package dev.soundcheck.counterexamples.internal.pair;

import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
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

  private Repairs() {}

  /** Returns small edits of the instructions in which the sides differ, the likeliest first. */
  static List<UnaryOperator<Pair>> of(Pair pair) {
    Set<Instruction> shared = new HashSet<>(pair.shared());
    List<UnaryOperator<Pair>> repairs = new ArrayList<>();
    // The identity repairs a failure that needs poison or undef inputs, as samples have none.
    repairs.add(UnaryOperator.identity());
    repairs.add(
        inTarget(f -> f.withDeclaration(Edits.withFewerAttributes(f.declaration()).get(1))));
    for (Instruction instruction : differing(pair.target(), shared)) {
      for (UnaryOperator<Instruction> edit : edits(instruction, pair.target())) {
        repairs.add(inTarget(function -> change(function, instruction, edit)));
      }
    }
    for (Instruction instruction : differing(pair.source(), shared)) {
      for (Flag flag : instruction.opcode().legalFlags()) {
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

  /** An instruction without a result is identified by its opcode and labels. */
  private static IrFunction change(
      IrFunction function, Instruction wanted, UnaryOperator<Instruction> edit) {
    return Edits.map(
        function,
        i ->
            i.name().equals(wanted.name())
                    && i.opcode() == wanted.opcode()
                    && i.operands().size() == wanted.operands().size()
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
    if (instruction.opcode() == Opcode.ICMP) {
      Arrays.stream(Comparison.values()).forEach(other -> edits.add(i -> i.withDetail(other)));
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
      if (instruction.operand(index) instanceof Constant) {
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
      if (other != opcode
          && other.shape() == opcode.shape()
          && other.isIntrinsic() == opcode.isIntrinsic()) {
        edits.add(
            i ->
                new Instruction(
                    other,
                    i.name(),
                    i.type(),
                    i.operands(),
                    i.flags().stream()
                        .filter(other.legalFlags()::contains)
                        .collect(Collectors.toSet()),
                    Detail.NONE,
                    Metadata.NONE,
                    0));
      }
    }
    return edits;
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
