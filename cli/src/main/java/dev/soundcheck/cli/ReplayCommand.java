package dev.soundcheck.cli;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.internal.Subject;
import dev.soundcheck.runner.internal.audit.Audit;
import dev.soundcheck.runner.internal.command.ReplayRun;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.suites.internal.SuiteRun;
import dev.soundcheck.suites.internal.fuzz.OptRecheck;
import dev.soundcheck.suites.internal.shipped.Suites;
import dev.soundcheck.verify.Verifier;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "replay",
    description = "Reproduce counterexamples; with no argument, the catalog and the store.",
    footer = {
      "",
      "Exits with 1 if an entry does not reproduce or, with --recheck, is still wrong.",
      "",
      "Examples:",
      "  soundcheck replay --list",
      "  soundcheck replay --recheck --opt opt-22 .soundcheck/counterexamples"
    })
final class ReplayCommand extends Subcommand {
  private static final int NAME_COLUMN = 32;
  private static final int KIND_COLUMN = 14;

  @Parameters(paramLabel = "NAME|PATH", description = "An entry's name or file, or a folder.")
  List<String> wanted = new ArrayList<>();

  @Option(names = "--list", description = "List the entries, and run nothing.")
  boolean list;

  @Option(names = "--recheck", description = "Ask whether the subject still makes the false claim.")
  boolean recheck;

  @Option(names = "--dot", description = "Print each graph for Graphviz, with the failing path.")
  boolean dot;

  @Option(
      names = "--store",
      paramLabel = "DIR",
      description =
          "The store in which names are looked up. Default: " + StoreOptions.DEFAULT_STORE + ".")
  @Nullable Path store;

  @Option(
      names = "--passes",
      paramLabel = "P",
      description = "For --opt. Default: each entry's own.")
  String passes = "";

  @Option(names = "--flaw", paramLabel = "NAME", description = "Recheck against a flawed variant.")
  String flaw = "";

  @Mixin OptOptions program = new OptOptions();
  @Mixin CheckOptions checking = new CheckOptions();
  @Mixin OutputOptions output = new OutputOptions();

  @Override
  ExitStatus run(Terminal terminal) throws IOException {
    if (Stream.of(list, recheck, dot).filter(given -> given).count() > 1) {
      throw new UsageException("give at most one of --list, --recheck and --dot");
    }
    if (!recheck) {
      noteAllBut(
          terminal,
          "without --recheck",
          "--list",
          "--dot",
          "--store",
          "--jobs",
          "--format",
          "--report",
          "--junit-xml");
    } else if (program.opt().isEmpty()) {
      noteUnused(terminal, "without --opt", "--passes", "--opt-timeout");
    }
    boolean looksUpNames =
        wanted.isEmpty() || !wanted.stream().allMatch(name -> new File(name).exists());
    if (!looksUpNames) {
      noteUnused(terminal, "as no entry is looked up by name", "--store");
    }
    if (looksUpNames && store != null && !Files.isDirectory(store)) {
      throw new UsageException("the store " + store + " is not a folder");
    }
    ReplayRun run = new ReplayRun(store == null ? Path.of(StoreOptions.DEFAULT_STORE) : store);
    OrderedExecutor executor = checking.executor();
    String nothing = "there is no counterexample; prove --store, suite and fuzz store them";
    try (Verifier verifier = new Verifier(checking.builder().build())) {
      BiFunction<Origin, Entry, Item.Builder> step = step(verifier);
      if (list || dot) {
        output.printWith(item -> print(item, terminal));
      }
      return output.report(terminal, nothing, sink -> run.run(wanted, step, executor, sink));
    }
  }

  private BiFunction<Origin, Entry, Item.Builder> step(Verifier verifier) {
    if (recheck) {
      List<Subject> subjects = new ArrayList<>();
      program.opt().ifPresent(opt -> subjects.add(entry -> Audit.recheck(opt, verifier, entry)));
      subjects.add(new SuiteRun(Suites.all(), List.of(), flaw).subject(verifier));
      program.opt().ifPresent(opt -> subjects.add(OptRecheck.of(opt, passes, verifier)));
      return (origin, entry) -> ReplayRun.recheck(origin, entry, verifier, subjects);
    }
    return list ? ReplayRun::list : dot ? ReplayRun::draw : ReplayRun::replay;
  }

  private void print(Item item, Terminal terminal) {
    String name = item.origin().name();
    if (list) {
      String kind = String.valueOf(item.fields().get("kind"));
      String by = item.qualifier().isEmpty() ? "" : ", " + item.qualifier();
      terminal.print(pad(name, NAME_COLUMN) + pad(kind, KIND_COLUMN) + item.claim() + by);
      return;
    }
    Object graph = item.fields().get("dot");
    if (graph == null) {
      terminal.error(name + ": note: an entry of this kind has no graph");
    } else {
      terminal.print(graph.toString().stripTrailing());
    }
    if (item.status() != ExitStatus.SUCCESS) {
      terminal.error(name + ": " + item.reason());
    }
  }

  private static String pad(String text, int width) {
    return text + " ".repeat(Math.max(2, width - text.length()));
  }
}
