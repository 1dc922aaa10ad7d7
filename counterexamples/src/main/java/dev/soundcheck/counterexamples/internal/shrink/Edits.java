package dev.soundcheck.counterexamples.internal.shrink;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.VolatileAccess;
import dev.soundcheck.rewrite.internal.edit.BlockRebuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Small edits of a function's values, by name. The result may be invalid, so callers check it. */
public final class Edits {
  private Edits() {}

  /** Applies {@code edit} to every instruction. */
  public static IrFunction map(IrFunction function, UnaryOperator<Instruction> edit) {
    return BlockRebuilder.map(function, edit);
  }

  /** Applies {@code edit} to the instruction that defines {@code name}. */
  public static IrFunction change(
      IrFunction function, String name, UnaryOperator<Instruction> edit) {
    return map(function, old -> old.name().equals(name) ? edit.apply(old) : old);
  }

  /** Applies {@code edit} to every operand. */
  public static IrFunction mapOperands(IrFunction function, UnaryOperator<Operand> edit) {
    return map(
        function,
        instruction -> {
          List<Operand> operands = new ArrayList<>(instruction.operands());
          operands.replaceAll(edit);
          return operands.equals(instruction.operands())
              ? instruction
              : instruction.withOperands(operands);
        });
  }

  /** Removes the instructions that are {@code unwanted}, and leaves their uses as they are. */
  public static IrFunction remove(IrFunction function, Predicate<Instruction> unwanted) {
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      List<Instruction> instructions = new ArrayList<>(block.instructions());
      instructions.removeIf(unwanted);
      blocks.add(new Block(block.label(), instructions));
    }
    return function.withBlocks(blocks);
  }

  /**
   * Removes the instruction at {@code position} of {@link IrFunction#instructions()}, if there is
   * one.
   */
  public static IrFunction removeAt(IrFunction function, int position) {
    List<Block> blocks = new ArrayList<>();
    int index = position;
    for (Block block : function.blocks()) {
      List<Instruction> instructions = new ArrayList<>(block.instructions());
      if (index >= 0 && index < instructions.size()) {
        instructions.remove(index);
      }
      index -= block.instructions().size();
      blocks.add(new Block(block.label(), instructions));
    }
    return function.withBlocks(blocks);
  }

  /** Removes the instruction or parameter {@code name}, and makes its users read {@code value}. */
  public static IrFunction replace(IrFunction function, String name, Operand value) {
    IrFunction without =
        withoutParameters(remove(function, i -> i.name().equals(name)), Set.of(name));
    return mapOperands(
        without, old -> old instanceof Register r && r.name().equals(name) ? value : old);
  }

  /** Turns an instruction's result into a new last parameter of the same name. */
  public static IrFunction toParameter(IrFunction function, Parameter result) {
    List<Parameter> parameters = new ArrayList<>(function.parameters());
    parameters.add(result);
    return remove(function, instruction -> instruction.name().equals(result.name()))
        .withDeclaration(function.declaration().withParameters(parameters));
  }

  /** Removes the parameters with these names. */
  public static IrFunction withoutParameters(IrFunction function, Set<String> names) {
    List<Parameter> parameters = new ArrayList<>(function.parameters());
    return parameters.removeIf(parameter -> names.contains(parameter.name()))
        ? function.withDeclaration(function.declaration().withParameters(parameters))
        : function;
  }

  /**
   * Makes the function return {@code value}. A {@code ret} that the value does not dominate returns
   * zero, and the result's attributes are dropped.
   */
  public static IrFunction returning(IrFunction function, Operand value) {
    String home = function.entry().label();
    for (Block block : function.blocks()) {
      if (block.instructions().stream().anyMatch(i -> i.hasResult() && i.result().equals(value))) {
        home = block.label();
      }
    }
    ControlFlow flow = new ControlFlow(function);
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      List<Instruction> instructions = new ArrayList<>(block.instructions());
      if (block.terminator().opcode() == Opcode.RET) {
        Operand result = flow.dominates(home, block.label()) ? value : Constant.of(value.type(), 0);
        List<Operand> operands = value.type().equals(Type.VOID) ? List.of() : List.of(result);
        instructions.set(instructions.size() - 1, block.terminator().withOperands(operands));
      }
      blocks.add(new Block(block.label(), instructions));
    }
    Declaration old = function.declaration();
    return function
        .withBlocks(blocks)
        .withDeclaration(
            new Declaration(
                old.name(),
                value.type(),
                ValueAttributes.NONE,
                old.parameters(),
                old.variadic(),
                old.attributes()));
  }

  /** Returns {@code instruction} without {@code flag}. */
  public static Instruction without(Instruction instruction, Flag flag) {
    Set<Flag> flags = new HashSet<>(instruction.flags());
    flags.remove(flag);
    return instruction.withFlags(flags);
  }

  /** Returns {@code instruction} with another operand at {@code index}. */
  public static Instruction withOperand(Instruction instruction, int index, Operand operand) {
    List<Operand> operands = new ArrayList<>(instruction.operands());
    operands.set(index, operand);
    return instruction.withOperands(operands);
  }

  /** Returns {@code instruction} without its metadata and the attributes of its call site. */
  public static Instruction bare(Instruction instruction) {
    Instruction plain = instruction.withMetadata(Metadata.NONE);
    if (!(instruction.detail() instanceof Detail.Call call)) {
      return plain;
    }
    if (instruction.opcode().isIntrinsic()) {
      return plain.withDetail(Detail.NONE);
    }
    List<ValueAttributes> none = Collections.nCopies(call.arguments().size(), ValueAttributes.NONE);
    return plain.withDetail(
        new Detail.Call(call.callee(), ValueAttributes.NONE, none, FunctionAttributes.NONE));
  }

  /**
   * Returns variants of {@code instruction}: one without metadata and attributes, one without each
   * flag, and those of {@link AccessEdits#plainer}.
   */
  public static List<Instruction> plainer(Instruction instruction) {
    List<Instruction> plainer = new ArrayList<>(List.of(bare(instruction)));
    instruction.flags().forEach(flag -> plainer.add(without(instruction, flag)));
    plainer.remove(instruction);
    plainer.addAll(AccessEdits.plainer(instruction));
    return plainer;
  }

  /** Returns the function with no line numbers to tell its instructions apart. */
  public static IrFunction withoutLines(IrFunction function) {
    return map(
        function,
        i ->
            new Instruction(
                i.opcode(),
                i.name(),
                i.type(),
                i.operands(),
                i.flags(),
                i.detail(),
                i.metadata(),
                0));
  }

  /**
   * Returns variants of a declaration: without the function's attributes, without the result's, and
   * then without each parameter's.
   */
  public static List<Declaration> withFewerAttributes(Declaration old) {
    List<Declaration> withFewerAttributes = new ArrayList<>();
    withFewerAttributes.add(old.withAttributes(FunctionAttributes.NONE));
    withFewerAttributes.add(
        new Declaration(
            old.name(),
            old.returnType(),
            ValueAttributes.NONE,
            old.parameters(),
            old.variadic(),
            old.attributes()));
    for (int i = 0; i < old.parameters().size(); i++) {
      List<Parameter> parameters = new ArrayList<>(old.parameters());
      parameters.set(i, Parameter.of(parameters.get(i).name(), parameters.get(i).type()));
      withFewerAttributes.add(old.withParameters(parameters));
    }
    return withFewerAttributes;
  }

  /** Renames parameters, results and blocks. A name that {@code names} lacks stays. */
  public static IrFunction rename(IrFunction function, Map<String, String> names) {
    UnaryOperator<String> name = old -> names.getOrDefault(old, old);
    List<Parameter> parameters = new ArrayList<>(function.parameters());
    parameters.replaceAll(p -> new Parameter(name.apply(p.name()), p.type(), p.attributes()));
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      List<Instruction> instructions = new ArrayList<>(block.instructions());
      instructions.replaceAll(instruction -> rename(instruction, name));
      blocks.add(new Block(name.apply(block.label()), instructions));
    }
    return function
        .withBlocks(blocks)
        .withDeclaration(function.declaration().withParameters(parameters));
  }

  /** Renames what {@code instruction} defines, reads and branches to. */
  public static Instruction rename(Instruction instruction, UnaryOperator<String> name) {
    List<Operand> operands = new ArrayList<>(instruction.operands());
    operands.replaceAll(
        old -> old instanceof Register r ? new Register(name.apply(r.name()), r.type()) : old);
    Detail detail =
        instruction.detail() instanceof Detail.Labels labels
            ? new Detail.Labels(labels.names().stream().map(name).toList())
            : instruction.detail();
    return new Instruction(
        instruction.opcode(),
        instruction.hasResult() ? name.apply(instruction.name()) : "",
        instruction.type(),
        operands,
        instruction.flags(),
        detail,
        instruction.metadata(),
        instruction.line());
  }

  /**
   * Returns names that depend only on position, so that alpha-equivalent functions become equal.
   */
  public static Map<String, String> canonicalNames(IrFunction function) {
    Map<String, String> names = new HashMap<>();
    for (Parameter parameter : function.parameters()) {
      int index = names.size();
      names.put(parameter.name(), index < 3 ? "xyz".substring(index, index + 1) : "x" + index);
    }
    int blocks = 0;
    int values = 0;
    for (Block block : function.blocks()) {
      names.put(block.label(), blocks == 0 ? "entry" : "b" + blocks);
      blocks++;
      for (Instruction instruction : block.instructions()) {
        if (instruction.hasResult()) {
          names.put(instruction.name(), "v" + values++);
        }
      }
    }
    return names;
  }

  /**
   * Names the callees by the order of their first calls. Intrinsics, library functions and callees
   * that take or give a pointer keep their names, which may carry meaning.
   */
  public static IrFunction withCanonicalCallees(IrFunction function) {
    Map<String, String> names = new HashMap<>();
    return map(
        function,
        instruction -> {
          if (instruction.opcode() != Opcode.CALL
              || LibraryFunction.calledBy(instruction).isPresent()
              || instruction.call().callee().name().startsWith("llvm.")
              || function.globals().containsKey(instruction.call().callee().name())
              || instruction.type().mayHoldPointer()
              || instruction.operands().stream().anyMatch(o -> o.type().mayHoldPointer())) {
            return instruction;
          }
          Detail.Call call = instruction.call();
          String name = names.computeIfAbsent(call.callee().name(), old -> "callee" + names.size());
          return instruction.withDetail(
              new Detail.Call(
                  call.callee().withName(name),
                  call.result(),
                  call.arguments(),
                  call.attributes()));
        });
  }

  /** Returns the names that some instruction reads. */
  public static Set<String> used(IrFunction function) {
    Set<String> used = new HashSet<>();
    for (Instruction instruction : function.instructions()) {
      for (Operand operand : instruction.operands()) {
        if (operand instanceof Register register) {
          used.add(register.name());
        }
      }
    }
    return used;
  }

  /** Returns the names that neither an effect nor one of the {@code roots} depends on. */
  public static Set<String> dead(IrFunction function, Set<String> roots) {
    Map<String, Instruction> dead = new HashMap<>();
    Deque<Instruction> live = new ArrayDeque<>();
    for (Instruction instruction : function.instructions()) {
      if (hasEffect(instruction) || roots.contains(instruction.name())) {
        live.add(instruction);
      } else {
        dead.put(instruction.name(), instruction);
      }
    }
    while (!live.isEmpty()) {
      for (Operand operand : live.remove().operands()) {
        Instruction definition = operand instanceof Register r ? dead.remove(r.name()) : null;
        if (definition != null) {
          live.add(definition);
        }
      }
    }
    return dead.keySet();
  }

  /** Removes the instructions that are {@link #dead}. */
  public static IrFunction withoutDead(IrFunction function, Set<String> roots) {
    Set<String> dead = dead(function, roots);
    return dead.isEmpty()
        ? function
        : remove(function, instruction -> dead.contains(instruction.name()));
  }

  /** Returns whether {@code instruction} matters even if nothing reads it. */
  private static boolean hasEffect(Instruction instruction) {
    return !instruction.hasResult()
        || instruction.opcode() == Opcode.CALL
        || instruction.opcode() == Opcode.OPAQUE
        || VolatileAccess.is(instruction);
  }
}
