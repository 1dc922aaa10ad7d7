package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.report.JsonLines;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.suites.internal.Budget;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.SuiteRun;
import dev.soundcheck.suites.internal.shipped.Suites;
import dev.soundcheck.verify.Engine;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "suite",
    description = "Run property suites.",
    footer = {"", "Example:", "  soundcheck suite phi-cycles --flaw scc-shares-assumed-range"})
final class SuiteCommand extends Subcommand {
  @Parameters(paramLabel = "NAME", description = "The suites to run. Default: all.")
  List<String> names = new ArrayList<>();

  @Option(names = "--list", description = "Show the suites, their properties and their flaws.")
  boolean list;

  @Option(names = "--flaw", paramLabel = "NAME", description = "Swap in a known-flawed variant.")
  String flaw = "";

  @Option(names = "--cases", paramLabel = "N", description = "Cases for each sampled property.")
  @Nullable Long cases;

  @Option(names = "--seconds", paramLabel = "N", description = "Time for all of them together.")
  @Nullable Double seconds;

  @Mixin CheckOptions check = new CheckOptions();
  @Mixin StoreOptions store = new StoreOptions();
  @Mixin OutputOptions output = new OutputOptions();

  @Override
  ExitStatus run(Terminal terminal) throws IOException {
    SuiteRun run = new SuiteRun(Suites.all(), names, flaw);
    if (list) {
      noteAllBut(terminal, "with --list", "--list", "--flaw", "--format");
      for (Suite suite : run.suites()) {
        list(suite, terminal);
      }
      return ExitStatus.SUCCESS;
    }
    Budget budget = budget(run);
    OrderedExecutor executor = check.executor();
    Options.Builder options =
        check.builder().engine(check.engine == null ? Engine.BOTH : check.engine);
    if (check.seed == null) {
      options.seed(ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE));
    }
    try (Verifier verifier = new Verifier(options.build())) {
      Checker checker = new Checker(verifier, store.keepingByDefault());
      return output.report(terminal, sink -> run.run(budget, checker, executor, sink));
    }
  }

  private Budget budget(SuiteRun run) {
    if (cases == null && seconds == null) {
      return run.defaultBudget();
    }
    if (cases != null && cases < 1) {
      throw new UsageException("--cases must be at least 1");
    }
    Budget budget = Budget.ofCases(cases == null ? Long.MAX_VALUE : cases);
    return seconds == null ? budget : budget.within(EffortOptions.duration("--seconds", seconds));
  }

  private void list(Suite suite, Terminal terminal) {
    List<String> properties = suite.properties("").stream().map(Property::name).toList();
    if (output.isJson()) {
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("name", suite.name());
      fields.put("description", suite.description());
      fields.put("properties", properties);
      fields.put("flaws", suite.flaws().stream().map(Suite.Flaw::name).toList());
      new JsonLines(terminal.out()).write(fields);
      return;
    }
    terminal.print(suite.name() + "  " + suite.description());
    terminal.print("  properties  " + String.join(", ", properties));
    suite.flaws().forEach(f -> terminal.print("  flaw        " + f.name() + ": " + f.mistake()));
  }
}
