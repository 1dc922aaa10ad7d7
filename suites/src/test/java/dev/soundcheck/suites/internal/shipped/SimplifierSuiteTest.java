package dev.soundcheck.suites.internal.shipped;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.internal.term.Terms;
import org.junit.jupiter.api.Test;

class SimplifierSuiteTest {
  /** With nothing simplified, no condition folds to false to keep the two replies apart. */
  @Test
  void pureCallsOfTwoTypesAreEncodedVerbatim() {
    IrFunction function =
        IrReader.function(
            """
            declare i1 @bit(i2) willreturn nounwind readnone
            declare i2 @pair(i2) willreturn nounwind readnone
            define i2 @f(i2 %x) {
              %b = call i1 @bit(i2 %x)
              %w = zext i1 %b to i2
              %r = call i2 @pair(i2 %w)
              ret i2 %r
            }""");
    Encoding encoding = new Encoding(new Terms().verbatim(), function);
    assertEquals(2, encoding.summary.result().orElseThrow().first().lanes().get(0).bits().width());
  }
}
