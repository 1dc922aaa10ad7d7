package dev.soundcheck.generators;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.analysis.FunctionAnalysis;
import dev.soundcheck.analysis.Inference;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.llvm.IrPrinter;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RecurrencesTest {
  @Test
  void nearbyLoopsAreValidAndOftenNeedTheVaryingStartRule() {
    int needing = 0;
    for (IrFunction function : Recurrences.nearby(Profile.everything()).samples(1, 300)) {
      assertEquals(Optional.empty(), Validator.check(function), IrPrinter.print(function));
      boolean needs =
          FunctionAnalysis.of(function).facts().stream()
              .anyMatch(f -> f.rule() == Inference.VARYING_START);
      needing += needs ? 1 : 0;
    }
    assertTrue(needing > 20, needing + " of 300");
  }

  @Test
  void constantRecurrencesGoBothWays() {
    List<String> texts = Recurrences.constants(8).map(Object::toString).samples(1, 300);
    assertTrue(
        texts.contains("{0,+,1}<%loop>") && texts.contains("{0,+,-1}<%loop>"), texts.toString());
  }
}
