package dev.soundcheck.benchmarks;

import dev.soundcheck.analysis.Analyzer;
import dev.soundcheck.analysis.Fact;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import java.util.List;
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

/** How the time to analyse a function grows with its phis, with no limit on a cycle's size. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 3, time = 2)
public class AnalysisBenchmark {
  @Param({"1000", "10000"})
  public int phis;

  /** One cycle of all the phis; counting loops in a row; or such loops inside each other. */
  @Param({"ring", "row", "nest"})
  public String shape = "ring";

  private IrFunction function = IrReader.function(text("ring", 1));

  @Setup
  public void read() {
    function = IrReader.function(text(shape, phis));
  }

  @Benchmark
  public List<Fact> analyze() {
    return Analyzer.standard().withPhiCycleLimit(phis).analyze(function).facts();
  }

  private static String text(String shape, int count) {
    StringBuilder text =
        new StringBuilder("define void @f() {\nh0:\n%p0 = add i32 0, 1\nbr label %h1\n");
    text.append(shape.equals("ring") ? "h1:\n" : "");
    for (int i = 1; i <= count; i++) {
      String template =
          switch (shape) {
            case "ring" -> "%pI = phi i32 [ I, %h0 ], [ %p" + (i % count + 1) + ", %h1 ]\n";
            case "row" ->
                """
                hI:
                  %pI = phi i32 [ %pB, %hB ], [ %nI, %hI ]
                  %nI = add nsw i32 %pI, 1
                  %cI = icmp slt i32 %nI, I00
                  br i1 %cI, label %hI, label %hA
                """;
            default ->
                """
                hI:
                  %pI = phi i32 [ %pB, %hB ], [ %nI, %lI ]
                  br label %hA
                lI:
                  %nI = add nsw i32 %pI, 1
                  %cI = icmp slt i32 %nI, I00
                  br i1 %cI, label %hI, label %lB
                """;
          };
      text.append(
          template.replace("B", "" + (i - 1)).replace("I", "" + i).replace("A", "" + (i + 1)));
    }
    String end =
        switch (shape) {
          case "ring" -> "br label %h1";
          case "row" -> "h" + (count + 1) + ":\nret void";
          default -> "h" + (count + 1) + ":\nbr label %l" + count + "\nl0:\nret void";
        };
    return text + end + "\n}";
  }
}
