package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.counterexamples.internal.format.Linker;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** What should become of each exported lit test, by its function's name. Threads may share it. */
public final class LitExpectations {
  private final Map<String, IrFunction> folded = new ConcurrentHashMap<>();
  private final Set<String> negative = ConcurrentHashMap.newKeySet();

  void positive(String test, IrFunction result) {
    folded.put(test, result);
  }

  void negative(String test) {
    negative.add(test);
  }

  /** Returns whether a test should be folded. Some need not be, and yet are not negative. */
  public boolean isPositive(String test) {
    return folded.containsKey(test);
  }

  /** Returns whether a test must not be folded as the rule says. */
  public boolean isNegative(String test) {
    return negative.contains(test);
  }

  /** Returns a module with each positive one of {@code tests} as it is after the fold. */
  public String foldedModule(List<String> tests) {
    return IrText.module(
        tests.stream()
            .filter(this::isPositive)
            .map(test -> Linker.of(Objects.requireNonNull(folded.get(test)), test).text())
            .toList());
  }

  /**
   * Returns whether an optimiser has done a positive test's fold. It may go on to change the
   * target, so its result is compared with what it makes of the target, and may also be shorter
   * than that.
   */
  public boolean isFolded(IrFunction test, IrFunction optimised, IrFunction optimisedTarget) {
    IrFunction target = Objects.requireNonNull(folded.get(test.name()));
    // Optimisers infer flags of their own, so flags count only where they are the whole fold.
    boolean flags = outline(test, false).equals(outline(target, false));
    List<String> result = outline(optimised, flags);
    List<String> wanted = outline(optimisedTarget, flags);
    return !result.equals(outline(test, flags))
        && (result.equals(wanted) || result.size() < wanted.size());
  }

  /** Lists the instructions without their names, their order, or the order of their operands. */
  private static List<String> outline(IrFunction function, boolean flags) {
    List<String> outline = new ArrayList<>();
    for (Instruction instruction : function.instructions()) {
      Set<String> parts = new TreeSet<>();
      if (instruction.detail() instanceof Comparison predicate) {
        parts.addAll(List.of(predicate.keyword(), predicate.swapped().keyword()));
      } else if (instruction.detail() instanceof FloatComparison predicate) {
        parts.addAll(List.of(predicate.keyword(), LitTests.swapped(predicate).keyword()));
      }
      for (Operand operand : instruction.operands()) {
        if (operand instanceof Constant constant) {
          constant.lanes().stream()
              .filter(Lane.Bits.class::isInstance)
              .forEach(lane -> parts.add(lane.toString()));
        }
      }
      outline.add(
          instruction.opcode()
              + " "
              + instruction.type()
              + parts
              + (flags ? instruction.flags() : ""));
    }
    Collections.sort(outline);
    return outline;
  }
}
