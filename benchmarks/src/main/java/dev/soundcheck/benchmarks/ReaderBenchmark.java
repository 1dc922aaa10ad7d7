package dev.soundcheck.benchmarks;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import java.util.ArrayList;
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

/** The time to read and validate a module of generated functions, at two sizes. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 5, time = 2)
public class ReaderBenchmark {
  @Param({"1000", "10000"})
  public int functions;

  private String module = "";

  @Setup
  public void generate() {
    List<IrFunction> all = new ArrayList<>();
    for (int i = 0; i < functions; i++) {
      IrFunction function = Functions.any(Profile.everything().withoutCalls()).sample(1, i);
      all.add(function.withDeclaration(function.declaration().withName("f" + i)));
    }
    module = IrPrinter.print(all);
    if (read().size() != functions) {
      throw new IllegalStateException("not every function was read");
    }
  }

  @Benchmark
  public List<IrFunction> read() {
    return IrReader.read(module).functions();
  }
}
