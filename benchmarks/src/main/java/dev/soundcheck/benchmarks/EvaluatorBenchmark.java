package dev.soundcheck.benchmarks;

import dev.soundcheck.verify.internal.engine.eval.Exhaustive;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time for each input of a fold of twelve operations on three i8, with poison tracked. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 5, time = 2)
@OperationsPerInvocation(1 << 24)
public class EvaluatorBenchmark {
  @Param({"1", "2"})
  public int threads;

  private final Term failure = failure(3);
  private final PlainLoop loop = new PlainLoop(failure);

  /** A search that ended early would be timed as if it had tried every input. */
  @Setup
  public void checkThatBothTellRightFromWrong() {
    Term wrong = failure(5);
    if (exhaustive() || plainLoop() || !finds(wrong, 0, 1) || !new PlainLoop(wrong).search(0, 1)) {
      throw new IllegalStateException("an evaluator gave the wrong answer");
    }
  }

  @Benchmark
  public boolean exhaustive() {
    return inParallel(part -> finds(failure, part, threads));
  }

  @Benchmark
  public boolean plainLoop() {
    return inParallel(part -> loop.search(part, threads));
  }

  private boolean inParallel(IntPredicate share) {
    return IntStream.range(0, threads).parallel().filter(share).count() > 0;
  }

  private static boolean finds(Term condition, int part, int parts) {
    Answer answer =
        new Exhaustive(condition).search(Deadline.after(Duration.ofHours(1)), part, parts);
    return !(answer instanceof Answer.Unsat);
  }

  /** Returns the condition that the fold goes wrong, which it never does if the factor is 3. */
  private static Term failure(int factor) {
    Terms terms = new Terms().verbatim();
    Term x = terms.variable("x", 8);
    Term y = terms.variable("y", 8);
    Term z = terms.variable("z", 8);

    Term sum = terms.add(x, y);
    Term sourcePoison = terms.ult(sum, x); // The add is nuw.
    Term all = terms.add(terms.and(sum, z), terms.or(sum, z));
    Term source = terms.xor(terms.mul(all, terms.constant(8, 3)), x);

    Term product = terms.mul(terms.add(terms.add(x, z), y), terms.constant(8, factor));
    Term either = terms.or(product, x);
    Term both = terms.and(product, x);
    Term targetPoison = terms.ult(either, both); // The sub is nuw.
    Term target = terms.sub(either, both);

    return terms.and(terms.not(sourcePoison), terms.or(targetPoison, terms.ne(source, target)));
  }
}
