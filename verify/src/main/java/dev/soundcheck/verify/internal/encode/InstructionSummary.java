package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What one instruction does on its own, for a caller that follows the control flow itself. Callees
 * and loads answer with new variables, and so does each undef literal.
 *
 * @param value the result, if there is one
 * @param undefined when the instruction has undefined behaviour
 * @param ends when it returns, traps or is a call that does not return, if it is not undefined
 * @param successors when a terminator goes to each block
 */
public record InstructionSummary(
    @Nullable ValueTerms value, Term undefined, Term ends, Map<String, Term> successors) {
  /**
   * Encodes an instruction other than a phi.
   *
   * @param operands the value of the register at each position, which is asked only for registers
   *     of modelled types
   */
  public static InstructionSummary of(
      Terms terms, IrFunction function, Instruction instruction, IntFunction<ValueTerms> operands) {
    Map<String, SymbolicValue> registers = new HashMap<>();
    List<Operand> numbered = new ArrayList<>(instruction.operands());
    for (int i = 0; i < numbered.size(); i++) {
      if (numbered.get(i) instanceof Register register && register.type().isModelled()) {
        numbered.set(i, new Register(Integer.toString(i), register.type()));
        registers.put(Integer.toString(i), operands.apply(i));
      }
    }
    Instruction renamed = instruction.withOperands(numbered);
    FunctionSummary behaviour = new FunctionSummary(terms);
    InstructionEncoder encoder =
        new InstructionEncoder(terms, function, new Environment(terms), behaviour);
    encoder.start(registers, terms.bool(true), Epoch.of(terms, 0));
    SymbolicValue result = encoder.execute(renamed);
    ValueTerms value =
        result == null || !instruction.hasResult() ? null : read(terms, encoder, result);
    Map<String, Term> successors = instruction.isTerminator() ? encoder.edges(renamed) : Map.of();
    // Execution need not go on after a volatile store, which is how a program crashes on purpose.
    boolean mayStop =
        instruction.opcode() == Opcode.STORE
            && ((Detail.Access) instruction.detail()).isVolatile()
            && !function.declaration().attributes().has(FunctionAttribute.WILLRETURN);
    Term ends =
        mayStop
            ? terms.variable("store.stops", 1)
            : terms.or(behaviour.returns(), behaviour.stops());
    return new InstructionSummary(value, behaviour.isUndefined(), ends, successors);
  }

  /** Applies a parameter's attributes to its argument. */
  public static InstructionSummary binding(
      Terms terms, IrFunction function, Parameter parameter, ValueTerms argument) {
    FunctionSummary behaviour = new FunctionSummary(terms);
    InstructionEncoder encoder =
        new InstructionEncoder(terms, function, new Environment(terms), behaviour);
    ValueTerms value = read(terms, encoder, encoder.bind(parameter, argument));
    return new InstructionSummary(value, behaviour.isUndefined(), terms.bool(false), Map.of());
  }

  private static ValueTerms read(Terms terms, InstructionEncoder encoder, SymbolicValue slot) {
    return encoder
        .reader()
        .read(slot, terms.bool(true), new Choice.Site(Choice.Purpose.RESULT, 0, 0));
  }
}
