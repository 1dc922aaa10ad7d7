package dev.soundcheck.server.internal.page;

import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.interpret.internal.BlockNames;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Collects what each line gives in an execution. Of a loop it keeps the first values and the last.
 */
final class LineTracer implements Tracer {
  private static final int FIRST_KEPT = 3;

  /** Printing is put off, as a block of memory is named only once the execution has made it. */
  private interface Result extends Function<BlockNames, String> {}

  private static final class History {
    final List<Result> kept = new ArrayList<>();
    long count;

    void add(Result result) {
      if (count++ > FIRST_KEPT) {
        kept.remove(FIRST_KEPT);
      }
      kept.add(result);
    }

    String text(BlockNames names) {
      List<String> texts = kept.stream().map(each -> each.apply(names)).toList();
      if (count == kept.size()) {
        return String.join(", ", texts);
      }
      String first = texts.stream().limit(FIRST_KEPT).distinct().collect(Collectors.joining(", "));
      return first + ", …, " + texts.get(FIRST_KEPT);
    }
  }

  private final IdentityHashMap<Instruction, History> histories = new IdentityHashMap<>();

  /** The instruction that ran last on each line. An inlined callee has the line of its call. */
  private final Map<Integer, Instruction> lines = new LinkedHashMap<>();

  /** The terminator of the current block. */
  private Instruction exit;

  LineTracer(IrFunction function) {
    exit = function.entry().terminator();
  }

  @Override
  public void computed(Instruction instruction, Constant value, String note) {
    if (!value.lanes().isEmpty()) {
      add(instruction, names -> names.of(value) + (note.isEmpty() ? "" : ": " + note));
    }
  }

  @Override
  public void branched(Block from, Block to) {
    exit = to.terminator();
    if (from.successors().size() > 1) {
      add(from.terminator(), names -> "to " + Names.local(to.label()));
    }
  }

  /**
   * Returns the lines in the order in which they first ran, and then the one that ended the run.
   */
  List<Row> rows(Outcome outcome, BlockNames names) {
    Map<Integer, Row> rows = new LinkedHashMap<>();
    lines.forEach(
        (line, instruction) -> {
          String text = Objects.requireNonNull(histories.get(instruction)).text(names);
          rows.put(line, new Row(line, instruction.name(), text));
        });
    ending(outcome, names)
        .ifPresent(
            row -> {
              rows.remove(row.line());
              rows.put(row.line(), row);
            });
    return List.copyOf(rows.values());
  }

  private Optional<Row> ending(Outcome outcome, BlockNames names) {
    if (outcome instanceof Outcome.Undefined undefined) {
      return row(undefined.instruction(), Row.UNDEFINED + ": " + undefined.reason());
    }
    if (outcome instanceof Outcome.Stopped stopped) {
      return row(stopped.instruction(), "does not return");
    }
    return outcome instanceof Outcome.Returned returned
        ? row(exit, ("returns " + value(returned, names)).strip())
        : Optional.empty();
  }

  private static String value(Outcome.Returned returned, BlockNames names) {
    return returned.value().value().lanes().isEmpty() ? "" : names.of(returned.value());
  }

  private static Optional<Row> row(Instruction instruction, String text) {
    return Optional.of(new Row(instruction.line(), "", text));
  }

  private void add(Instruction instruction, Result result) {
    histories.computeIfAbsent(instruction, unused -> new History()).add(result);
    lines.put(instruction.line(), instruction);
  }
}
