package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.result.Evidence;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.verify.Verdict;
import java.util.List;

/** Prints results for people. Errors go to standard error, in the form that compilers use. */
final class TextOutput implements Sink {
  private final Terminal terminal;

  TextOutput(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void accept(Item item) {
    if (item.verdict() == Verdict.ERROR) {
      error(item);
      return;
    }
    StringBuilder text = new StringBuilder(heading(item));
    indent(text, item.reason().isEmpty() ? List.of() : List.of(item.reason()), "  ");
    indent(text, item.details(), "  ");
    if (item.evidence().isPresent()) {
      Evidence evidence = item.evidence().get();
      if (!evidence.explanation().isEmpty()) {
        text.append("\n  shrunk to");
        indent(text, evidence.explanation(), "    ");
      }
      if (!evidence.storedAt().isEmpty()) {
        text.append("\n  stored   ").append(evidence.storedAt());
      }
    }
    indent(text, item.notes(), "  ");
    terminal.print(colour(item.status()), item.label(), text.toString());
  }

  void error(Item item) {
    Origin origin = item.origin();
    Object column = item.fields().get("column");
    StringBuilder text = new StringBuilder();
    text.append(origin.file().isEmpty() ? "soundcheck" : origin.position());
    text.append(column == null ? "" : ":" + column).append(": error: ");
    if (column == null && !origin.name().isEmpty()) {
      text.append(origin.name()).append(": ");
    }
    text.append(item.reason());
    indent(text, item.details(), "");
    indent(text, item.notes(), "  ");
    if (item.status() == ExitStatus.FAULT) {
      text.append("\n  Please report this, with the input and the output of --format json.");
    }
    terminal.error(text.toString());
  }

  private static String heading(Item item) {
    Origin origin = item.origin();
    return (item.title().isEmpty() ? "" : "  " + item.title())
        + (origin.file().isEmpty() ? "" : "  (" + origin.position() + ")")
        + (item.qualifier().isEmpty() ? "" : ", " + item.qualifier());
  }

  private static void indent(StringBuilder text, List<String> lines, String margin) {
    for (String line : lines) {
      text.append('\n').append(line.isEmpty() ? "" : margin + line.replace("\n", "\n" + margin));
    }
  }

  private static Terminal.Colour colour(ExitStatus status) {
    return switch (status) {
      case SUCCESS -> Terminal.Colour.GREEN;
      case UNDECIDED -> Terminal.Colour.YELLOW;
      case REFUTED, BAD_INPUT, FAULT -> Terminal.Colour.RED;
    };
  }
}
