package dev.soundcheck.counterexamples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.counterexamples.internal.shrink.GreedyReducer;
import dev.soundcheck.counterexamples.internal.shrink.InputShrinker;
import dev.soundcheck.counterexamples.internal.shrink.Pass;
import dev.soundcheck.counterexamples.internal.shrink.Size;
import dev.soundcheck.counterexamples.internal.shrink.WidthReduction;
import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.llvm.IrPrinter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputShrinkingTest {
  private static boolean hasNswAdd(IrFunction function) {
    return function.instructions().stream()
        .anyMatch(i -> i.opcode() == Opcode.ADD && i.has(Flag.NSW));
  }

  @Test
  void reachesOneMinimumFromAnyStartAndAsksOnlyAboutValidFunctions() {
    List<IrFunction> inputs =
        Functions.any(Profile.everything()).samples(5, 400).stream()
            .filter(InputShrinkingTest::hasNswAdd)
            .limit(15)
            .toList();
    assertEquals(15, inputs.size());
    for (IrFunction input : inputs) {
      IrFunction small =
          Shrinker.shrinkInput(
              input,
              candidate -> {
                Validator.requireValid(candidate);
                return hasNswAdd(candidate);
              });
      assertEquals(
          "%v0 = add nsw i1 false, false",
          small.instructions().get(0).toString(), IrPrinter.print(small));
      assertEquals(2, small.instructions().size(), IrPrinter.print(small));
    }
  }

  @Test
  void batchesChangeNothingButTheNumberOfQuestions() {
    IrFunction input = Functions.looping(Profile.everything()).sample(1, 0);
    Predicate<IrFunction> fails =
        f ->
            f.instructions().stream().anyMatch(i -> i.opcode() == Opcode.PHI)
                && new ControlFlow(f).hasCycle();
    int[] questions = new int[2];
    IrFunction alone = Shrinker.shrinkInput(input, f -> ++questions[0] > 0 && fails.test(f));
    IrFunction batched =
        InputShrinker.inBatches(
            input,
            16,
            batch -> {
              questions[1]++;
              return IntStream.range(0, batch.size())
                  .filter(i -> fails.test(batch.get(i)))
                  .findFirst()
                  .orElse(-1);
            });
    assertEquals(IrPrinter.print(alone), IrPrinter.print(batched));
    assertEquals(2, alone.blocks().size(), IrPrinter.print(alone));
    assertTrue(questions[1] < questions[0]);
  }

  @Test
  void stopsWhenItsStepsAreSpent() {
    Pass<Long> decrement = Pass.of(n -> List.of(n + 1, n - 1));
    assertEquals(990L, new GreedyReducer<>(List.of(decrement), Size::of, 11).run(1000L, n -> true));
    assertEquals(
        42L, new GreedyReducer<>(List.of(decrement), Size::of, 9999).run(1000L, n -> n >= 42));
  }

  @ParameterizedTest
  @CsvSource({
    "false, 5, 5",
    "false, -2147483648, -128",
    "false, 2147483646, 126",
    "false, -16, -16",
    "true, 255, 3",
    "true, 65280, 12",
    "true, 31, 7"
  })
  void movesAConstantToOneThatPlaysTheSamePart(boolean scaled, long wide, long narrow) {
    WidthReduction narrowing = new WidthReduction(new TreeMap<>(Map.of(32, 8)), scaled);
    assertEquals(
        Constant.of(new Type.Int(8), narrow),
        narrowing.constant(Constant.of(new Type.Int(32), wide)));
  }
}
