package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.rewrite.internal.edit.BlockRebuilder;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import java.util.Comparator;
import java.util.stream.Collectors;

/**
 * Puts the operands of commutative float operations in a canonical order. The set of results stays,
 * but the order says which NaN operand is offered first, and the source copies the target's
 * choices.
 */
final class FloatOperandOrder {
  /** How many operations deep two operands are compared. */
  private static final int DEPTH = 3;

  private FloatOperandOrder() {}

  static IrFunction canonical(IrFunction function) {
    Scope scope = new Scope(function);
    Comparator<Operand> order =
        Comparator.<Operand, String>comparing(operand -> outline(scope, operand, DEPTH))
            .thenComparing(Operand::toString);
    return BlockRebuilder.map(
        function,
        each ->
            // The attributes of a call belong to the positions of its arguments.
            each.opcode().shape() == Shape.FLOAT_BINARY
                    && each.opcode().isCommutative()
                    && !(each.detail() instanceof Detail.Call)
                ? each.withOperands(each.operands().stream().sorted(order).toList())
                : each);
  }

  /** Describes how an operand is computed without its names, which a pass may have changed. */
  private static String outline(Scope scope, Operand operand, int depth) {
    if (!(operand instanceof Register register)) {
      return "constant";
    }
    Instruction definition = scope.definition(register.name()).orElse(null);
    if (definition == null) {
      return "argument "
          + scope.function().parameters().stream()
              .map(Parameter::register)
              .toList()
              .indexOf(register);
    }
    if (depth == 0 || definition.opcode() == Opcode.PHI) {
      return definition.opcode() == Opcode.PHI ? "phi" : "operation";
    }
    return definition.operands().stream()
        .map(each -> outline(scope, each, depth - 1))
        .sorted()
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
