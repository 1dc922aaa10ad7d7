package dev.soundcheck.benchmarks;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** How the time to prove one small change grows with the function around it. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 2)
@Measurement(iterations = 2, time = 2)
public class SimulationBenchmark {
  /** Each section has about ten instructions. */
  @Param({"200", "2000"})
  public int sections;

  /** What each section does under a condition. */
  @Param({"store", "call", "loop"})
  public String shape = "store";

  private Refinement pair = pair("store", 1);

  @Setup
  public void read() {
    pair = pair(shape, sections);
  }

  @Benchmark
  public Result prove() {
    try (Verifier verifier =
        new Verifier(Options.builder().timeout(Duration.ofMinutes(5)).build())) {
      Result result = verifier.check(pair);
      if (result.verdict() != Verdict.PROVED) {
        throw new IllegalStateException(result.reason());
      }
      return result;
    }
  }

  private static Refinement pair(String shape, int count) {
    return new Refinement(function(shape, count, -1), function(shape, count, count / 2));
  }

  private static IrFunction function(String shape, int count, int changed) {
    StringBuilder text =
        new StringBuilder(
            "declare i32 @g(i32)\ndefine i32 @f(ptr noundef %p, i32 noundef %v0) {\nb0:\n");
    for (int i = 0; i < count; i++) {
      String test =
          i == changed
              ? "%yI = lshr i32 %xI, 2\n%cI = icmp eq i32 %yI, 0"
              : "%cI = icmp ult i32 %xI, 4";
      String body =
          switch (shape) {
            case "store" -> "%rI = add nsw i32 %xI, %lI\nstore i32 %rI, ptr %qI\nbr label %bA";
            case "call" -> "%rI = call i32 @g(i32 %xI)\nstore i32 %rI, ptr %qI\nbr label %bA";
            default ->
                """
                %kI = phi i32 [ 0, %bI ], [ %rI, %tI ]
                store i32 %kI, ptr %qI
                %rI = add nsw i32 %kI, 1
                %eI = icmp slt i32 %rI, %lI
                br i1 %eI, label %tI, label %bA""";
          };
      String section =
          """
            %qI = getelementptr inbounds i32, ptr %p, i64 SLOT
            %lI = load i32, ptr %qI
            %xI = xor i32 %lI, %vI
            TEST
            br i1 %cI, label %tI, label %bA
          tI:
            BODY
          bA:
            %vA = phi i32 [ %xI, %bI ], [ %rI, %tI ]
          """;
      text.append(
          section
              .replace("SLOT", "" + i % 50)
              .replace("TEST", test)
              .replace("BODY", body)
              .replace("I", "" + i)
              .replace("A", "" + (i + 1)));
    }
    return IrReader.function(text + "ret i32 %v" + count + "\n}");
  }
}
