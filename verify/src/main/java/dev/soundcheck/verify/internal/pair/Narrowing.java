package dev.soundcheck.verify.internal.pair;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.verify.internal.term.Bits;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A pair with all its integers made narrower. That is another claim, so its verdict is only a hint:
 * it says what was covered, and suggests witnesses to try at the real width.
 */
final class Narrowing {
  private final int from;
  private final int to;
  private boolean faithful = true;

  Narrowing(int from, int to) {
    this.from = from;
    this.to = to;
  }

  /** Returns the one width above i1 that the functions use, or 0 if there are several. */
  static int soleWidth(IrFunction source, IrFunction target) {
    Set<Integer> widths = new HashSet<>();
    for (IrFunction function : List.of(source, target)) {
      function.parameters().forEach(parameter -> widths.addAll(parameter.type().laneWidths()));
      function
          .instructions()
          .forEach(instruction -> widths.addAll(instruction.type().laneWidths()));
    }
    widths.remove(1);
    return widths.size() == 1 ? widths.iterator().next() : 0;
  }

  /** Returns the narrower function, unless some constant or attribute has no counterpart there. */
  Optional<IrFunction> of(IrFunction function) {
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      blocks.add(new Block(block.label(), block.instructions().stream().map(this::of).toList()));
    }
    IrFunction narrow = function.withBlocks(blocks).withDeclaration(of(function.declaration()));
    return faithful && Validator.isValid(narrow) ? Optional.of(narrow) : Optional.empty();
  }

  /**
   * Returns wide arguments that resemble the narrow ones: extended either way, or moved to the top.
   */
  List<List<Constant>> widened(List<Constant> arguments, List<Parameter> parameters) {
    List<Function<Lane.Bits, BigInteger>> ways =
        List.of(
            bits -> bits.signed(to),
            Lane.Bits::unsigned,
            bits -> bits.unsigned().shiftLeft(from - to),
            bits -> fromSign(bits, to, from).orElse(bits.signed(to)));
    List<List<Constant>> all = new ArrayList<>();
    for (Function<Lane.Bits, BigInteger> way : ways) {
      List<Constant> wide = new ArrayList<>();
      for (Constant argument : arguments) {
        wide.add(
            mapped(
                argument,
                to,
                parameters.get(wide.size()).type(),
                bits -> Lane.of(from, way.apply(bits))));
      }
      all.add(wide);
    }
    return all;
  }

  private Declaration of(Declaration declaration) {
    faithful &= declaration.result().ranges().isEmpty();
    List<Parameter> parameters = new ArrayList<>();
    for (Parameter parameter : declaration.parameters()) {
      faithful &= parameter.attributes().ranges().isEmpty();
      parameters.add(new Parameter(parameter.name(), of(parameter.type()), parameter.attributes()));
    }
    return new Declaration(
        declaration.name(),
        of(declaration.returnType()),
        declaration.result(),
        parameters,
        declaration.variadic(),
        declaration.attributes());
  }

  private Instruction of(Instruction instruction) {
    faithful &=
        instruction.resultAttributes().stream()
            .allMatch(attributes -> attributes.ranges().isEmpty());
    faithful &= LibraryFunction.calledBy(instruction).isEmpty();
    List<Operand> operands = instruction.operands().stream().map(this::of).toList();
    Instruction narrow = instruction.withType(of(instruction.type())).withOperands(operands);
    return instruction.detail() instanceof Detail.Call call
        ? narrow.withDetail(
            new Detail.Call(of(call.callee()), call.result(), call.arguments(), call.attributes()))
        : narrow;
  }

  private Operand of(Operand operand) {
    if (operand instanceof Constant constant) {
      return mapped(constant, from, of(constant.type()), this::of);
    }
    return new Register(((Register) operand).name(), of(operand.type()));
  }

  /**
   * Small numbers stay; those at the sign's edge, and the last shift amount, move with the width.
   */
  private Lane of(Lane.Bits bits) {
    BigInteger value = bits.signed(from);
    if (value.equals(BigInteger.valueOf(from - 1))) {
      return Lane.of(to, BigInteger.valueOf(to - 1));
    }
    Optional<BigInteger> edge = fromSign(bits, from, to);
    faithful &= edge.isPresent() || value.bitLength() < to;
    return Lane.of(to, edge.orElse(value));
  }

  private static Optional<BigInteger> fromSign(Lane.Bits bits, int width, int other) {
    BigInteger distance = bits.unsigned().subtract(Bits.signBit(width));
    return distance.abs().bitLength() <= 1
        ? Optional.of(Bits.signBit(other).add(distance))
        : Optional.empty();
  }

  private Type of(Type type) {
    if (type instanceof Type.Struct struct) {
      return new Type.Struct(struct.fields().stream().map(this::of).toList());
    }
    return !type.equals(Type.VOID) && type.width() == from ? Type.like(type, to) : type;
  }

  private static Constant mapped(
      Constant constant, int width, Type type, Function<Lane.Bits, Lane> change) {
    List<Integer> widths = constant.type().laneWidths();
    List<Lane> lanes = new ArrayList<>();
    for (Lane lane : constant.lanes()) {
      lanes.add(
          lane instanceof Lane.Bits bits && widths.get(lanes.size()) == width
              ? change.apply(bits)
              : lane);
    }
    return new Constant(type, lanes);
  }
}
