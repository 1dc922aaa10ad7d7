package dev.soundcheck.suites.internal.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.verify.Options;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DialectTest {
  @ParameterizedTest
  @ValueSource(ints = {13, 14, 15, 16, 19, 22})
  void eachReleaseReadsWhatIsGeneratedForIt(int major) {
    Opt opt = new Opt("opt-" + major);
    assumeTrue(opt.run("", List.of("--version")).succeeded(), opt + " is not installed");
    assertReads(opt, major, Campaign.Source.RANDOM);
    assertReads(opt, major, Campaign.Source.FLOATS);
    Campaign.Checking checking = Campaign.Checking.of(Options.defaults(), Duration.ZERO, true);
    Cases cases =
        new Cases(
            new Campaign("opt", "verify", Campaign.Source.MEMORY, List.of(), major, 80, checking),
            new Dialect(major));
    List<IrFunction> functions = LongStream.range(0, cases.count()).mapToObj(cases::get).toList();
    for (Batches.Answer answer :
        new Batches(opt, new Passes("verify"), Duration.ZERO, Instant.MAX).ask(functions)) {
      assertEquals("", answer.breakdown().map(OptResult::problem).orElse(""));
      assertEquals(Optional.empty(), answer.claims().target().orElseThrow().unmodelled());
    }
  }

  private static void assertReads(Opt opt, int major, Campaign.Source source) {
    Campaign.Checking checking = Campaign.Checking.of(Options.defaults(), Duration.ZERO, true);
    Cases cases =
        new Cases(
            new Campaign("opt", "verify", source, List.of(), major, 600, checking),
            new Dialect(major));
    List<IrFunction> functions = new ArrayList<>();
    for (int index = 0; index < cases.count(); index++) {
      IrFunction function = cases.get(index);
      functions.add(function.withDeclaration(function.declaration().withName("f" + index)));
    }
    assertEquals("", opt.print(IrPrinter.print(functions), "verify").problem());
  }

  @Test
  void onlyWhatAReleaseLacksIsDropped() {
    IrFunction function =
        IrReader.function(
            "define i4 @f(i8 %x) {\n%a = or disjoint i8 %x, 1\n%b = trunc nuw i8 %a to i4\nret i4 %b\n}");
    assertEquals("[[], [], []]", flags(function, 17));
    assertEquals("[[DISJOINT], [], []]", flags(function, 18));
    assertEquals("[[DISJOINT], [NUW], []]", flags(function, 19));
  }

  private static String flags(IrFunction function, int major) {
    return new Dialect(major)
        .lower(function).instructions().stream().map(Instruction::flags).toList().toString();
  }
}
