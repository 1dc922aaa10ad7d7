package dev.soundcheck.rewrite.internal.match;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Effects;
import dev.soundcheck.rewrite.internal.edit.RewriteContext;
import java.util.Optional;

/** Recognises small shapes of IR that several rewrites speak of. */
public final class PatternMatch {
  /** How far up the definitions a question about a value is followed. */
  public static final int DEPTH = 6;

  private PatternMatch() {}

  public static boolean isInteger(Type type) {
    return type instanceof Type.Int || type instanceof Type.Vector;
  }

  /** Returns X if the instruction is {@code xor X, -1}, undef and poison lanes aside. */
  public static Optional<Operand> inverted(Instruction xor) {
    if (xor.opcode() == Opcode.XOR) {
      for (int i = 0; i < 2; i++) {
        if (xor.operand(i) instanceof Constant mask
            && filled(mask).equals(Optional.of(Constant.of(mask.type(), -1)))) {
          return Optional.of(xor.operand(1 - i));
        }
      }
    }
    return Optional.empty();
  }

  /**
   * Returns the constant with its first defined lane copied over those that are undef or poison,
   * which refines it; or nothing if no lane is defined.
   */
  public static Optional<Constant> filled(Constant constant) {
    return constant.lanes().stream()
        .filter(Lane.Bits.class::isInstance)
        .findFirst()
        .map(
            first ->
                new Constant(
                    constant.type(),
                    constant.lanes().stream()
                        .map(l -> l instanceof Lane.Bits ? l : first)
                        .toList()));
  }

  /** Returns false only if all uses of {@code operand} see one value, or poison. */
  public static boolean mayBeUndef(Operand operand, RewriteContext context) {
    return mayBeUndef(operand, context, DEPTH);
  }

  private static boolean mayBeUndef(Operand operand, RewriteContext context, int depth) {
    if (operand instanceof Constant constant) {
      return constant.hasUndef();
    }
    Instruction instruction = context.definition(operand).orElse(null);
    if (instruction == null) {
      return context.parameter(operand).map(p -> !p.attributes().noundef()).orElse(true);
    }
    if (instruction.opcode() == Opcode.FREEZE
        || instruction.resultAttributes().stream().anyMatch(ValueAttributes::noundef)) {
      return false;
    }
    return depth == 0
        || !Effects.isPure(instruction)
        || instruction.operands().stream().anyMatch(o -> mayBeUndef(o, context, depth - 1));
  }

  /**
   * Returns false only if each lane of a vector draws from its undef independently, which it does
   * not in {@code select i1 undef, <0, 0>, <1, 1>}.
   */
  public static boolean mayTieLanes(Operand operand, RewriteContext context) {
    return mayTieLanes(operand, context, DEPTH);
  }

  private static boolean mayTieLanes(Operand operand, RewriteContext context, int depth) {
    Instruction instruction = context.definition(operand).orElse(null);
    if (instruction == null
        || operand.type() instanceof Type.Int
        || !mayBeUndef(operand, context, depth)) {
      return false;
    }
    return switch (instruction.opcode()) {
      // Only a returned argument brings undef out of a call.
      case CALL -> instruction.call().returnedArgument().isPresent();
      case LOAD -> false;
      case BITCAST, OPAQUE -> true;
      default -> {
        int chooser = instruction.opcode() == Opcode.INSERT_ELEMENT ? 2 : 0;
        boolean choosesForAll =
            chooser == 2
                || (instruction.opcode() == Opcode.SELECT
                    && instruction.operand(0).type() instanceof Type.Int);
        yield depth == 0
            || instruction.operands().size() > 3
            || (choosesForAll && mayBeUndef(instruction.operand(chooser), context))
            || instruction.operands().stream().anyMatch(o -> mayTieLanes(o, context, depth - 1));
      }
    };
  }
}
