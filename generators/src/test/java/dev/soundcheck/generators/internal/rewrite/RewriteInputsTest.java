package dev.soundcheck.generators.internal.rewrite;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.rewrite.internal.Rewrite;
import dev.soundcheck.rewrite.internal.Rewriter;
import dev.soundcheck.rewrite.internal.ShippedRewrites;
import dev.soundcheck.rule.internal.Rule;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RewriteInputsTest {
  @Test
  void eachShippedRuleIsBothHitAndNarrowlyMissed() {
    for (Rule rule : ShippedRewrites.rules()) {
      Rewriter rewriter = Rewriter.of(List.of(Rewrite.of(rule)));
      Set<Boolean> missed = new HashSet<>();
      for (IrFunction function : RewriteInputs.matching(List.of(rule)).samples(1, 60)) {
        Validator.requireValid(function);
        missed.add(rewriter.run(function).applied().isEmpty());
      }
      assertEquals(Set.of(true, false), missed, rule.name());
    }
  }
}
