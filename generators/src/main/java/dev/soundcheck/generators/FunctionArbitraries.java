package dev.soundcheck.generators;

import dev.soundcheck.generators.internal.Feature;
import dev.soundcheck.generators.internal.ShrinkSteps;
import dev.soundcheck.generators.internal.Stepwise;
import dev.soundcheck.generators.internal.WidthLimit;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Gives generators of functions their shrinking steps and edge cases. */
final class FunctionArbitraries {
  private FunctionArbitraries() {}

  /** Returns a generator of functions that need no particular shape. */
  static Generator<IrFunction> plain(Profile profile, Generator<IrFunction> generator) {
    return new Tailored<>(
        generator,
        () -> stepwise(profile, generator, function -> true).withEdges(() -> edges(profile)));
  }

  /** Returns a generator of functions that keep a shape, such as a loop, as they shrink. */
  static Generator<IrFunction> shaped(
      Profile profile, Generator<IrFunction> generator, Predicate<IrFunction> shape) {
    return new Tailored<>(generator, () -> stepwise(profile, generator, shape));
  }

  static Stepwise<IrFunction> stepwise(
      Profile profile, Generator<IrFunction> generator, Predicate<IrFunction> shape) {
    return Stepwise.of(
        generator::next,
        function ->
            ShrinkSteps.PROVIDED.stream()
                .flatMap(steps -> steps.smaller(function))
                .filter(smaller -> staysWithin(profile, function, smaller) && shape.test(smaller)));
  }

  /** No step adds an opcode or a flag, but one may narrow, add a parameter, or write poison. */
  private static boolean staysWithin(Profile profile, IrFunction function, IrFunction smaller) {
    return WidthLimit.isKept(profile.widths(), function, smaller)
        && smaller.parameters().size()
            <= Math.max(profile.maxParameters(), function.parameters().size())
        && (profile.undefinedLanes().contains(Lane.POISON) || !Feature.POISON.occursIn(smaller))
        && !smaller.declaration().returnType().equals(Type.VOID)
        && smaller.instructions().stream()
            .flatMap(each -> Stream.concat(Stream.of(each.result()), each.operands().stream()))
            .map(value -> Type.scalarOf(value.type()))
            .allMatch(type -> !(type instanceof Type.Floating) || profile.formats().contains(type));
  }

  /**
   * Returns the functions of one binary operation, at the narrowest and the widest width, between a
   * parameter and itself, -1 or the least value. Each has every flag that it may.
   */
  private static List<IrFunction> edges(Profile profile) {
    List<IrFunction> edges = new ArrayList<>();
    if (profile.minSize() > 1 || profile.maxParameters() == 0) {
      return edges;
    }
    for (int width :
        new TreeSet<>(
            List.of(Collections.min(profile.widths()), Collections.max(profile.widths())))) {
      Type type = new Type.Int(width);
      for (Opcode opcode : profile.opcodes()) {
        for (int edge = 0;
            edge < 3 && opcode.shape() == Shape.BINARY && !opcode.isIntrinsic();
            edge++) {
          FunctionBuilder builder = new FunctionBuilder();
          Operand x = builder.parameter(type, ValueAttributes.NONE);
          Operand other =
              List.of(
                      x,
                      Constant.of(type, -1),
                      Constant.of(type, BigInteger.ONE.shiftLeft(width - 1)))
                  .get(edge);
          builder.leave(
              builder.add(
                  Instruction.of(opcode, "", type, x, other)
                      .withFlags(Set.copyOf(profile.flags(opcode)))));
          edges.add(builder.finish(type));
        }
      }
    }
    return edges;
  }
}
