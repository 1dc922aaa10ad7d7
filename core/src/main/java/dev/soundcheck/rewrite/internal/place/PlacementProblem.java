package dev.soundcheck.rewrite.internal.place;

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
import dev.soundcheck.llvm.IrPrinter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A question for a {@link Placer}, in a form that stays valid while its function is edited.
 *
 * @param function has a parameter in the place of each new value that it uses
 * @param instructions the new ones, each after those of them that it reads
 */
public record PlacementProblem(IrFunction function, List<Instruction> instructions) {
  public PlacementProblem {
    instructions = List.copyOf(instructions);
  }

  /** Returns whether every name is defined once, and is read at the type that it has. */
  public boolean isWellFormed() {
    IrFunction host = host();
    Map<String, Type> types = new HashMap<>();
    host.parameters().forEach(parameter -> types.put(parameter.name(), parameter.type()));
    host.instructions().forEach(instruction -> types.put(instruction.name(), instruction.type()));
    for (Instruction instruction : instructions) {
      if (!instruction.operands().stream().allMatch(operand -> isDefined(operand, types))
          || types.put(instruction.name(), instruction.type()) != null) {
        return false;
      }
    }
    return function.parameters().stream().allMatch(p -> isDefined(p.register(), types));
  }

  /** Returns the function with poison wherever it is to read a new value. */
  public IrFunction host() {
    Set<String> fresh = names();
    UnaryOperator<Operand> blank =
        o -> o instanceof Register r && fresh.contains(r.name()) ? Constant.poison(r.type()) : o;
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      blocks.add(
          new Block(
              block.label(),
              block.instructions().stream()
                  .map(i -> i.withOperands(i.operands().stream().map(blank).toList()))
                  .toList()));
    }
    List<Parameter> kept =
        function.parameters().stream().filter(p -> !fresh.contains(p.name())).toList();
    return function.withDeclaration(function.declaration().withParameters(kept)).withBlocks(blocks);
  }

  /** Returns the operands that are to read new values. */
  public List<Use> uses() {
    Set<String> fresh = names();
    List<Use> uses = new ArrayList<>();
    for (Block block : function.blocks()) {
      for (int index = 0; index < block.instructions().size(); index++) {
        List<Operand> operands = block.instructions().get(index).operands();
        for (int i = 0; i < operands.size(); i++) {
          if (operands.get(i) instanceof Register register && fresh.contains(register.name())) {
            uses.add(new Use(register.name(), new InsertionPoint(block.label(), index), i));
          }
        }
      }
    }
    return uses;
  }

  /** Puts the question to the placer that {@code placers} makes for the function. */
  public Placement solveWith(Function<IrFunction, Placer> placers) {
    return placers.apply(host()).place(instructions, uses());
  }

  /** Returns the function, and then a function {@code @new} that holds the new instructions. */
  @Override
  public String toString() {
    Set<String> fresh = names();
    List<Parameter> read =
        instructions.stream()
            .flatMap(instruction -> instruction.operands().stream())
            .flatMap(o -> o instanceof Register r ? Stream.of(r) : Stream.empty())
            .filter(register -> !fresh.contains(register.name()))
            .distinct()
            .map(register -> Parameter.of(register.name(), register.type()))
            .toList();
    List<Instruction> body = new ArrayList<>(instructions);
    body.add(Instruction.of(Opcode.RET, "", Type.VOID));
    return IrPrinter.print(
        function.withDeclaration(function.declaration().withName("host")),
        new IrFunction(
            Declaration.of("new", Type.VOID, read), List.of(new Block("new.values", body))));
  }

  private Set<String> names() {
    return instructions.stream().map(Instruction::name).collect(Collectors.toSet());
  }

  private static boolean isDefined(Operand operand, Map<String, Type> types) {
    return !(operand instanceof Register register)
        || register.type().equals(types.get(register.name()));
  }
}
