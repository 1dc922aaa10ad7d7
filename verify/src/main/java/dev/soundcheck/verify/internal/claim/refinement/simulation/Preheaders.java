package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.rewrite.internal.edit.BlockRebuilder;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Gives a loop of the source the preheader that the target has given it. Rotating an outer loop
 * makes that block its header, and the source needs a block to be cut at.
 */
final class Preheaders {
  private Preheaders() {}

  static IrFunction like(IrFunction source, Scope target) {
    IrFunction result = source;
    for (Loop theirs : target.forest().loops()) {
      String label = theirs.header();
      int suffix = label.lastIndexOf(".preheader");
      if (suffix > 0 && source.blocks().stream().noneMatch(block -> block.label().equals(label))) {
        Scope scope = new Scope(result);
        result =
            scope
                .forest()
                .headedBy(label.substring(0, suffix))
                .map(loop -> add(scope, loop, label))
                .orElse(result);
      }
    }
    return result;
  }

  private static IrFunction add(Scope scope, Loop loop, String label) {
    UnaryOperator<String> redirect = to -> to.equals(loop.header()) ? label : to;
    List<Block> blocks = new ArrayList<>();
    for (Block block : scope.function().blocks()) {
      List<Instruction> instructions = new ArrayList<>(block.instructions());
      if (block.label().equals(loop.header())) {
        List<Instruction> preheader = new ArrayList<>();
        for (Instruction phi : block.phis()) {
          // No name that was read can hold a null character.
          Instruction entering =
              BlockRebuilder.withEntries(
                      phi, from -> loop.contains(from) ? List.of() : List.of(from))
                  .withName(phi.name() + "\0" + label);
          Instruction staying =
              BlockRebuilder.withEntries(
                  phi, from -> loop.contains(from) ? List.of(from) : List.of());
          instructions.set(
              preheader.size(),
              staying
                  .withOperands(
                      Stream.concat(staying.operands().stream(), Stream.of(entering.result()))
                          .toList())
                  .withDetail(
                      new Detail.Labels(
                          Stream.concat(staying.labels().stream(), Stream.of(label)).toList())));
          preheader.add(entering);
        }
        preheader.add(
            Instruction.of(Opcode.BR, "", Type.VOID)
                .withDetail(new Detail.Labels(List.of(loop.header()))));
        blocks.add(new Block(label, preheader));
      } else if (!loop.contains(block.label()) && block.successors().contains(loop.header())) {
        instructions.set(
            instructions.size() - 1,
            block
                .terminator()
                .withDetail(new Detail.Labels(block.successors().stream().map(redirect).toList())));
      }
      blocks.add(new Block(block.label(), instructions));
    }
    return scope.function().withBlocks(blocks);
  }
}
