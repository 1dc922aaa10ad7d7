package dev.soundcheck.ir;

import dev.soundcheck.text.internal.Names;
import java.util.List;

/**
 * Validates one instruction on its own: its flags, detail and constants here, and the rest by
 * {@link TypeRules} and {@link AttributeRules}.
 */
final class InstructionRules {
  private InstructionRules() {}

  static void check(Instruction instruction, Type returnType) {
    checkForm(instruction);
    Type result = TypeRules.resultType(instruction, returnType);
    if (!result.equals(instruction.type())) {
      throw invalid(instruction, "gives " + result + ", not " + instruction.type());
    }
    if (instruction.hasResult() == result.equals(Type.VOID)) {
      throw invalid(
          instruction, instruction.hasResult() ? "has no result to name" : "needs a name");
    }
    AttributeRules.check(instruction);
  }

  /** Names an instruction without printing it, which only a valid one allows. */
  static String describe(Instruction instruction) {
    return (instruction.hasResult() ? Names.local(instruction.name()) + " = " : "")
        + name(instruction);
  }

  static String name(Instruction instruction) {
    return instruction.opcode() == Opcode.OPAQUE ? "instruction" : instruction.opcode().mnemonic();
  }

  static Invalid invalid(Instruction instruction, String predicate) {
    return new Invalid("this " + name(instruction) + " " + predicate);
  }

  private static void checkForm(Instruction instruction) {
    List<Operand> operands = instruction.operands();
    for (Flag flag : instruction.flags()) {
      if (flag.isFastMath()
          ? !acceptsFastMath(instruction)
          : !instruction.opcode().legalFlags().contains(flag)) {
        throw invalid(instruction, "cannot be " + flag.keyword());
      }
    }
    Detail detail = instruction.detail();
    boolean fits =
        switch (instruction.opcode().shape()) {
          case COMPARE -> detail instanceof Comparison;
          case FLOAT_COMPARE -> detail instanceof FloatComparison;
          case SHUFFLE, EXTRACT_VALUE, INSERT_VALUE -> detail instanceof Detail.Indices;
          case PHI, BRANCH, SWITCH -> detail instanceof Detail.Labels;
          case CALL -> detail instanceof Detail.Call;
          case LOAD, STORE -> detail instanceof Detail.Access;
          case GEP -> detail instanceof Detail.Indexed;
          case ALLOCA -> detail instanceof Detail.Allocation;
          case OPAQUE ->
              detail instanceof Detail.Verbatim text && text.pieces().size() == operands.size() + 1;
          default ->
              detail instanceof Detail.None
                  || (detail instanceof Detail.Bundles && instruction.opcode() == Opcode.ASSUME)
                  || (detail instanceof Detail.Call && instruction.opcode().isIntrinsic());
        };
    if (!fits) {
      throw invalid(instruction, "cannot have the detail " + detail);
    }
    for (int i = 0; i < operands.size(); i++) {
      if (operands.get(i).type().equals(Type.VOID)) {
        throw Invalid.operand(i, "an operand cannot be void");
      }
      if (operands.get(i) instanceof Constant constant && isPartlyUndef(constant)) {
        throw Invalid.operand(i, "only an argument may be partly undef");
      }
      checkConstant(operands.get(i), i);
    }
  }

  private static void checkConstant(Operand operand, int position) {
    if (operand instanceof Operand.Expression expression) {
      Instruction operation = expression.operation();
      if (!operation.opcode().isPure()
          || operation.operands().stream().anyMatch(Register.class::isInstance)) {
        throw Invalid.operand(position, "a constant expression only computes on constants");
      }
      try {
        check(operation.withName("value"), Type.VOID);
      } catch (Invalid inside) {
        throw Invalid.operand(position, inside.reason);
      }
    } else if (operand instanceof Operand.Aggregate aggregate && !aggregate.members().isEmpty()) {
      List<Operand> members = aggregate.members();
      if (!members.stream().map(Operand::type).toList().equals(TypeRules.members(aggregate.type()))
          || members.stream().anyMatch(Register.class::isInstance)) {
        throw Invalid.operand(position, "these members are no constant of " + aggregate.type());
      }
      members.forEach(member -> checkConstant(member, position));
    }
  }

  /** LLVM also allows the flags on some types that are not modelled, such as scalable vectors. */
  private static boolean acceptsFastMath(Instruction instruction) {
    return instruction.acceptsFastMath() || !instruction.type().isModelled();
  }

  private static boolean isPartlyUndef(Constant constant) {
    for (Lane lane : constant.lanes()) {
      if (lane instanceof Lane.Undef undef && !undef.among().isEmpty()) {
        return true;
      }
    }
    return false;
  }
}
