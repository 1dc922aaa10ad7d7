package dev.soundcheck.benchmarks;

import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time for each operator of random folds, built with the simplifier and without it. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 5, time = 2)
@OperationsPerInvocation(SimplifierBenchmark.FOLDS * SimplifierBenchmark.OPERATORS)
public class SimplifierBenchmark {
  static final int FOLDS = 500;
  static final int OPERATORS = 12;

  private static final List<Op> OPS =
      List.of(Op.ADD, Op.SUB, Op.MUL, Op.AND, Op.OR, Op.XOR, Op.SHL, Op.LSHR, Op.UDIV, Op.ITE);

  @Param({"8", "64"})
  public int width;

  @Benchmark
  public int simplified() {
    return build(Terms::new);
  }

  @Benchmark
  public int verbatim() {
    return build(() -> new Terms().verbatim());
  }

  private int build(Supplier<Terms> factory) {
    Random random = new Random(1);
    int size = 0;
    for (int fold = 0; fold < FOLDS; fold++) {
      Terms terms = factory.get();
      List<Term> pool =
          new ArrayList<>(List.of(terms.variable("x", width), terms.variable("y", width)));
      for (int i = 0; i < OPERATORS; i++) {
        Op op = OPS.get(random.nextInt(OPS.size()));
        Term a = pool.get(pool.size() - 1 - random.nextInt(2));
        Term b =
            random.nextInt(3) == 0
                ? terms.constant(width, random.nextInt(9) - 1)
                : pool.get(random.nextInt(pool.size()));
        pool.add(op == Op.ITE ? terms.ite(terms.slt(a, b), a, b) : terms.binary(op, a, b));
      }
      size += terms.size();
    }
    return size;
  }
}
