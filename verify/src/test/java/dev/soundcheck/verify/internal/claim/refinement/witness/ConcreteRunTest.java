package dev.soundcheck.verify.internal.claim.refinement.witness;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConcreteRunTest {
  @Test
  void anInterruptCutsALongRunShort() {
    IrFunction counter =
        IrReader.function(
            """
            define void @f() {
            entry:
              br label %loop
            loop:
              %i = phi i64 [ 0, %entry ], [ %next, %loop ]
              %next = add i64 %i, 1
              br label %loop
            }
            """);
    WitnessChecker checker = new WitnessChecker(counter, counter);
    Thread.currentThread().interrupt();
    ConcreteRun run = checker.trace(false, Inputs.of(List.of()), Tracer.NONE, 1_000_000);
    assertTrue(Thread.interrupted());
    assertTrue(run.isCutShort() && run.steps() < 10_000, run.steps() + " steps");
  }
}
