package dev.soundcheck.rewrite.internal;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;

/** One application of a rewrite. */
public final class RewriteStep {
  private final Rewrite rewrite;
  private final Instruction root;
  private final IrFunction before;
  private final IrFunction after;

  RewriteStep(Rewrite rewrite, Instruction root, IrFunction before, IrFunction after) {
    this.rewrite = rewrite;
    this.root = root;
    this.before = before;
    this.after = after;
  }

  /** Returns the rewrite that was applied. */
  public Rewrite rewrite() {
    return rewrite;
  }

  /** Returns the instruction at which it was applied. */
  public Instruction root() {
    return root;
  }

  /** Returns the function before the step. */
  public IrFunction before() {
    return before;
  }

  /** Returns the function after the step. What was not rewritten has kept its name. */
  public IrFunction after() {
    return after;
  }
}
