package dev.soundcheck.counterexamples.internal.shrink;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.rewrite.internal.edit.BlockRebuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The reduction passes for one function. Every candidate is valid. An edit also removes the code
 * that it makes dead. Code that was dead before is removed only by an edit of its own, since that
 * code may trigger the bug.
 */
public final class FunctionPasses {
  private final Set<String> kept;

  private FunctionPasses(Set<String> kept) {
    this.kept = kept;
  }

  /**
   * Returns the passes, for {@link Size#of(IrFunction...)}. The values and blocks {@code kept}
   * stay.
   */
  public static List<Pass<IrFunction>> keeping(Set<String> kept) {
    List<Pass<IrFunction>> all = new ArrayList<>(keepingTypes(kept));
    all.add(function -> Pass.over(LaneChoice.of(function), choice -> choice.function(function)));
    all.add(function -> Pass.over(WidthReduction.of(1, function), plan -> plan.function(function)));
    all.add(function -> Pass.over(FormatReduction.of(function), plan -> plan.function(function)));
    return all;
  }

  /** As {@link #keeping}, without lanes and widths, for a caller that has more to retype. */
  public static List<Pass<IrFunction>> keepingTypes(Set<String> kept) {
    FunctionPasses passes = new FunctionPasses(kept);
    List<Pass<IrFunction>> all = new ArrayList<>();
    Stream.<Function<IrFunction, List<Supplier<IrFunction>>>>of(
            passes::unused,
            FunctionPasses::results,
            FunctionPasses::branches,
            FunctionPasses::effects,
            FunctionPasses::values,
            FunctionPasses::parameters,
            FunctionPasses::attributesAndFlags,
            FunctionPasses::constants)
        .forEach(edits -> all.add(passes.checked(edits)));
    // Without dead code removal: the faulty value may be used only by a branch or a call.
    all.add(function -> Pass.over(effects(function), edit -> passes.checked(edit.get())));
    all.add(function -> Pass.over(branches(function), edit -> passes.checked(edit.get())));
    return all;
  }

  private Pass<IrFunction> checked(Function<IrFunction, List<Supplier<IrFunction>>> edits) {
    return function -> {
      Set<String> roots = new HashSet<>(Edits.dead(function, kept));
      roots.addAll(kept);
      return Pass.over(
          edits.apply(function),
          edit -> checked(AccessEdits.withoutUnusedGlobals(Edits.withoutDead(edit.get(), roots))));
    };
  }

  private Optional<IrFunction> checked(IrFunction edited) {
    boolean keeps = kept.isEmpty() || Edits.canonicalNames(edited).keySet().containsAll(kept);
    return keeps && Validator.isValid(edited) ? Optional.of(edited) : Optional.empty();
  }

  private List<Supplier<IrFunction>> unused(IrFunction function) {
    List<Supplier<IrFunction>> edits = new ArrayList<>();
    edits.add(() -> Edits.withoutDead(BlockRebuilder.withoutUnreachable(function), kept));
    edits.add(() -> BlockRebuilder.withoutUnreachable(function));
    return edits;
  }

  /** Tries returning nothing, and then the earliest values first, as they leave the least. */
  private static List<Supplier<IrFunction>> results(IrFunction function) {
    List<Supplier<IrFunction>> edits = new ArrayList<>();
    edits.add(() -> Edits.returning(function, Constant.VOID));
    for (Instruction instruction : function.instructions()) {
      if (instruction.hasResult() && instruction.type().isModelled()) {
        edits.add(() -> Edits.returning(function, instruction.result()));
      }
    }
    return edits;
  }

  private static List<Supplier<IrFunction>> branches(IrFunction function) {
    List<Supplier<IrFunction>> edits = new ArrayList<>();
    for (Block block : function.blocks()) {
      String label = block.label();
      Instruction terminator = block.terminator();
      if (!block.successors().isEmpty()) {
        edits.add(() -> BlockEdits.leave(function, label));
      }
      if (block.successors().size() == 1) {
        edits.add(() -> BlockEdits.merge(function, label).orElse(function));
        edits.add(() -> BlockEdits.skip(function, label).orElse(function));
      }
      if (!terminator.operands().isEmpty()) {
        new LinkedHashSet<>(block.successors())
            .forEach(to -> edits.add(() -> BlockEdits.jump(function, label, to)));
      }
      if (terminator.opcode() == Opcode.SWITCH) {
        terminator.operands().stream()
            .skip(1)
            .forEach(value -> edits.add(() -> BlockEdits.withoutCase(function, label, value)));
      }
    }
    return edits;
  }

  private static List<Supplier<IrFunction>> effects(IrFunction function) {
    Set<String> used = Edits.used(function);
    List<Supplier<IrFunction>> edits = new ArrayList<>();
    List<Instruction> instructions = function.instructions();
    for (int i = 0; i < instructions.size(); i++) {
      int position = i;
      if (!instructions.get(i).isTerminator() && !used.contains(instructions.get(i).name())) {
        edits.add(() -> Edits.removeAt(function, position));
      }
    }
    return edits;
  }

  /**
   * Replaces values from the last to the first, since replacing a value also removes the operands
   * that only it uses.
   */
  private static List<Supplier<IrFunction>> values(IrFunction function) {
    List<Supplier<IrFunction>> edits = new ArrayList<>();
    List<Instruction> instructions = function.instructions();
    for (int i = instructions.size() - 1; i >= 0; i--) {
      Instruction instruction = instructions.get(i);
      if (!instruction.hasResult() || !instruction.type().isModelled()) {
        continue;
      }
      edits.add(
          () -> Edits.toParameter(function, Parameter.of(instruction.name(), instruction.type())));
      Set<Operand> values = new LinkedHashSet<>(instruction.operands());
      values.removeIf(
          value -> !value.type().equals(instruction.type()) || value.equals(instruction.result()));
      values.addAll(plain(instruction.type()));
      values.forEach(value -> edits.add(() -> Edits.replace(function, instruction.name(), value)));
    }
    return edits;
  }

  private static List<Supplier<IrFunction>> parameters(IrFunction function) {
    List<Supplier<IrFunction>> edits = new ArrayList<>();
    Map<Type, Register> firstOfType = new HashMap<>();
    for (Parameter parameter : function.parameters()) {
      Set<Operand> values = new LinkedHashSet<>();
      Optional.ofNullable(firstOfType.putIfAbsent(parameter.type(), parameter.register()))
          .ifPresent(values::add);
      if (parameter.type().isModelled()) {
        values.addAll(plain(parameter.type()));
      } else {
        edits.add(() -> Edits.withoutParameters(function, Set.of(parameter.name())));
      }
      values.forEach(value -> edits.add(() -> Edits.replace(function, parameter.name(), value)));
    }
    return edits;
  }

  private static List<Supplier<IrFunction>> attributesAndFlags(IrFunction function) {
    List<Supplier<IrFunction>> edits = new ArrayList<>();
    for (Declaration withFewerAttributes : Edits.withFewerAttributes(function.declaration())) {
      if (!withFewerAttributes.equals(function.declaration())) {
        edits.add(() -> function.withDeclaration(withFewerAttributes));
      }
    }
    for (int i = 0; i < function.parameters().size(); i++) {
      int index = i;
      function
          .parameters()
          .get(i)
          .attributes()
          .others()
          .forEach(other -> edits.add(() -> AccessEdits.withoutAttribute(function, index, other)));
    }
    for (Instruction instruction : function.instructions()) {
      Edits.plainer(instruction)
          .forEach(edited -> edits.add(() -> swap(function, instruction, edited)));
    }
    return edits;
  }

  private static List<Supplier<IrFunction>> constants(IrFunction function) {
    List<Supplier<IrFunction>> edits = new ArrayList<>();
    for (Instruction instruction : function.instructions()) {
      for (int i = 0; i < instruction.operands().size(); i++) {
        int index = i;
        if (instruction.operand(i) instanceof Constant constant) {
          Simpler.than(constant).stream()
              .limit(12)
              .forEach(
                  simpler ->
                      edits.add(
                          () ->
                              swap(
                                  function,
                                  instruction,
                                  Edits.withOperand(instruction, index, simpler))));
        }
      }
    }
    return edits;
  }

  private static IrFunction swap(IrFunction function, Instruction old, Instruction edited) {
    return Edits.map(function, instruction -> instruction.equals(old) ? edited : instruction);
  }

  private static List<Constant> plain(Type type) {
    if (type.mayHoldPointer()) {
      return List.of(Constant.of(type, 0));
    }
    if (Type.scalarOf(type) instanceof Type.Floating) {
      return List.of(Constant.of(type, 0), Floats.constant(type, 1), Floats.constant(type, -1));
    }
    return List.of(Constant.of(type, 0), Constant.of(type, 1), Constant.of(type, -1));
  }
}
