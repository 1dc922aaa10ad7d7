package dev.soundcheck.rewrite.internal;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.rewrite.internal.edit.Edit;
import dev.soundcheck.rewrite.internal.edit.InstructionNode;
import dev.soundcheck.rewrite.internal.edit.MutableFunction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a {@link Rewriter}. */
final class Worklist {
  /** The longest loop that is told from a run that merely goes on. */
  private static final int LONGEST_LOOP = 64;

  private final IrFunction input;
  private final MutableFunction body;
  private final List<Rewrite> rewrites;
  private final @Nullable Consumer<RewriteStep> observer;
  private final Deque<InstructionNode> pending = new ArrayDeque<>();
  private final List<Rewrite> applied = new ArrayList<>();
  private final EditApplier editor;
  private IrFunction observed;

  Worklist(IrFunction input, List<Rewrite> rewrites, @Nullable Consumer<RewriteStep> observer) {
    this.input = input;
    this.body = new MutableFunction(input);
    this.rewrites = rewrites;
    this.observer = observer;
    this.editor = new EditApplier(body, this::push);
    this.observed = input;
  }

  /** Runs to the end. A {@code stepLimit} of 0 stands for one that grows with the function. */
  Rewritten run(int stepLimit) {
    long limit = stepLimit > 0 ? stepLimit : 1000 + 20L * body.size();
    // Comparing states costs the function's size, so it is done for a few steps at each doubling.
    long nextWatch = 4 + 2L * body.size();
    List<Object> watched = List.of();
    int watchedAt = 0;
    int sweptAt = -1;
    while (!pending.isEmpty() || sweptAt < applied.size()) {
      if (pending.isEmpty()) {
        // A pattern may reach further than an edit reports, so only an idle sweep ends the run.
        sweptAt = applied.size();
        List<InstructionNode> cells = body.reachableCells();
        Collections.reverse(cells);
        cells.forEach(this::push);
      }
      InstructionNode cell = pending.pop();
      cell.queued = false;
      if (!EditApplier.isCandidate(body, cell)) {
        continue;
      }
      if (applied.size() >= limit) {
        if (rewrites.stream().anyMatch(r -> r.at(cell.instruction(), body).isPresent())) {
          return result(Rewritten.Stop.STEP_LIMIT, 0);
        }
      } else if (rewrite(cell.instruction())) {
        int since = applied.size() - watchedAt;
        if (!watched.isEmpty() && since <= LONGEST_LOOP && watched.equals(state())) {
          return result(Rewritten.Stop.LOOP, since);
        }
        if (applied.size() >= nextWatch) {
          watched = state();
          watchedAt = applied.size();
          nextWatch = 2L * watchedAt;
        }
      }
    }
    return result(Rewritten.Stop.FIXED_POINT, 0);
  }

  private boolean rewrite(Instruction root) {
    for (Rewrite rewrite : rewrites) {
      Optional<Edit> edit = rewrite.at(root, body);
      if (edit.isPresent() && editor.apply(rewrite, edit.get(), root)) {
        applied.add(rewrite);
        if (observer != null) {
          IrFunction before = observed;
          observed = body.function();
          observer.accept(new RewriteStep(rewrite, root, before, observed));
        }
        return true;
      }
    }
    return false;
  }

  private void push(InstructionNode cell) {
    if (!cell.queued) {
      cell.queued = true;
      pending.push(cell);
    }
  }

  private Rewritten result(Rewritten.Stop stop, int period) {
    return new Rewritten(applied.isEmpty() ? input : body.function(), stop, applied, period);
  }

  /**
   * Returns all that decides the rest of the run, with positions in place of names: the
   * instructions, the order in which each one's users are visited, and the worklist.
   */
  private List<Object> state() {
    List<InstructionNode> cells = body.reachableCells();
    Map<InstructionNode, Integer> positions = new HashMap<>();
    cells.forEach(cell -> positions.put(cell, positions.size()));
    List<Object> state = new ArrayList<>();
    for (InstructionNode cell : cells) {
      Instruction instruction = cell.instruction();
      state.add(instruction.opcode());
      state.add(instruction.type());
      state.add(instruction.flags());
      state.add(instruction.detail());
      state.add(instruction.metadata());
      for (Operand operand : instruction.operands()) {
        Integer position = positions.get(body.cell(operand));
        state.add(position != null ? position : operand);
      }
      state.add(
          body.uses(instruction.name()).stream()
              .map(slot -> positions.getOrDefault(slot.cell(), -1))
              .toList());
    }
    state.add(pending.stream().map(positions::get).filter(Objects::nonNull).toList());
    return state;
  }
}
