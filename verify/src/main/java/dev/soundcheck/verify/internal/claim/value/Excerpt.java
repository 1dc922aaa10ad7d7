package dev.soundcheck.verify.internal.claim.value;

import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.interpret.internal.BlockNames;
import dev.soundcheck.interpret.internal.MemoryPicture;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.acceleration.JumpTracer;
import dev.soundcheck.verify.internal.claim.acceleration.Leap;
import dev.soundcheck.verify.internal.claim.value.monitor.Violation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Shows the start of an execution, the place where it breaks a claim, and its end. */
final class Excerpt implements Tracer {
  private static final int AT_START = 4;
  private static final int BEFORE_VIOLATION = 7;
  private static final int AT_END = 4;

  private final Violation violation;
  private final List<String[]> rows = new ArrayList<>();
  private final Interpreter interpreter;
  private final BlockNames names;
  private final JumpTracer jumper = new JumpTracer(this);
  private boolean forgot;
  private String label;
  private long step;
  private long lastShown;

  private Excerpt(IrFunction function, Violation violation) {
    this.violation = violation;
    this.label = Names.quoted(function.entry().label()) + ":";
    this.interpreter =
        new Interpreter(
            function, violation.inputs().arguments(), violation.inputs().oracle(), jumper);
    this.names = BlockNames.of(function, interpreter);
  }

  static List<String> of(IrFunction function, Map<String, String> arguments, Violation violation) {
    Excerpt excerpt = new Excerpt(function, violation);
    excerpt.run();
    int labels = excerpt.widest(0, 8);
    int texts = excerpt.widest(1, 0);
    List<String> lines = new ArrayList<>();
    if (!arguments.isEmpty()) {
      lines.add(
          pad("inputs", labels)
              + arguments.entrySet().stream()
                  .map(each -> each.getKey() + " = " + each.getValue())
                  .collect(Collectors.joining("   ")));
    }
    lines.addAll(
        MemoryPicture.of(List.of(function), violation.inputs()).lines(pad("memory", labels)));
    List<String> writes = new ArrayList<>();
    List<Reply> replies = violation.inputs().replies();
    for (int i = 0; i < replies.size(); i++) {
      if (!replies.get(i).writes().isEmpty()) {
        writes.add("call " + (i + 1) + " writes " + excerpt.names.inReply(replies.get(i).writes()));
      }
    }
    lines.addAll(MemoryPicture.titled(pad("callees", labels), writes));
    for (String[] row : excerpt.rows) {
      lines.add((pad(row[0], labels) + pad(row[1], texts) + row[2]).stripTrailing());
    }
    lines.add(pad("then", labels) + "the execution " + violation.ending());
    return lines;
  }

  @Override
  public void computed(Instruction instruction, Constant value, String note) {
    names.ran(instruction, interpreter);
    if (isShown()) {
      add(
          instruction.toString(),
          value.lanes().isEmpty() ? "" : text(value) + (note.isEmpty() ? "" : ": " + note));
    }
  }

  @Override
  public void branched(Block from, Block to) {
    if (isShown() && !label.isEmpty()) {
      add(from.terminator().toString().lines().findFirst().orElse(""), "");
    }
    label = Names.quoted(to.label()) + ":";
  }

  private void run() {
    while (true) {
      if (step == violation.step()) {
        rows.add(new String[] {"", "^ here " + violation.what(), ""});
      }
      if (step >= violation.lastStep() || interpreter.outcome().isPresent()) {
        return;
      }
      step++;
      interpreter.step();
      Leap leap = violation.leaps().get(step);
      if (leap != null) {
        jump(leap);
      }
      lastShown = isShown() && lastShown == step - 1 ? step : lastShown;
    }
  }

  private void jump(Leap leap) {
    add(
        String.format(
            Locale.ROOT,
            "... a proved jump over %,d iterations of %s",
            leap.iterations(),
            Names.local(leap.header())),
        "");
    forgot |= !leap.forgotten().isEmpty();
    jumper.take(leap, (phi, value) -> add(phi.toString(), text(value)));
  }

  /** After a jump that forgets a phi, poison may stand for any value. */
  private String text(Constant value) {
    return forgot && value.hasPoison() ? "not computed" : names.of(value);
  }

  private boolean isShown() {
    return step <= AT_START
        || (step > violation.step() - BEFORE_VIOLATION && step <= violation.step())
        || step > violation.lastStep() - AT_END;
  }

  private void add(String text, String value) {
    if (step > lastShown + 1) {
      rows.add(
          new String[] {
            "", String.format(Locale.ROOT, "... %,d instructions later", step - lastShown - 1), ""
          });
    }
    lastShown = step;
    rows.add(new String[] {label, text, value});
    label = "";
  }

  private int widest(int column, int least) {
    return 1
        + rows.stream()
            .filter(row -> column == 0 || !row[2].isEmpty())
            .mapToInt(row -> row[column].length() + column)
            .reduce(least, Math::max);
  }

  private static String pad(String text, int width) {
    return text + " ".repeat(Math.max(1, width - text.length()));
  }
}
