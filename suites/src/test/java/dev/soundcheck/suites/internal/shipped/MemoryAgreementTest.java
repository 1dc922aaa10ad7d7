package dev.soundcheck.suites.internal.shipped;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.Slips;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.verify.Engine;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Every shortcut against plain Z3 and {@link TinyMemories}, on pairs with pointers. {@code
 * -Dpairs=N} tries N of them, from number {@code -Dfirst} on.
 */
class MemoryAgreementTest {
  private static final int PAIRS = Integer.getInteger("pairs", 12);
  private static final int FIRST = Integer.getInteger("first", 0);

  @Test
  void nothingIsProvedThatZ3OrARunRefutes() {
    Options options = Options.builder().undefInputs(false).timeout(Duration.ofSeconds(10)).build();
    Map<Verdict, Integer> tally = new EnumMap<>(Verdict.class);
    try (Verifier fast = new Verifier(options)) {
      Verifier z3 = fast.withOptions(options.toBuilder().engine(Engine.Z3).build());
      for (int i = FIRST; i < FIRST + PAIRS; i++) {
        IrFunction source = MemorySuite.tinyFunctions().sample(1, i);
        IrFunction target = Slips.in(source, Profile.memory()).sample(2, i);
        Refinement pair = new Refinement(source, target);
        List<Verdict> verdicts = List.of(fast.check(pair).verdict(), z3.check(pair).verdict());
        verdicts.forEach(verdict -> tally.merge(verdict, 1, Integer::sum));
        assertFalse(
            verdicts.contains(Verdict.PROVED)
                && (verdicts.contains(Verdict.REFUTED)
                    || TinyMemories.difference(source, target, () -> {}).isPresent()),
            () -> verdicts + "\n" + IrPrinter.print(source) + IrPrinter.print(target));
      }
    }
    System.out.println("verdicts, two for each pair: " + tally);
    assertTrue(
        tally.getOrDefault(Verdict.PROVED, 0) > PAIRS / 5
            && tally.getOrDefault(Verdict.REFUTED, 0) > PAIRS / 5,
        tally::toString);
  }
}
