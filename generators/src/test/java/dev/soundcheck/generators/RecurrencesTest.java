package dev.soundcheck.generators;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.analysis.FunctionAnalysis;
import dev.soundcheck.analysis.Inference;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

class RecurrencesTest {
  @Provide
  Arbitrary<IrFunction> loops() {
    return Recurrences.nearby(Profile.everything()).arbitrary();
  }

  @Property(tries = 300, seed = "1")
  void nearbyLoopsAreValidAndOftenNeedTheVaryingStartRule(@ForAll("loops") IrFunction function) {
    assertEquals(Optional.empty(), Validator.check(function));
    boolean needs =
        FunctionAnalysis.of(function).facts().stream()
            .anyMatch(f -> f.rule() == Inference.VARYING_START);
    Statistics.label("needs the rule")
        .collect(needs)
        .coverage(seen -> seen.check(true).count(count -> count > 20));
  }

  @Test
  void constantRecurrencesGoBothWays() {
    List<String> texts = Recurrences.constants(8).map(Object::toString).samples(1, 300);
    assertTrue(
        texts.contains("{0,+,1}<%loop>") && texts.contains("{0,+,-1}<%loop>"), texts.toString());
  }
}
