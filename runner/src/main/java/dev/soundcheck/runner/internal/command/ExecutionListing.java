package dev.soundcheck.runner.internal.command;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.interpret.internal.BlockNames;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The start and the end of an execution. Steps become text only once they are known to be kept. */
final class ExecutionListing implements Tracer {
  private static final int WIDEST_COLUMN = 60;

  /** A block that was entered, a call, or an instruction and what came of it. */
  private record Step(Object subject, Object value, String note) {}

  private final int limit;
  private final List<Step> first = new ArrayList<>();
  private final Deque<Step> last = new ArrayDeque<>();
  private long skipped;

  ExecutionListing(int limit) {
    this.limit = limit;
  }

  @Override
  public void computed(Instruction instruction, Constant value, String note) {
    if (instruction.opcode() != Opcode.CALL || instruction.hasResult()) {
      add(new Step(instruction, value.equals(Constant.VOID) ? "" : value, note));
    }
  }

  @Override
  public void branched(Block from, Block to) {
    entered(to);
  }

  void entered(Block block) {
    add(new Step(Names.local(block.label()).substring(1) + ":", "", ""));
  }

  void called(CallEvent call) {
    add(new Step(call, "", ""));
  }

  List<String> lines(BlockNames names) {
    List<Step> steps = new ArrayList<>(first);
    if (skipped > 0 && limit > 0) {
      steps.add(new Step("  ... " + skipped + " more lines", "", ""));
    }
    steps.addAll(last);
    List<String> subjects = new ArrayList<>();
    int column = 0;
    for (Step step : steps) {
      String subject =
          step.subject() instanceof Instruction instruction
              ? "  " + Interpretation.text(instruction)
              : step.subject() instanceof CallEvent call
                  ? "  calls " + names.of(call)
                  : step.subject().toString();
      subjects.add(subject);
      if (step.value() instanceof Constant && subject.length() <= WIDEST_COLUMN) {
        column = Math.max(column, subject.length());
      }
    }
    List<String> lines = new ArrayList<>();
    for (Step step : steps) {
      String subject = subjects.get(lines.size());
      Object result = step.value() instanceof Constant c ? names.of(c) : step.value();
      String value = result + (step.note().isEmpty() ? "" : ": " + step.note());
      String gap = " ".repeat(Math.max(0, column - subject.length()) + 3);
      lines.add(value.isEmpty() ? subject : subject + gap + value);
    }
    return lines;
  }

  private void add(Step step) {
    if (first.size() < limit / 2) {
      first.add(step);
      return;
    }
    last.add(step);
    if (first.size() + last.size() > limit) {
      last.removeFirst();
      skipped++;
    }
  }
}
