package dev.soundcheck.verify.internal.claim.acceleration;

import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.Debugger;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A tracer that can move its interpreter to where a jump lands. */
public final class JumpTracer implements Tracer, Debugger {
  private final Tracer watcher;
  private @Nullable BiConsumer<Register, Constant> assign;

  /** Makes a tracer for one interpreter, which passes what it is told on to {@code watcher}. */
  public JumpTracer(Tracer watcher) {
    this.watcher = watcher;
  }

  /** Moves the interpreter, which is where the jump starts, and tells of the phis' new values. */
  public void take(Leap leap) {
    String note = String.format(Locale.ROOT, "after a jump over %,d iterations", leap.iterations());
    take(
        leap,
        (phi, value) ->
            watcher.computed(
                phi,
                value,
                leap.forgotten().contains(phi.name())
                    ? "stands for a value that is not computed"
                    : note));
  }

  /** As {@link #take(Leap)}, but tells {@code told} of the values. */
  public void take(Leap leap, BiConsumer<Instruction, Constant> told) {
    leap.phis().forEach((phi, value) -> Objects.requireNonNull(assign).accept(phi.result(), value));
    leap.phis().forEach(told);
  }

  @Override
  public void attach(BiConsumer<Register, Constant> assign) {
    this.assign = assign;
  }

  @Override
  public void computed(Instruction instruction, Constant value, String note) {
    watcher.computed(instruction, value, note);
  }

  @Override
  public void branched(Block from, Block to) {
    watcher.branched(from, to);
  }
}
