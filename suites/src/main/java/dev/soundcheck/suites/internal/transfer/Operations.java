package dev.soundcheck.suites.internal.transfer;

import dev.soundcheck.generators.Values;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.semantics.Semantics;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The operations that a transfer function is asked about.
 *
 * @param widths the only widths, or none for every width
 */
public record Operations(List<Opcode> opcodes, List<Integer> widths, Semantics semantics) {
  private static final int NARROWEST_SAMPLED = 8;

  /** Returns every operation of LLVM that computes a scalar integer from scalar integers. */
  public static Operations all() {
    return new Operations(
        Stream.of(Opcode.values()).filter(ScalarOperation::covers).toList(),
        List.of(),
        Semantics.LLVM);
  }

  /** Returns just the opcodes that have a meaning at some of the widths. */
  public List<Opcode> possible() {
    List<Integer> tried = widths.isEmpty() ? List.of(16) : widths;
    return opcodes.stream()
        .filter(opcode -> tried.stream().anyMatch(width -> !at(opcode, width).isEmpty()))
        .toList();
  }

  /** Returns these operations with other opcodes. */
  public Operations with(List<Opcode> others) {
    return new Operations(others, widths, semantics);
  }

  boolean has(int width) {
    return widths.isEmpty() || widths.contains(width);
  }

  /** Returns the variants of an opcode whose widest integer has {@code width} bits. */
  List<ScalarOperation> at(Opcode opcode, int width) {
    List<Integer> narrower = IntStream.range(1, width).filter(this::has).boxed().toList();
    return ScalarOperation.variants(opcode, width, narrower, semantics);
  }

  /** Returns whether an earlier run's operation is one of these. */
  boolean contains(ScalarOperation operation) {
    Instruction instruction = operation.instruction();
    int widest =
        Math.max(Collections.max(operation.operandWidths()), operation.described().type().width());
    return opcodes.contains(instruction.opcode())
        && (widths.isEmpty()
            ? operation.hasMeaning()
            : has(widest)
                && at(instruction.opcode(), widest).stream()
                    .anyMatch(
                        each ->
                            each.operandWidths().equals(operation.operandWidths())
                                && each.instruction().type().equals(instruction.type())
                                && each.instruction().flags().equals(instruction.flags())));
  }

  /**
   * Draws a variant of an opcode that is {@link #possible}: at one of the widths, or a wide one.
   */
  ScalarOperation draw(Opcode opcode, Random random) {
    List<ScalarOperation> variants = List.of();
    while (variants.isEmpty()) {
      if (widths.isEmpty()) {
        int width = Values.widths().next(random);
        if (width >= NARROWEST_SAMPLED) {
          variants =
              ScalarOperation.variants(opcode, width, List.of(random.nextInt(1, width)), semantics);
        }
      } else {
        variants = at(opcode, widths.get(random.nextInt(widths.size())));
      }
    }
    return variants.get(random.nextInt(variants.size()));
  }
}
