package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.generators.Profile;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.util.List;
import java.util.stream.Collectors;

/** What a release of LLVM can read. */
record Dialect(int major) {
  private static int since(Opcode opcode, Flag flag) {
    return switch (flag) {
      case DISJOINT, NNEG -> 18;
      case SAMESIGN -> 20;
      case NUW, NSW -> opcode == Opcode.TRUNC ? 19 : 0;
      case EXACT, ZERO_IS_POISON, MIN_IS_POISON -> 0;
      case REASSOC, NNAN, NINF, NSZ, ARCP, CONTRACT, AFN -> 0;
    };
  }

  /** Returns the profile of the opcodes that this release has. */
  Profile profile() {
    return major >= 19
        ? Profile.everything()
        : Profile.everything().without(Opcode.UCMP, Opcode.SCMP);
  }

  /** Returns whether this release has every opcode of {@code function}. */
  boolean knows(IrFunction function) {
    return major >= 19
        || function.instructions().stream().noneMatch(i -> i.opcode().shape() == Shape.THREE_WAY);
  }

  /** Returns {@code function} without the flags and ranges that this release cannot read. */
  IrFunction lower(IrFunction function) {
    if (major >= 20) {
      return function;
    }
    List<Block> blocks =
        function.blocks().stream()
            .map(
                block ->
                    new Block(
                        block.label(), block.instructions().stream().map(this::lower).toList()))
            .toList();
    return function.withBlocks(blocks).withDeclaration(lower(function.declaration()));
  }

  private Instruction lower(Instruction instruction) {
    Instruction lowered =
        instruction.withFlags(
            instruction.flags().stream()
                .filter(flag -> since(instruction.opcode(), flag) <= major)
                .collect(Collectors.toSet()));
    if (major < 17 && instruction.type() instanceof Type.Vector) {
      lowered = lowered.withMetadata(Metadata.NONE);
    }
    if (instruction.detail() instanceof Detail.Call call) {
      List<ValueAttributes> arguments = call.arguments().stream().map(this::lower).toList();
      return lowered.withDetail(
          new Detail.Call(
              lower(call.callee()), lower(call.result()), arguments, call.attributes()));
    }
    return lowered;
  }

  private Declaration lower(Declaration declaration) {
    return new Declaration(
        declaration.name(),
        declaration.returnType(),
        lower(declaration.result()),
        declaration.parameters().stream()
            .map(p -> new Parameter(p.name(), p.type(), lower(p.attributes())))
            .toList(),
        declaration.variadic(),
        declaration.attributes());
  }

  private ValueAttributes lower(ValueAttributes attributes) {
    return major >= 19
        ? attributes
        : new ValueAttributes(
            attributes.noundef(), List.of(), attributes.returned(), attributes.others());
  }
}
