package dev.soundcheck.generators;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Removes what no terminator, assumption or side effect depends on. */
final class Liveness {
  private Liveness() {}

  static IrFunction prune(IrFunction function) {
    Map<String, Instruction> definitions = new HashMap<>();
    Deque<Instruction> work = new ArrayDeque<>();
    for (Instruction instruction : function.instructions()) {
      definitions.put(instruction.name(), instruction);
      if (isRoot(instruction)) {
        work.add(instruction);
      }
    }
    Set<String> live = new HashSet<>();
    while (!work.isEmpty()) {
      for (Operand operand : work.remove().operands()) {
        if (operand instanceof Register register && live.add(register.name())) {
          Optional.ofNullable(definitions.get(register.name())).ifPresent(work::add);
        }
      }
    }
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      blocks.add(
          new Block(
              block.label(),
              block.instructions().stream()
                  .filter(instruction -> isRoot(instruction) || live.contains(instruction.name()))
                  .toList()));
    }
    List<Parameter> parameters =
        function.parameters().stream().filter(p -> live.contains(p.name())).toList();
    return function
        .withBlocks(blocks)
        .withDeclaration(function.declaration().withParameters(parameters));
  }

  private static boolean isRoot(Instruction instruction) {
    return !instruction.hasResult()
        || (instruction.opcode() == Opcode.CALL && !instruction.call().isPure());
  }
}
