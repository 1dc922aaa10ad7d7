package dev.soundcheck.cli;

import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.command.Interpretation;
import dev.soundcheck.runner.internal.command.Invocation;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.report.JsonLines;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.text.InputException;
import dev.soundcheck.verify.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = {
      "Interpret a function, showing poison and undefined behaviour.",
      "Calls return zero and write nothing. Memory is shown as it is at the end."
    },
    footer = {
      "",
      "Example:",
      "  soundcheck run examples/folds/select-to-and.ll --function tgt false poison"
    })
final class RunCommand extends Subcommand {
  private static final int MOST_ENDINGS = 3;

  @Parameters(index = "0", paramLabel = "FILE.ll", description = "A file, or - for standard input.")
  String file = "";

  @Parameters(
      index = "1..*",
      paramLabel = "ARG",
      description = {
        "A value such as -7, 0xff, true, 1e-3, -inf, nan, poison, undef or '<1, poison>'.",
        "A pointer is null, a new block such as '[i32 7, 4 x i8 0]', or a place such as %%p+4 or @g.",
        "A global variable holds zeros, unless it is set as in '@g=[i32 7]'."
      })
  List<String> arguments = new ArrayList<>();

  @Option(names = "--function", paramLabel = "F", description = "Needed if the file has several.")
  @Nullable String name;

  @Option(
      names = "--max-steps",
      paramLabel = "N",
      description = "Stop after this many instructions. Default: 1000000.")
  long maxSteps = 1_000_000;

  @Option(
      names = "--trace",
      paramLabel = "LINES",
      description = "Show at most this much of the execution's start and end. Default: 60.")
  int lines = 60;

  @Mixin FormatOption format = new FormatOption();

  @Override
  ExitStatus run(Terminal terminal) {
    if (maxSteps < 1 || lines < 0) {
      throw new UsageException("--max-steps must be positive, and --trace must not be negative");
    }
    IrFunction function;
    try {
      function =
          Invocation.function(IrReader.read(new InputFile(file, true).read(terminal.in())), name);
    } catch (InputException e) {
      return print(Item.error(name == null ? "" : name, e), terminal);
    }
    Origin origin = new Origin(file, function.line(), function.name());
    Optional<Unmodelled> gap = function.unmodelledForClaims();
    if (gap.isPresent()) {
      return print(
          Item.builder(origin, Result.unsupported(gap.get().toString())).build(), terminal);
    }
    Interpretation run =
        Interpretation.of(function, Invocation.inputs(function, arguments), maxSteps, lines);
    if (format.isJson()) {
      new JsonLines(terminal.out()).write(run.fields(origin));
      terminal.flush();
    } else {
      tell(run, terminal);
    }
    return run.outcome() instanceof Outcome.Unfinished ? ExitStatus.UNDECIDED : ExitStatus.SUCCESS;
  }

  private ExitStatus print(Item item, Terminal terminal) {
    format.printer(terminal).accept(item);
    return item.status();
  }

  private static void tell(Interpretation run, Terminal terminal) {
    run.trace().forEach(terminal::print);
    terminal.print(run.ending());
    run.memory().forEach(terminal::print);
    if (run.madeChoices()) {
      List<String> others = run.otherEndings();
      terminal.print(
          (run.hasFloatChoices()
                  ? "this execution is one of several allowed: it picked where floats, undef or"
                      + " frozen poison leave a choice"
                  : "this execution picked values for undef or frozen poison")
              + (others.isEmpty() ? "" : "; with other picks it"));
      others.stream().limit(MOST_ENDINGS).forEach(ending -> terminal.print("  " + ending));
      if (others.size() > MOST_ENDINGS) {
        terminal.print("  and so on");
      }
    }
  }
}
