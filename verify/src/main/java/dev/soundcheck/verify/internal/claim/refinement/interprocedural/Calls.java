package dev.soundcheck.verify.internal.claim.refinement.interprocedural;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.verify.internal.encode.CallTerms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Small questions about calls, and edits of whole functions. */
final class Calls {
  private Calls() {}

  /** Returns whether an instruction calls a function by name, with that function's type. */
  static boolean isPlain(Instruction instruction) {
    return instruction.opcode() == Opcode.CALL
        && !instruction.call().isIndirect()
        && !instruction.metadata().carried().containsKey(CallTerms.MISTYPED);
  }

  static String callee(Instruction call) {
    return call.call().callee().name();
  }

  static Stream<Instruction> of(IrFunction caller, String callee) {
    return caller.instructions().stream()
        .filter(each -> isPlain(each) && callee(each).equals(callee));
  }

  static boolean uses(IrFunction function, Operand value) {
    return function.instructions().stream().anyMatch(each -> each.operands().contains(value));
  }

  /** Returns whether an operand is one value, with no undef or poison in it. */
  static boolean isDefinedConstant(Operand operand) {
    return operand instanceof Constant constant && !constant.hasUndef() && !constant.hasPoison();
  }

  /** Returns whether attributes make it undefined to pass poison. */
  static boolean forbidPoison(List<ValueAttributes> attributes) {
    return attributes.stream().anyMatch(ValueAttributes::noundef)
        || PointerAttributes.of(attributes).impliesNoundef();
  }

  static boolean gainsNonnull(ValueAttributes old, ValueAttributes now) {
    return now.others().contains("nonnull") && !old.others().contains("nonnull");
  }

  /** Returns the old attributes with the range and the {@code nonnull} that the new ones have. */
  static ValueAttributes withLimitsOf(ValueAttributes old, ValueAttributes now) {
    List<String> others = new ArrayList<>(old.others());
    if (gainsNonnull(old, now)) {
      others.add("nonnull");
    }
    return new ValueAttributes(
        old.noundef(),
        now.ranges().isEmpty() ? old.ranges() : now.ranges(),
        old.returned(),
        others,
        old.nofpclass(),
        old.pointee());
  }

  static IrFunction map(IrFunction function, UnaryOperator<Instruction> edit) {
    return function.withBlocks(
        function.blocks().stream()
            .map(
                block -> new Block(block.label(), block.instructions().stream().map(edit).toList()))
            .toList());
  }

  /** Applies {@code edit} to each plain call of {@code callee}. */
  static IrFunction mapCalls(IrFunction caller, String callee, UnaryOperator<Instruction> edit) {
    return map(
        caller, each -> isPlain(each) && callee(each).equals(callee) ? edit.apply(each) : each);
  }

  /** Replaces operands, also inside constant expressions. */
  static IrFunction substitute(IrFunction function, Map<Operand, Operand> replacements) {
    return replacements.isEmpty()
        ? function
        : map(function, each -> substitute(each, replacements));
  }

  private static Instruction substitute(
      Instruction instruction, Map<Operand, Operand> replacements) {
    return instruction.withOperands(
        instruction.operands().stream()
            .map(
                operand ->
                    operand instanceof Operand.Expression constant
                        ? new Operand.Expression(substitute(constant.operation(), replacements))
                        : replacements.getOrDefault(operand, operand))
            .toList());
  }
}
