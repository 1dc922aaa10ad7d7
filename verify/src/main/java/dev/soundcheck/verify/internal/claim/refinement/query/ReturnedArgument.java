package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.ValueAttributes;
import java.util.ArrayList;
import java.util.List;

/**
 * The attribute {@code returned} on a definition, which lets a caller use the argument in place of
 * the result. Such a function has two views: its body, and its body with each {@code ret} changed
 * to return the argument. A target that gains the attribute must refine the source in both views,
 * and a source that has it may be refined in either.
 */
public final class ReturnedArgument {
  private ReturnedArgument() {}

  /** Returns the position of the returned parameter, or -1. */
  public static int index(IrFunction function) {
    List<Parameter> parameters = function.parameters();
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i).attributes().returned()) {
        return i;
      }
    }
    return -1;
  }

  /** Returns whether the two views may differ, as some {@code ret} names another value. */
  public static boolean hasTwoViews(IrFunction function) {
    int index = index(function);
    if (index < 0) {
      return false;
    }
    Parameter parameter = function.parameters().get(index);
    return parameter.type().equals(function.declaration().returnType())
        && function.instructions().stream()
            .anyMatch(
                i -> i.opcode() == Opcode.RET && !i.operands().contains(parameter.register()));
  }

  /** Returns whether the target's callers may see something that its body alone does not show. */
  public static boolean isGained(IrFunction source, IrFunction target) {
    return hasTwoViews(target) && index(target) != index(source);
  }

  /** Returns the view in which each {@code ret} returns the argument. */
  public static IrFunction callersView(IrFunction function) {
    List<Operand> argument = List.of(function.parameters().get(index(function)).register());
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      List<Instruction> instructions = new ArrayList<>(block.instructions());
      instructions.replaceAll(i -> i.opcode() == Opcode.RET ? i.withOperands(argument) : i);
      blocks.add(new Block(block.label(), instructions));
    }
    return function.withBlocks(blocks);
  }

  /** Returns the function without the attribute. */
  public static IrFunction bodysView(IrFunction function) {
    List<Parameter> parameters = new ArrayList<>();
    for (Parameter parameter : function.parameters()) {
      ValueAttributes old = parameter.attributes();
      ValueAttributes kept =
          new ValueAttributes(old.noundef(), old.ranges(), false, old.others(), old.nofpclass());
      parameters.add(new Parameter(parameter.name(), parameter.type(), kept));
    }
    return function.withDeclaration(function.declaration().withParameters(parameters));
  }
}
