package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MathCalls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Where undef meets a function's float choices. An operation makes its choice once, as a freeze
 * does, unless it reads undef: then each use of its result computes it again, and chooses anew.
 */
final class FloatUndefs {
  /** Stands for every literal undef, beside the positions of the parameters. */
  private static final int LITERAL = -1;

  private final IrFunction function;
  private final Map<String, Instruction> definitions = new HashMap<>();
  private final List<Instruction> choosing;

  FloatUndefs(IrFunction function) {
    this.function = function;
    this.choosing = function.instructions().stream().filter(Floats::isNondeterministic).toList();
    for (Instruction instruction : choosing.isEmpty() ? choosing : function.instructions()) {
      definitions.put(instruction.name(), instruction);
    }
  }

  /**
   * Returns whether this function may choose once where {@code target} depends on undef.
   *
   * <p>LLVM moves float operations across selects, and so under arguments that they did not read.
   * That such an operation then chooses anew at each use is not held against the target, if this
   * function reads those arguments too.
   */
  boolean choosesOnceUnder(IrFunction target) {
    if (choosing.isEmpty()) {
      return false;
    }
    Set<Integer> theirs = undefSources(target, target.instructions());
    theirs.removeIf(i -> i != LITERAL && function.parameters().get(i).attributes().noundef());
    boolean moved =
        !theirs.contains(LITERAL)
            && target.instructions().stream().anyMatch(Floats::isNondeterministic)
            && undefSources(function, function.instructions()).containsAll(theirs);
    return choosing.stream()
        .filter(each -> !moved || choosesAnyInteger(each) || hasChoiceThatIsGone(each, target))
        .anyMatch(each -> !undefSources(function, slice(List.of(each))).containsAll(theirs));
  }

  /**
   * Returns whether a float operation may read a literal undef that has no effect on its operands,
   * as in {@code and undef, 0}. The model then lets the operation choose more often than it may.
   */
  boolean mayReadMaskedUndef() {
    List<Instruction> masks =
        slice(choosing).stream().skip(choosing.size()).filter(FloatUndefs::mayMask).toList();
    return undefSources(function, slice(masks)).contains(LITERAL);
  }

  /** An operation has not just moved if the target has no choice of the same kind. */
  private static boolean hasChoiceThatIsGone(Instruction instruction, IrFunction target) {
    return Stream.<Predicate<Instruction>>of(
            each -> MathCalls.lowered(each).has(Flag.NSZ), each -> each.opcode() == Opcode.FMULADD)
        .anyMatch(kind -> kind.test(instruction) && target.instructions().stream().noneMatch(kind));
  }

  private static boolean choosesAnyInteger(Instruction instruction) {
    return switch (MathCalls.lowered(instruction).opcode()) {
      case LRINT, LLRINT, LROUND, LLROUND, FREXP -> true;
      default -> false;
    };
  }

  /** The other instructions read only the lanes that they pass on, or keep an undef's effect. */
  private static boolean mayMask(Instruction instruction) {
    List<Operand> operands = instruction.operands();
    return switch (MathCalls.lowered(instruction).opcode()) {
      case PHI, SHUFFLE -> false;
      case EXTRACT_VALUE, INSERT_VALUE -> !Floats.occurIn(operands.get(0).type());
      case EXTRACT_ELEMENT, INSERT_ELEMENT ->
          !(operands.get(operands.size() - 1) instanceof Constant);
      case SELECT -> !Floats.readsOneArm(instruction);
      case BITCAST, MINNUM, MAXNUM, MINIMUM, MAXIMUM, MINIMUMNUM, MAXIMUMNUM, COPYSIGN -> true;
      default -> !Floats.occurIn(instruction.type());
    };
  }

  /** Returns the backward slice: these instructions, and then all whose results they use. */
  private List<Instruction> slice(List<Instruction> roots) {
    List<Instruction> slice = new ArrayList<>(roots);
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < slice.size(); i++) {
      for (Operand operand : slice.get(i).operands()) {
        Instruction definition =
            operand instanceof Register register ? definitions.get(register.name()) : null;
        if (definition != null
            && definition.opcode() != Opcode.FREEZE
            && seen.add(definition.name())) {
          slice.add(definition);
        }
      }
    }
    return slice;
  }

  /** Returns the positions of the parameters that the instructions read, and {@link #LITERAL}. */
  private static Set<Integer> undefSources(IrFunction function, List<Instruction> instructions) {
    List<Register> parameters = function.parameters().stream().map(Parameter::register).toList();
    Set<Integer> read = new HashSet<>();
    for (Instruction instruction : instructions) {
      for (Operand operand : instruction.operands()) {
        if (operand instanceof Constant constant && constant.hasUndef()) {
          read.add(LITERAL);
        } else if (operand instanceof Register register && parameters.contains(register)) {
          read.add(parameters.indexOf(register));
        }
      }
    }
    return read;
  }
}
