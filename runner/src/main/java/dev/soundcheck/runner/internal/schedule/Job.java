package dev.soundcheck.runner.internal.schedule;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A piece of work for a {@link Schedule}: it gives a result, or is replaced by further jobs. */
public interface Job<R> {
  /**
   * Does the work. If memory ran out, the method is called once more, with no other job running,
   * and as many early results as the first call gave are dropped.
   */
  Step<R> run(Outbox<R> outbox) throws IOException;

  /** Returns the result that stands for this job when {@link #run} has thrown. */
  R failed(Throwable thrown);

  /** A result, or else the jobs whose results stand in its place. */
  record Step<R>(@Nullable R result, List<? extends Job<R>> parts) {}
}
