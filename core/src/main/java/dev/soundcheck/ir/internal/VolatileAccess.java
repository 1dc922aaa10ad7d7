package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A volatile access is observable, in order with the calls that have side effects. So it is stated
 * as such a call, to a function that touches none of the program's memory.
 */
public final class VolatileAccess {
  private static final ValueAttributes ADDRESS_ONLY =
      new ValueAttributes(false, List.of(), false, List.of("captures(address)", "readnone"));

  private VolatileAccess() {}

  public static boolean is(Instruction instruction) {
    if (instruction.detail() instanceof Detail.Access access) {
      return access.isVolatile();
    }
    return MemoryCall.isVolatile(instruction);
  }

  /**
   * Returns the call that stands for a volatile access. It takes the access's operands, and for a
   * load also what memory holds. The result of a load is what a device answers.
   */
  public static Instruction event(Instruction access) {
    boolean loads = access.opcode() == Opcode.LOAD;
    List<Operand> operands = new ArrayList<>(access.operands());
    if (loads) {
      operands.add(Constant.poison(access.type()));
    }
    List<Parameter> parameters = new ArrayList<>();
    for (Operand operand : operands) {
      boolean isAddress =
          operand.type().equals(Type.POINTER) && isAddress(access, parameters.size());
      parameters.add(
          new Parameter("", operand.type(), isAddress ? ADDRESS_ONLY : ValueAttributes.NONE));
    }
    FunctionAttributes attributes =
        loads
            ? FunctionAttributes.of(FunctionAttribute.NOUNWIND, FunctionAttribute.WILLRETURN)
            : FunctionAttributes.of(FunctionAttribute.NOUNWIND);
    String what = MemoryCall.of(access).map(Enum::name).orElse(access.opcode().mnemonic());
    Declaration callee =
        Declaration.of("volatile " + what.toLowerCase(Locale.ROOT), access.type(), parameters)
            .withAttributes(
                attributes.withMemory(
                    MemoryEffects.NONE.with(
                        MemoryEffects.Location.INACCESSIBLEMEM, MemoryEffects.Access.READWRITE)));
    return new Instruction(
        Opcode.CALL,
        access.name(),
        access.type(),
        operands,
        Set.of(),
        Detail.Call.to(callee),
        Metadata.NONE,
        access.line());
  }

  /** Returns whether an operand of the event is an address that is accessed, rather than data. */
  public static boolean isAddress(Instruction access, int operand) {
    return access.opcode() == Opcode.CALL
        ? access.operand(operand).type().equals(Type.POINTER)
        : operand == (access.opcode() == Opcode.LOAD ? 0 : 1);
  }
}
