package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.rewrite.internal.edit.BlockRebuilder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Rewrites a pair into the form that the product program needs. The source does as before, and the
 * target at least all that it did.
 */
final class PairNormalization {
  private final Map<String, Parameter> literals = new LinkedHashMap<>();
  private final IrFunction source;
  private final IrFunction target;

  PairNormalization(IrFunction originalSource, IrFunction originalTarget) {
    IrFunction ours =
        BlockRebuilder.map(
            FloatOperandOrder.canonical(pruned(originalSource)), this::withoutUndefLiterals);
    IrFunction theirs =
        BlockRebuilder.map(
            FloatOperandOrder.canonical(pruned(originalTarget)), this::withoutUndefLiterals);
    source = withLiteralParameters(ours);
    target = FloatSinking.toMatch(source, withLiteralParameters(theirs));
  }

  IrFunction source() {
    return source;
  }

  IrFunction target() {
    return target;
  }

  /** Returns how many parameters were added at the end. Each is always undef. */
  int addedParameters() {
    return literals.size();
  }

  /** Drops the edges that a constant condition never takes, so that a dead loop is no loop. */
  private static IrFunction pruned(IrFunction function) {
    return BlockRebuilder.withoutUnreachable(
        BlockRebuilder.map(function, PairNormalization::folded));
  }

  private static Instruction folded(Instruction branch) {
    if (branch.opcode() != Opcode.BR
        || branch.operands().isEmpty()
        || !(branch.operand(0) instanceof Constant condition
            && condition.lanes().get(0) instanceof Lane.Bits bit)) {
      return branch;
    }
    Detail taken = new Detail.Labels(List.of(branch.labels().get(1 - bit.unsigned().intValue())));
    return branch.withOperands(List.of()).withDetail(taken);
  }

  /**
   * An undef literal is the same as an undef argument, since each use of either chooses anew.
   * Literals in corresponding places on the two sides share a parameter, so that the source can
   * follow the target.
   */
  private Instruction withoutUndefLiterals(Instruction instruction) {
    List<Operand> operands = new ArrayList<>(instruction.operands());
    int count = 0;
    for (int i = 0; i < operands.size(); i++) {
      if (operands.get(i) instanceof Constant constant
          && constant.hasUndef()
          && constant.equals(Constant.undef(constant.type()))) {
        // No name that was read can hold a null character.
        String name = "\0" + instruction.name() + " " + count++ + " " + constant.type();
        operands.set(
            i,
            literals
                .computeIfAbsent(name, unused -> Parameter.of(name, constant.type()))
                .register());
      }
    }
    return instruction.withOperands(operands);
  }

  private IrFunction withLiteralParameters(IrFunction function) {
    List<Parameter> parameters = new ArrayList<>(function.parameters());
    parameters.addAll(literals.values());
    return function.withDeclaration(function.declaration().withParameters(parameters));
  }
}
