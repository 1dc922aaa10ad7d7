package dev.soundcheck.generators;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.MemoryCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The mistakes of a pass on memory: it drops or moves an access, forwards a value past a store, or
 * promises too much of a pointer.
 */
final class MemorySlips {
  private final IrFunction function;
  private final Dice dice;
  private final Block block;
  private final List<Instruction> body;

  private MemorySlips(IrFunction function, Dice dice) {
    this.function = function;
    this.dice = dice;
    block = dice.pick(function.blocks());
    body = new ArrayList<>(block.instructions());
  }

  /** Returns a valid function with one such slip, or nothing if this attempt made none. */
  static Optional<IrFunction> attempt(IrFunction function, Dice dice) {
    IrFunction changed = new MemorySlips(function, dice).slip();
    boolean same =
        changed.blocks().equals(function.blocks())
            && changed.declaration().equals(function.declaration());
    return same || !Validator.isValid(changed) ? Optional.empty() : Optional.of(changed);
  }

  private IrFunction slip() {
    int at = dice.between(0, body.size() - 1);
    Instruction old = body.get(at);
    if (!(old.detail() instanceof Detail.Access) && old.opcode() != Opcode.CALL) {
      return function;
    }
    switch (dice.between(0, 8)) {
      case 0, 1 -> body.remove(at);
      case 2, 3, 4 -> body.add(dice.between(0, body.size() - 2), body.remove(at));
      case 5, 6 -> {
        return forwarded(old, at);
      }
      case 7 -> body.set(at, stricter(old));
      default -> {
        return dice.percent(50) ? function : promising();
      }
    }
    return withBody(UnaryOperator.identity());
  }

  /** Replaces a load by a value that was loaded or stored before it. */
  private IrFunction forwarded(Instruction load, int at) {
    List<Operand> earlier =
        body.subList(0, at).stream()
            .filter(other -> other.detail() instanceof Detail.Access)
            .map(other -> other.hasResult() ? other.result() : other.operand(0))
            .filter(value -> value.type().equals(load.type()))
            .toList();
    if (load.opcode() != Opcode.LOAD || earlier.isEmpty()) {
      return function;
    }
    Operand value = dice.pick(earlier);
    body.remove(at);
    return withBody(
        user ->
            user.withOperands(
                user.operands().stream().map(o -> o.equals(load.result()) ? value : o).toList()));
  }

  private Instruction stricter(Instruction old) {
    if (old.detail() instanceof Detail.Access access) {
      return old.withDetail(
          new Detail.Access(access.isVolatile(), Math.max(2, 2 * access.alignment())));
    }
    return MemoryCall.of(old).equals(Optional.of(MemoryCall.MEMMOVE))
        ? MemoryCallee.MEMCPY.call(old.operands().toArray(Operand[]::new))
        : old;
  }

  private IrFunction promising() {
    String promise =
        dice.pick(
            List.of(
                "noalias",
                "nonnull",
                "readonly",
                "align 2",
                "dereferenceable(2)",
                "captures(none)"));
    List<Parameter> parameters = new ArrayList<>(function.parameters());
    for (int i = 0; i < parameters.size(); i++) {
      Parameter old = parameters.get(i);
      if (old.type().equals(Type.POINTER)
          && old.attributes().others().isEmpty()
          && dice.percent(60)) {
        ValueAttributes more =
            new ValueAttributes(
                old.attributes().noundef(),
                List.of(),
                old.attributes().returned(),
                List.of(promise));
        parameters.set(i, new Parameter(old.name(), old.type(), more));
        break;
      }
    }
    return function.withDeclaration(function.declaration().withParameters(parameters));
  }

  private IrFunction withBody(UnaryOperator<Instruction> edit) {
    return function.withBlocks(
        function.blocks().stream()
            .map(
                b ->
                    new Block(
                        b.label(),
                        (b.equals(block) ? body : b.instructions()).stream().map(edit).toList()))
            .toList());
  }
}
