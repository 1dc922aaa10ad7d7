package dev.soundcheck.rewrite.internal;

import dev.soundcheck.ir.IrFunction;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a {@link Rewriter} made of a function, and why it stopped. */
public final class Rewritten {
  /** Why a rewriter stopped. */
  public enum Stop {
    /** No rewrite applies anywhere. */
    FIXED_POINT,
    /** The function and the worklist came back to an earlier state, so the run would never end. */
    LOOP,
    /** Rewrites still applied at the limit of steps, and no state was seen twice. */
    STEP_LIMIT
  }

  private final IrFunction function;
  private final Stop stop;
  private final List<Rewrite> applied;
  private final int period;

  Rewritten(IrFunction function, Stop stop, List<Rewrite> applied, int period) {
    this.function = function;
    this.stop = stop;
    this.applied = List.copyOf(applied);
    this.period = period;
  }

  /** Returns the function after the last step, or the very one that was given if there was none. */
  public IrFunction function() {
    return function;
  }

  /** Returns why the rewriter stopped. */
  public Stop stop() {
    return stop;
  }

  /** Returns the rewrite of each step, in order. */
  public List<Rewrite> applied() {
    return applied;
  }

  /** Returns the steps that lead from {@link #function()} back to it, or none if it is no loop. */
  public List<Rewrite> loop() {
    return applied.subList(applied.size() - period, applied.size());
  }

  /** Returns why the rewriter stopped, in a line. */
  @Override
  public String toString() {
    String steps = applied.size() + (applied.size() == 1 ? " rewrite" : " rewrites");
    return switch (stop) {
      case FIXED_POINT -> "nothing more applies after " + steps;
      case LOOP -> "these rewrites repeat for ever: " + names(loop().stream());
      case STEP_LIMIT ->
          "still rewriting after "
              + steps
              + ", lately by "
              + names(applied.stream().skip(applied.size() / 2).distinct());
    };
  }

  private static String names(Stream<Rewrite> rewrites) {
    return rewrites.map(Rewrite::name).collect(Collectors.joining(", "));
  }
}
