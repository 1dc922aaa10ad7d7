package dev.soundcheck.counterexamples.internal.shrink;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.ValueAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Edits of what a function says of memory: alignments, pointer attributes and globals. */
public final class AccessEdits {
  private AccessEdits() {}

  /** Returns a load or a store that promises no alignment, and anything else as it is. */
  public static Instruction unaligned(Instruction instruction) {
    return instruction.detail() instanceof Detail.Access access
        ? instruction.withDetail(new Detail.Access(access.isVolatile(), 1))
        : instruction;
  }

  /** Returns variants of an access: one that is not aligned, and one that is not volatile. */
  static List<Instruction> plainer(Instruction instruction) {
    return instruction.detail() instanceof Detail.Access access
        ? Stream.of(
                unaligned(instruction),
                instruction.withDetail(new Detail.Access(false, access.alignment())))
            .filter(other -> !other.equals(instruction))
            .toList()
        : List.of();
  }

  /** Removes one attribute of the parameter at {@code index}, such as {@code noalias}. */
  public static IrFunction withoutAttribute(IrFunction function, int index, String attribute) {
    List<Parameter> parameters = new ArrayList<>(function.parameters());
    Parameter parameter = parameters.get(index);
    List<String> others = new ArrayList<>(parameter.attributes().others());
    others.remove(attribute);
    parameters.set(
        index,
        new Parameter(
            parameter.name(), parameter.type(), withOthers(parameter.attributes(), others)));
    return function.withDeclaration(function.declaration().withParameters(parameters));
  }

  /**
   * Returns {@code old} with other {@link ValueAttributes#others}, and a type only if one needs it.
   */
  public static ValueAttributes withOthers(ValueAttributes old, List<String> others) {
    boolean typed =
        others.stream().anyMatch(other -> other.startsWith("byval") || other.startsWith("sret"));
    return new ValueAttributes(
        old.noundef(),
        old.ranges(),
        old.returned(),
        others,
        old.nofpclass(),
        old.pointee().filter(type -> typed));
  }

  /** Removes the globals that neither an instruction nor the initialiser of a used global names. */
  public static IrFunction withoutUnusedGlobals(IrFunction function) {
    if (function.globals().isEmpty()) {
      return function;
    }
    Deque<Operand> work = new ArrayDeque<>();
    function.instructions().forEach(instruction -> work.addAll(instruction.operands()));
    Map<String, Global> used = new HashMap<>();
    while (!work.isEmpty()) {
      rename(
          work.remove(),
          name -> {
            Global global = function.globals().get(name);
            if (global != null && used.put(name, global) == null) {
              global.initializer().ifPresent(work::add);
            }
            return name;
          });
    }
    return function.withGlobals(used.values());
  }

  /** Renames the globals whose addresses {@code operand} holds. */
  public static Operand rename(Operand operand, UnaryOperator<String> name) {
    UnaryOperator<List<Operand>> all =
        parts -> parts.stream().map(part -> rename(part, name)).toList();
    if (operand instanceof Operand.Address address) {
      return new Operand.Address(name.apply(address.global()));
    } else if (operand instanceof Operand.Expression expression) {
      Instruction operation = expression.operation();
      return new Operand.Expression(operation.withOperands(all.apply(operation.operands())));
    } else if (operand instanceof Operand.Aggregate aggregate) {
      return new Operand.Aggregate(aggregate.type(), all.apply(aggregate.members()));
    }
    return operand;
  }

  /** Renames the globals among a witness's blocks. The empty name makes a block an ordinary one. */
  public static Inputs rename(Inputs inputs, UnaryOperator<String> name) {
    List<MemoryBlock> blocks = new ArrayList<>(inputs.memory());
    blocks.replaceAll(
        b ->
            b.global().isEmpty()
                ? b
                : new MemoryBlock(
                    b.id(),
                    name.apply(b.global()),
                    b.address(),
                    b.size(),
                    b.kind(),
                    b.bytes(),
                    b.fill()));
    return inputs.withMemory(blocks);
  }
}
