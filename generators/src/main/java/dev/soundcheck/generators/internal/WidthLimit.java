package dev.soundcheck.generators.internal;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a function that is being shrunk to the widths that its generator may use. */
public final class WidthLimit {
  private WidthLimit() {}

  /**
   * Returns whether {@code smaller} strays from {@code widths} no more than {@code function} does.
   * Any function may have conditions of i1, so a step may keep those, but not make more values i1.
   */
  public static boolean isKept(List<Integer> widths, IrFunction function, IrFunction smaller) {
    Map<Integer, Long> before = strays(function, widths);
    return strays(smaller, widths).entrySet().stream()
        .allMatch(after -> after.getValue() <= before.getOrDefault(after.getKey(), 0L));
  }

  /** Counts the results and operands of each other width. */
  private static Map<Integer, Long> strays(IrFunction function, List<Integer> widths) {
    return function.instructions().stream()
        .filter(instruction -> !instruction.isTerminator())
        .flatMap(each -> Stream.concat(Stream.of(each.result()), each.operands().stream()))
        .map(Operand::type)
        .filter(Type::isModelled)
        .flatMap(type -> Type.laneTypes(type).stream())
        .filter(lane -> lane instanceof Type.Int && !widths.contains(lane.width()))
        .collect(Collectors.groupingBy(Type::width, Collectors.counting()));
  }
}
