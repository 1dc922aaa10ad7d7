package dev.soundcheck.runner.internal.command;

import dev.soundcheck.analysis.Analyzer;
import dev.soundcheck.analysis.Fact;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.ResultStream;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Remarks;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.runner.internal.schedule.Outbox;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.statement.Statements;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Lists, or checks, what the analyses say of the functions in a set of files. */
public final class AnalyzeRun {
  /** A fact, at the line of its value or loop, and the rule that gave it. */
  public record Finding(Origin origin, Statement statement, String rule) {
    /** Returns the fields of the finding's JSON object. */
    public Map<String, Object> fields() {
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("file", origin.file());
      fields.put("line", origin.line());
      fields.put("name", origin.name());
      fields.put("claim", statement.toString());
      fields.put("rule", rule);
      return fields;
    }
  }

  /** What was found in one function, or else the error that stood in the way. */
  public record Listing(Origin origin, List<Finding> findings, Optional<Item> error) {
    static Listing of(Item error) {
      return new Listing(error.origin(), List.of(), Optional.of(error));
    }
  }

  private final Analyzer analyzer;
  private final NameFilter names;
  private final InputStream standardInput;
  private final Remarks remarks = new Remarks();

  /** Prepares one run. */
  public AnalyzeRun(Analyzer analyzer, NameFilter names, InputStream standardInput) {
    this.analyzer = analyzer;
    this.names = names;
    this.standardInput = standardInput;
  }

  /** Gives {@code listings} each function's facts, in order, and checks none of them. */
  public void list(List<InputFile> files, OrderedExecutor executor, Consumer<Listing> listings) {
    executor.<InputFile, List<Listing>>map(
        files.iterator(),
        this::listingsOf,
        (file, thrown) -> List.of(Listing.of(Item.failure(file.origin(), thrown))),
        found -> {
          found.forEach(listings);
          return true;
        });
  }

  /** Checks each fact. */
  public void verify(List<InputFile> files, Checker checker, OrderedExecutor executor, Sink sink) {
    List<Task> tasks = new ArrayList<>();
    for (InputFile file : files) {
      tasks.add(Task.expanding(file.origin(), () -> tasksOf(file, checker)));
    }
    executor.run(tasks, sink);
    remarks.tell(sink);
  }

  private List<Listing> listingsOf(InputFile file) {
    IrModule module = IrReader.read(file.read(standardInput));
    if (module.definitions().isEmpty() && file.named() && names.isEmpty()) {
      throw new UsageException("nothing to check: " + InputFile.NO_FUNCTION);
    }
    List<Listing> listings = new ArrayList<>();
    for (IrModule.Definition definition : chosen(module)) {
      Origin origin = new Origin(file.name(), definition.line(), definition.name());
      try {
        listings.add(
            new Listing(origin, findings(origin, definition.function()), Optional.empty()));
      } catch (RuntimeException | StackOverflowError e) {
        listings.add(Listing.of(Item.failure(origin, e)));
      }
    }
    return listings;
  }

  private List<Task> tasksOf(InputFile file, Checker checker) {
    IrModule module = IrReader.read(file.read(standardInput));
    if (module.definitions().isEmpty()) {
      return file.nothingToCheck(InputFile.NO_FUNCTION, names, remarks);
    }
    List<Task> tasks = new ArrayList<>();
    for (IrModule.Definition definition : chosen(module)) {
      Origin origin = new Origin(file.name(), definition.line(), definition.name());
      tasks.add(
          Task.streaming(origin, outbox -> check(origin, definition.function(), checker, outbox)));
    }
    return tasks;
  }

  /** The facts of a function are checked together, since each helps to prove the others. */
  private List<Task> check(
      Origin origin, IrFunction function, Checker checker, Outbox<Item> outbox) {
    List<Finding> findings = findings(origin, function);
    if (findings.isEmpty()) {
      return List.of();
    }
    List<Statement> statements = findings.stream().map(Finding::statement).toList();
    ResultStream stream = new ResultStream(outbox, origin, statements.size());
    ValueClaim.checkAll(
        checker.verifier(),
        ValueClaim.inputs(checker.verifier().options()),
        function,
        statements,
        result -> {
          Finding finding = findings.get(stream.next());
          String by = "by " + finding.rule() + (result.isVacuous() ? ", vacuous" : "");
          stream.add(
              finding.origin(),
              result,
              () ->
                  checker
                      .report(finding.origin(), result)
                      .claim(finding.statement().toString())
                      .qualifier(by)
                      .field("rule", finding.rule()));
        },
        stream::settled);
    return List.of();
  }

  private List<IrModule.Definition> chosen(IrModule module) {
    return module.definitions().stream().filter(d -> names.matches(d.name())).toList();
  }

  private List<Finding> findings(Origin origin, IrFunction function) {
    Map<String, Integer> lines = new HashMap<>();
    for (Block block : function.blocks()) {
      lines.put(block.label(), block.instructions().get(0).line());
      block
          .instructions()
          .forEach(instruction -> lines.put(instruction.name(), instruction.line()));
    }
    List<Finding> findings = new ArrayList<>();
    for (Fact fact : analyzer.analyze(function).facts()) {
      int line = lines.getOrDefault(fact.subject(), origin.line());
      findings.add(
          new Finding(
              new Origin(origin.file(), line, origin.name()),
              Statements.of(fact),
              fact.rule().keyword()));
    }
    return findings;
  }
}
