package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.generators.Profile;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.DenormalMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a release of LLVM can read. */
record Dialect(int major) {
  private static int since(Opcode opcode) {
    return switch (opcode) {
      case IS_FPCLASS -> 15;
      case LDEXP, FREXP, REDUCE_FMINIMUM, REDUCE_FMAXIMUM -> 17;
      case EXP10 -> 18;
      case UCMP, SCMP, TAN, ASIN, ACOS, ATAN, SINH, COSH, TANH -> 19;
      case ATAN2, SINCOS -> 20;
      case MODF -> 21;
      case CLMUL -> 22;
      // The last four were there before, but took no vectors.
      case MINIMUMNUM, MAXIMUMNUM, LRINT, LLRINT, LROUND, LLROUND -> 20;
      default -> 0;
    };
  }

  private static int since(Instruction instruction, Flag flag) {
    Opcode opcode = instruction.opcode();
    return switch (flag) {
      case DISJOINT -> 18;
      case NNEG -> opcode == Opcode.UITOFP ? 19 : 18;
      case SAMESIGN -> 20;
      case NUW, NSW, NUSW -> opcode == Opcode.TRUNC || opcode == Opcode.GEP ? 19 : 0;
      case INBOUNDS, EXACT, ZERO_IS_POISON, MIN_IS_POISON -> 0;
      case REASSOC, NNAN, NINF, NSZ, ARCP, CONTRACT, AFN ->
          opcode.shape() == Shape.FLOAT_CAST || instruction.type() instanceof Type.Struct ? 20 : 0;
    };
  }

  /** Before LLVM 15 each pointer is written as an {@code i8*}, which suits no other pointee. */
  private static int since(String attribute) {
    return switch (attribute) {
      case "byval", "sret" -> 15;
      case "writable" -> 18;
      default -> 0;
    };
  }

  /** Returns the profile of the integer opcodes that this release has. */
  Profile profile() {
    return known(Profile.everything());
  }

  /** Returns the profile of all the opcodes that this release has, in these formats or in all. */
  Profile floats(Type.Floating... formats) {
    return known(Profile.floats(formats));
  }

  private Profile known(Profile profile) {
    return profile.withOpcodes(profile.opcodes().stream().filter(o -> since(o) <= major).toList());
  }

  /** Returns whether this release has every opcode of {@code function}. */
  boolean knows(IrFunction function) {
    return function.instructions().stream().allMatch(i -> since(i.opcode()) <= major);
  }

  /** Returns {@code function} without the flags and attributes that this release cannot read. */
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
                .filter(flag -> since(instruction, flag) <= major)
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
        lower(declaration.attributes()));
  }

  /** The dynamic denormal mode came with LLVM 17. */
  private FunctionAttributes lower(FunctionAttributes attributes) {
    Map<String, String> carried = new HashMap<>(attributes.carried());
    for (String name : List.of(DenormalMode.ATTRIBUTE, DenormalMode.FLOAT_ATTRIBUTE)) {
      if (major < 17 && DenormalMode.parse(carried.getOrDefault(name, "")).isDynamic()) {
        carried.remove(name);
      }
    }
    return new FunctionAttributes(attributes.modelled(), attributes.promises(), carried);
  }

  private ValueAttributes lower(ValueAttributes attributes) {
    return major >= 19
        ? attributes
        : new ValueAttributes(
            attributes.noundef(),
            List.of(),
            attributes.returned(),
            attributes.others().stream().filter(word -> since(word) <= major).toList(),
            major >= 17 ? attributes.nofpclass() : 0,
            attributes.pointee().filter(unused -> since("byval") <= major));
  }
}
