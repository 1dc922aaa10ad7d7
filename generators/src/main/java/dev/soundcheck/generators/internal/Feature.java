package dev.soundcheck.generators.internal;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A shape that makes a function an interesting test. Suites count how often each occurs. */
public enum Feature {
  /** Some value is a vector. */
  VECTOR,
  /** Some value is a struct. */
  STRUCT,
  /** Some value is wider than 64 bits. */
  WIDE,
  /** Some instruction has a flag. */
  FLAG,
  /** {@code undef} is written. */
  UNDEF,
  /** {@code poison} is written. */
  POISON,
  /** Some register is read twice. */
  REUSE,
  /** There is a division or remainder. */
  DIVISION,
  /** A declared function is called. */
  CALL,
  /** Something is assumed. */
  ASSUME,
  /** Some block has two successors. */
  BRANCH,
  /** There is a phi. */
  PHI,
  /** The graph has a cycle. */
  LOOP,
  /** Some cycle can be entered at two blocks. */
  IRREDUCIBLE,
  /** Some value is a float. */
  FLOAT;

  /** Returns the features of {@code function}. */
  public static List<Feature> of(IrFunction function) {
    return Stream.of(values()).filter(feature -> feature.occursIn(function)).toList();
  }

  /** Returns whether {@code function} has this feature. */
  public boolean occursIn(IrFunction function) {
    return switch (this) {
      case VECTOR -> anyValue(function, value -> Type.isVector(value.type()));
      case STRUCT -> anyValue(function, value -> value.type() instanceof Type.Struct);
      case WIDE ->
          anyValue(
              function,
              v ->
                  !v.type().mayHoldPointer()
                      && v.type().laneWidths().stream().anyMatch(w -> w > 64));
      case FLAG -> any(function, instruction -> !instruction.flags().isEmpty());
      case UNDEF -> anyValue(function, value -> value instanceof Constant c && c.hasUndef());
      case POISON -> anyValue(function, value -> value instanceof Constant c && c.hasPoison());
      case REUSE -> {
        Set<Operand> seen = new HashSet<>();
        yield anyValue(function, value -> value instanceof Register && !seen.add(value));
      }
      case DIVISION -> any(function, instruction -> instruction.opcode().isDivision());
      case CALL -> any(function, instruction -> instruction.opcode() == Opcode.CALL);
      case ASSUME -> any(function, instruction -> instruction.opcode() == Opcode.ASSUME);
      case FLOAT -> Floats.occurIn(function);
      case BRANCH -> function.blocks().stream().anyMatch(block -> block.successors().size() > 1);
      case PHI -> any(function, instruction -> instruction.opcode() == Opcode.PHI);
      case LOOP -> function.blocks().size() > 1 && new ControlFlow(function).hasCycle();
      case IRREDUCIBLE -> function.blocks().size() > 2 && isIrreducible(function);
    };
  }

  private static boolean any(IrFunction function, Predicate<Instruction> test) {
    return function.instructions().stream().anyMatch(test);
  }

  private static boolean anyValue(IrFunction function, Predicate<Operand> test) {
    return any(function, instruction -> instruction.operands().stream().anyMatch(test));
  }

  private static boolean isIrreducible(IrFunction function) {
    ControlFlow flow = new ControlFlow(function);
    for (Block block : flow.reversePostOrder()) {
      for (String to : block.successors()) {
        if (flow.isRetreating(block.label(), to) && !flow.dominates(to, block.label())) {
          return true;
        }
      }
    }
    return false;
  }

  /** Returns the name in lower case. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
