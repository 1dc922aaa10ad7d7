package dev.soundcheck.ir;

import static dev.soundcheck.ir.InstructionRules.invalid;

import java.util.List;
import java.util.Set;

/** Where attributes and metadata may stand, and which types they apply to. */
final class AttributeRules {
  private AttributeRules() {}

  static void check(Declaration declaration) {
    checkRanges(declaration.result(), declaration.returnType());
    for (Parameter parameter : declaration.parameters()) {
      if (parameter.type().equals(Type.VOID)) {
        throw new Invalid("a parameter cannot be void");
      }
      checkArgument(parameter.attributes(), parameter.type(), declaration.returnType());
    }
  }

  static void check(Instruction instruction) {
    List<Operand> operands = instruction.operands();
    for (ValueAttributes attributes : instruction.resultAttributes()) {
      checkRanges(attributes, instruction.type());
    }
    if (instruction.detail() instanceof Detail.Call call) {
      if (call.arguments().size() != operands.size()) {
        throw invalid(
            instruction, "needs attributes for each of its " + operands.size() + " arguments");
      }
      for (int i = 0; i < operands.size(); i++) {
        checkArgument(call.arguments().get(i), operands.get(i).type(), instruction.type());
      }
    }
    Opcode opcode = instruction.opcode();
    boolean callOrLoad = opcode == Opcode.CALL || opcode == Opcode.LOAD || opcode.isIntrinsic();
    if (!callOrLoad && !instruction.metadata().result().equals(ValueAttributes.NONE)) {
      throw invalid(instruction, "cannot have !range or !noundef, which are for loads and calls");
    }
    if (!instruction.metadata().result().others().isEmpty()
        && !(opcode == Opcode.LOAD && instruction.type().equals(Type.POINTER))) {
      throw invalid(instruction, "cannot have metadata that is for a load of a pointer");
    }
    int weights = instruction.metadata().branchWeights().size();
    int ways = opcode == Opcode.SELECT ? 2 : instruction.labels().size();
    if (weights != 0 && weights != ways) {
      throw invalid(instruction, "has " + weights + " branch weights for " + ways + " ways");
    }
  }

  private static void checkArgument(ValueAttributes attributes, Type type, Type returnType) {
    checkRanges(attributes, type);
    if (attributes.returned() && returnType.equals(Type.VOID) && type.isModelled()) {
      throw new Invalid("a function without a result cannot have a returned argument");
    }
  }

  private static void checkRanges(ValueAttributes attributes, Type type) {
    if (attributes.noundef() && type.equals(Type.VOID)) {
      throw new Invalid("noundef does not apply to void");
    }
    if (attributes.nofpclass() != 0 && type.isModelled() && !isFloats(type)) {
      throw new Invalid("nofpclass does not apply to " + type);
    }
    for (Interval range : attributes.ranges()) {
      if (!Type.isIntOrIntVector(type)
          || range.lower().bitLength() > type.width()
          || range.upper().bitLength() > type.width()
          || (range.lower().equals(range.upper()) && range.lower().signum() != 0)) {
        throw new Invalid("[" + range.lower() + "," + range.upper() + ") is no range of " + type);
      }
    }
  }

  /**
   * Returns whether fast-math flags and nofpclass apply: to floats, and arrays or structs of equal
   * such members.
   */
  static boolean isFloats(Type type) {
    if (type instanceof Type.Array array) {
      return !(array.element() instanceof Type.Struct) && isFloats(array.element());
    }
    Type part =
        type instanceof Type.Struct struct && Set.copyOf(struct.fields()).size() == 1
            ? struct.fields().get(0)
            : type;
    return Type.scalarOf(part) instanceof Type.Floating;
  }
}
