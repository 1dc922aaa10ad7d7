package dev.soundcheck.verify.internal.claim.refinement;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.time.Duration;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundedLoopsTest {
  private static final IrFunction POPCOUNT =
      IrReader.function(
          """
          declare i24 @llvm.ctpop.i24(i24)
          define i24 @f(i24 noundef %v) {
            %n = call i24 @llvm.ctpop.i24(i24 %v)
            ret i24 %n
          }
          """);

  @Test
  void aLoopThatClearsBitsIsBoundedAndOneThatCountsDownIsNot() {
    assertEquals(
        OptionalInt.of(26), BoundedLoops.rounds(loop("and i24 %x, %less", "0"), POPCOUNT, 0));
    assertEquals(
        OptionalInt.empty(), BoundedLoops.rounds(loop("or i24 0, %less", "0"), POPCOUNT, 0));
  }

  /** The second loop stops early for one value in millions, which no run of the guess meets. */
  @ParameterizedTest
  @CsvSource({"0, PROVED", "11184811, REFUTED"})
  void theUnrolledLoopIsDecided(String alsoStopsAt, Verdict expected) {
    try (Verifier verifier =
        new Verifier(Options.builder().timeout(Duration.ofMinutes(2)).build())) {
      Refinement claim = new Refinement(loop("and i24 %x, %less", alsoStopsAt), POPCOUNT);
      assertEquals(expected, verifier.check(claim).verdict());
    }
  }

  private static IrFunction loop(String next, String alsoStopsAt) {
    return IrReader.function(
        """
        define i24 @f(i24 noundef %v) {
        entry:
          br label %loop
        loop:
          %x = phi i24 [ %v, %entry ], [ %next, %loop ]
          %n = phi i24 [ 0, %entry ], [ %more, %loop ]
          %less = add i24 %x, -1
          %next = NEXT
          %more = add nuw i24 %n, 1
          %empty = icmp eq i24 %x, 0
          %odd = icmp eq i24 %x, STOP
          %done = or i1 %empty, %odd
          br i1 %done, label %exit, label %loop
        exit:
          ret i24 %n
        }
        """
            .replace("NEXT", next)
            .replace("STOP", alsoStopsAt));
  }
}
