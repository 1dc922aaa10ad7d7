package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Floats;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/** How many times each register uses each argument that may be undef: never, once, or more. */
final class UndefUseCounts {
  private final IrFunction function;
  private final Map<String, Map<String, Integer>> reads = new HashMap<>();

  /**
   * @param undef the positions of the parameters that may be undef
   */
  UndefUseCounts(IrFunction function, Set<Integer> undef) {
    this.function = function;
    for (int position : undef) {
      String name = function.parameters().get(position).name();
      reads.put(name, Map.of(name, 1));
    }
    for (boolean changed = !undef.isEmpty(); changed; ) {
      changed = false;
      for (Instruction instruction : function.instructions()) {
        Map<String, Integer> counts = instruction.hasResult() ? counts(instruction) : Map.of();
        changed |= !counts.isEmpty() && !counts.equals(reads.put(instruction.name(), counts));
      }
    }
  }

  boolean reaches(String register) {
    return reads.containsKey(register);
  }

  /**
   * Returns whether no choice for undef outlives its use, as a freeze's would. Such a source takes
   * one path.
   */
  boolean isForgetful() {
    return reads.isEmpty()
        || function.instructions().stream()
            .noneMatch(
                instruction ->
                    instruction.opcode() == Opcode.FREEZE || isPureCallOnUndef(instruction));
  }

  /**
   * Returns whether each value that the function shows or checks uses each undef argument at most
   * once, and need not be noundef.
   */
  boolean isLinear() {
    for (int i = 0; i < function.parameters().size(); i++) {
      if (function.parameters().get(i).attributes().noundef()
          && reaches(function.parameters().get(i).name())) {
        return false;
      }
    }
    for (Instruction instruction : function.instructions()) {
      boolean checked =
          instruction.isTerminator()
              || instruction.opcode() == Opcode.ASSUME
              || instruction.opcode() == Opcode.CALL;
      boolean strict =
          instruction.opcode() == Opcode.RET && function.declaration().result().noundef();
      for (int i = 0; i < instruction.operands().size(); i++) {
        Map<String, Integer> counts = of(instruction.operand(i));
        boolean noundef =
            strict || instruction.operandAttributes(i).stream().anyMatch(ValueAttributes::noundef);
        if ((checked && counts.containsValue(2)) || (noundef && !counts.isEmpty())) {
          return false;
        }
      }
      Map<String, Integer> result = instruction.hasResult() ? of(instruction.result()) : Map.of();
      if ((instruction.opcode().isDivision() && result.containsValue(2))
          || (!result.isEmpty()
              && instruction.resultAttributes().stream().anyMatch(ValueAttributes::noundef))
          || isPureCallOnUndef(instruction)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns, in order, the float operations that may read undef, each with what it reads. Such an
   * operation chooses its NaN anew at each use.
   */
  List<Map.Entry<Shape, Map<String, Integer>>> choosingAtEachUse() {
    return function.instructions().stream()
        .filter(each -> Floats.isNondeterministic(each) && reaches(each.name()))
        .map(each -> Map.entry(each.opcode().shape(), of(each.result())))
        .toList();
  }

  /**
   * Returns whether each operation of {@link #choosingAtEachUse} reads its undef arguments on every
   * path and in every lane. Where it reads none, it chooses only once.
   */
  boolean alwaysChoosesAtEachUse() {
    // A greatest fixed point, from all that each register may read.
    Map<String, Set<String>> surely = new HashMap<>();
    reads.forEach((name, counts) -> surely.put(name, new HashSet<>(counts.keySet())));
    for (boolean changed = true; changed; ) {
      changed = false;
      for (Instruction instruction : function.instructions()) {
        Set<String> own = surely.get(instruction.name());
        changed |= own != null && own.removeIf(origin -> !surelyReads(instruction, origin, surely));
      }
    }
    return function.instructions().stream()
        .filter(Floats::isNondeterministic)
        .allMatch(
            each ->
                !reaches(each.name())
                    || of(each.result()).keySet().equals(surely.get(each.name())));
  }

  private static boolean surelyReads(
      Instruction instruction, String origin, Map<String, Set<String>> surely) {
    List<Boolean> read =
        instruction.operands().stream()
            .map(
                operand ->
                    operand instanceof Register register
                        && surely.getOrDefault(register.name(), Set.of()).contains(origin))
            .toList();
    return switch (instruction.opcode()) {
      case PHI -> !read.contains(false);
      case SELECT -> read.get(0) || (read.get(1) && read.get(2));
      case SHUFFLE, INSERT_ELEMENT, INSERT_VALUE -> read.get(0) && read.get(1);
      default -> read.contains(true);
    };
  }

  private boolean isPureCallOnUndef(Instruction instruction) {
    return instruction.opcode() == Opcode.CALL
        && instruction.call().isPure()
        && instruction.operands().stream().anyMatch(operand -> !of(operand).isEmpty());
  }

  /** A phi reads one operand, a shuffle each many times, and a callee's result is never undef. */
  private Map<String, Integer> counts(Instruction instruction) {
    if (instruction.opcode() == Opcode.CALL && LibraryFunction.calledBy(instruction).isEmpty()) {
      OptionalInt returned = instruction.call().returnedArgument();
      return returned.isPresent() ? of(instruction.operand(returned.getAsInt())) : Map.of();
    }
    Map<String, Integer> counts = new HashMap<>();
    for (Operand operand : instruction.operands()) {
      of(operand)
          .forEach(
              (origin, count) ->
                  counts.merge(
                      origin,
                      instruction.opcode() == Opcode.SHUFFLE ? 2 : count,
                      instruction.opcode() == Opcode.PHI ? Math::max : (a, b) -> 2));
    }
    return counts;
  }

  private Map<String, Integer> of(Operand operand) {
    return operand instanceof Register register
        ? reads.getOrDefault(register.name(), Map.of())
        : Map.of();
  }
}
