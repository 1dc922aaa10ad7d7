package dev.soundcheck.runner.internal.pipeline;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepTimeTest {
  @ParameterizedTest
  @CsvSource({"BY_SIZE, 1, 2", "BY_SIZE, 2000, 5", "BY_SIZE, 6000, 10", "WHOLE, 1, 10"})
  void theLargerSideSetsTheTime(StepTime time, int instructions, int seconds) {
    Options options = Options.builder().timeout(Duration.ofSeconds(10)).build();
    try (Verifier verifier = new Verifier(options)) {
      assertEquals(
          Duration.ofSeconds(seconds),
          time.limit(verifier, ofSize(1), ofSize(instructions)).options().timeout());
    }
  }

  private static IrFunction ofSize(int instructions) {
    String body = "  add i8 1, 1\n".repeat(instructions - 1);
    return IrReader.function("define void @f() {\n" + body + "  ret void\n}\n");
  }
}
