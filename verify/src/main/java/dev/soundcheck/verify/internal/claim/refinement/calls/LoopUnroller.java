package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.ir.internal.LoopForest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Unrolls a loop completely. The loop must have one latch, and be in LCSSA form: outside the loop,
 * only phis read its values.
 */
final class LoopUnroller {
  private static final String BEYOND = "beyond";

  private final String header;
  private final String latch;
  private final Set<String> labels;
  private final Set<String> names = new HashSet<>();
  private final int copies;

  private LoopUnroller(IrFunction function, Loop loop, int copies) {
    this.header = loop.header();
    this.latch = loop.latches().get(0);
    this.copies = copies;
    this.labels = Set.copyOf(loop.blocks());
    labels.forEach(label -> function.block(label).instructions().forEach(i -> names.add(i.name())));
  }

  /**
   * Returns a function without its only loop. To enter the loop's header more than {@code copies}
   * times becomes undefined behaviour.
   */
  static IrFunction unroll(IrFunction function, int copies) {
    Loop loop = new LoopForest(function).loops().get(0);
    return new LoopUnroller(function, loop, copies).rewrite(function);
  }

  private IrFunction rewrite(IrFunction function) {
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      if (!labels.contains(block.label())) {
        blocks.add(
            new Block(block.label(), block.instructions().stream().map(this::outside).toList()));
      } else if (block.label().equals(header)) {
        for (int copy = 0; copy < copies; copy++) {
          for (Block member : function.blocks()) {
            if (labels.contains(member.label())) {
              blocks.add(copy(member, copy));
            }
          }
        }
      }
    }
    blocks.add(new Block(BEYOND, List.of(Instruction.of(Opcode.UNREACHABLE, "", Type.VOID))));
    return function.withBlocks(blocks);
  }

  /** A phi at an exit gets an entry for each copy, and a branch to the loop goes to the first. */
  private Instruction outside(Instruction instruction) {
    if (instruction.opcode() != Opcode.PHI) {
      return Inliner.relabel(instruction, label -> label(label, 0));
    }
    List<Operand> operands = new ArrayList<>();
    List<String> from = new ArrayList<>();
    for (String label : instruction.labels()) {
      for (int copy = 0; copy < (labels.contains(label) ? copies : 1); copy++) {
        operands.add(value(instruction.incoming(label), copy));
        from.add(label(label, copy));
      }
    }
    return instruction.withOperands(operands).withDetail(new Detail.Labels(from));
  }

  private Block copy(Block block, int copy) {
    List<Instruction> instructions = new ArrayList<>();
    for (Instruction each : block.instructions()) {
      Instruction named = each.hasResult() ? each.withName(each.name() + "." + copy) : each;
      if (each.opcode() == Opcode.PHI && block.label().equals(header)) {
        List<String> from =
            each.labels().stream().filter(label -> label.equals(latch) == (copy > 0)).toList();
        instructions.add(
            named
                .withOperands(from.stream().map(l -> value(each.incoming(l), copy - 1)).toList())
                .withDetail(
                    new Detail.Labels(from.stream().map(l -> label(l, copy - 1)).toList())));
      } else {
        instructions.add(
            Inliner.relabel(
                    named, l -> label(l, each.isTerminator() && l.equals(header) ? copy + 1 : copy))
                .withOperands(each.operands().stream().map(o -> value(o, copy)).toList()));
      }
    }
    return new Block(label(block.label(), copy), instructions);
  }

  private String label(String label, int copy) {
    return !labels.contains(label) ? label : copy < copies ? label + "." + copy : BEYOND;
  }

  private Operand value(Operand operand, int copy) {
    return operand instanceof Register register && names.contains(register.name())
        ? new Register(register.name() + "." + copy, register.type())
        : operand;
  }
}
