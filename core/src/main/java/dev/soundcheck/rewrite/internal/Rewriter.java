package dev.soundcheck.rewrite.internal;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.rewrite.internal.edit.Edit;
import dev.soundcheck.rewrite.internal.edit.InstructionNode;
import dev.soundcheck.rewrite.internal.edit.MutableFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Applies rewrites to a function until none applies. It is immutable, and may serve many threads.
 *
 * <p>At each instruction the first rewrite that applies wins. Blocks, edges, and instructions that
 * are not pure or not modelled stay as they are, but for their operands.
 */
public final class Rewriter {
  private final List<Rewrite> rewrites;
  private final int stepLimit;

  private Rewriter(List<Rewrite> rewrites, int stepLimit) {
    this.rewrites = List.copyOf(rewrites);
    this.stepLimit = stepLimit;
  }

  /** Returns a rewriter that takes at most 1,000 steps, and 20 more for each instruction. */
  public static Rewriter of(List<Rewrite> rewrites) {
    return new Rewriter(rewrites, 0);
  }

  /** Returns this rewriter with a fixed limit of steps for each function. */
  public Rewriter withStepLimit(int steps) {
    if (steps < 1) {
      throw new IllegalArgumentException("the limit of steps must be positive");
    }
    return new Rewriter(rewrites, steps);
  }

  /** Returns the rewrites, in the order in which they are tried. */
  public List<Rewrite> rewrites() {
    return rewrites;
  }

  /** Rewrites a valid function. */
  public Rewritten run(IrFunction function) {
    return new Worklist(function, rewrites, null).run(stepLimit);
  }

  /** Rewrites a valid function, and shows each step to {@code observer}, at a copy's cost each. */
  public Rewritten run(IrFunction function, Consumer<RewriteStep> observer) {
    return new Worklist(function, rewrites, observer).run(stepLimit);
  }

  /** Returns every first step that some order of instructions and rewrites would take. */
  public List<RewriteStep> possibleSteps(IrFunction function) {
    List<RewriteStep> steps = new ArrayList<>();
    MutableFunction body = new MutableFunction(function);
    for (InstructionNode cell : body.reachableCells()) {
      if (!EditApplier.isCandidate(body, cell)) {
        continue;
      }
      for (Rewrite rewrite : rewrites) {
        Optional<Edit> edit = rewrite.at(cell.instruction(), body);
        if (edit.isPresent()) {
          MutableFunction copy = new MutableFunction(function);
          if (new EditApplier(copy, touched -> {}).apply(rewrite, edit.get(), cell.instruction())) {
            steps.add(new RewriteStep(rewrite, cell.instruction(), function, copy.function()));
          }
        }
      }
    }
    return steps;
  }
}
