package dev.soundcheck.runner.internal.audit;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.ResultStream;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.runner.internal.schedule.Outbox;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.SoundcheckFault;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import dev.soundcheck.verify.internal.claim.value.ValueWitness;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Audits the functions in a set of files. */
public final class AuditRun {
  /** No ordinary module needs more, and a few make {@code opt} print gigabytes. */
  private static final int MOST_OUTPUT = 16 << 20;

  private final Checker checker;
  private final NameFilter names;
  private final InputStream standardInput;
  private final boolean precision;

  /**
   * Prepares one run.
   *
   * @param precision whether also to list the ranges that soundcheck proves tighter
   */
  public AuditRun(Checker checker, NameFilter names, InputStream standardInput, boolean precision) {
    this.checker = checker;
    this.names = names;
    this.standardInput = standardInput;
    this.precision = precision;
  }

  /** Runs {@code opt} on each file, and checks what it says. */
  public void ask(List<InputFile> files, Opt opt, OrderedExecutor executor, Sink sink) {
    executor.run(
        files.stream().map(file -> Task.expanding(file.origin(), () -> ask(file, opt))).toList(),
        sink);
  }

  /**
   * Checks what {@code opt} printed earlier for one file.
   *
   * @param opt to ask again while shrinking; without it, only witnesses are shrunk
   */
  public void read(
      InputFile file, InputFile saved, Optional<Opt> opt, OrderedExecutor executor, Sink sink) {
    Task task =
        Task.expanding(
            file.origin(),
            () -> {
              ScevOutput output = new ScevOutput(saved.read(standardInput).text());
              if (output.isEmpty()) {
                String reason =
                    "this is not the output of "
                        + ScevOutput.PASS
                        + ", which opt writes to standard error";
                return List.of(Task.done(Item.error(saved.origin(), reason)));
              }
              return tasks(IrReader.read(file.read(standardInput)), output, opt);
            });
    executor.run(List.of(task), sink);
  }

  private List<Task> ask(InputFile file, Opt opt) {
    IrModule module = IrReader.read(file.read(standardInput));
    if (module.definitions().stream().noneMatch(definition -> names.matches(definition.name()))) {
      return List.of();
    }
    OptResult printed =
        opt.withMaxOutput(MOST_OUTPUT).print(module.source().text(), ScevOutput.PASS);
    if (printed.succeeded()) {
      return tasks(module, new ScevOutput(printed.err()), Optional.of(opt));
    }
    List<Task> tasks = new ArrayList<>();
    module
        .definitions()
        .forEach(
            definition ->
                definition
                    .error()
                    .ifPresent(
                        error -> tasks.add(Task.done(Item.error(definition.name(), error)))));
    tasks.add(Task.done(printed.failure(file.origin())));
    return tasks;
  }

  private List<Task> tasks(IrModule module, ScevOutput output, Optional<Opt> opt) {
    SourceText source = module.source();
    List<IrModule.Definition> definitions = module.definitions();
    List<Task> tasks = new ArrayList<>();
    for (int i = 0; i < definitions.size(); i++) {
      IrModule.Definition definition = definitions.get(i);
      Origin origin = new Origin(source.name(), definition.line(), definition.name());
      int next = i + 1 < definitions.size() ? definitions.get(i + 1).line() : 0;
      int start = source.offset(definition.line(), 1);
      int end = next > definition.line() ? source.offset(next, 1) : source.text().length();
      if (names.matches(definition.name())) {
        tasks.add(
            Task.streaming(
                origin,
                outbox -> {
                  String text = source.text().substring(start, end);
                  return audit(
                      origin,
                      Numbering.asPrinted(definition.function(), text),
                      output,
                      opt,
                      outbox);
                }));
      }
    }
    return tasks;
  }

  private List<Task> audit(
      Origin whole,
      IrFunction function,
      ScevOutput output,
      Optional<Opt> opt,
      Outbox<Item> outbox) {
    List<ScevStatement> said = output.about(function).orElse(null);
    if (said == null) {
      Result result = Result.unknown("the output of opt does not mention " + function);
      return List.of(Task.done(Item.builder(whole, result).build()));
    }
    Scope scope = new Scope(function);

    Optional<AuditShrinker> shrinker =
        opt.map(program -> new AuditShrinker(program, checker.verifier()));
    Function<Refutation, Entry.Builder> shrink =
        found ->
            Entry.builder(
                    shrinker
                        .<Refutation>map(each -> each.shrink((ValueWitness) found))
                        .orElse(found))
                .subject(Audit.SUBJECT);
    ResultStream stream = new ResultStream(outbox, whole, said.size());
    Audit.check(
        checker.verifier(),
        function,
        said,
        finding -> {
          Origin origin = place(whole, scope, finding.said().subject());
          stream.add(
              origin,
              finding.result(),
              () ->
                  checker
                      .report(origin, finding.result(), shrink, Audit.SUBJECT)
                      .claim(finding.said().text()));
        },
        stream::settled);
    return precision
        ? List.of(Task.expanding(whole, () -> tighter(whole, scope, said)))
        : List.of();
  }

  /** Lists our tighter ranges, apart from those that could not be checked. */
  private List<Task> tighter(Origin whole, Scope scope, List<ScevStatement> said) {
    List<Precision.Tighter> ranges = Precision.of(scope.function(), said);
    Verifier verifier = checker.verifier().withOptions(Audit.options(checker.verifier()));
    Iterator<Result> results =
        ValueClaim.checkAll(
                verifier, scope.function(), ranges.stream().map(Precision.Tighter::ours).toList())
            .iterator();
    List<Task> tasks = new ArrayList<>();
    for (Precision.Tighter range : ranges) {
      Result result = results.next();
      if (result.verdict() == Verdict.REFUTED) {
        throw new SoundcheckFault("the analysis says " + range.ours() + ", but " + result.reason());
      }
      if (result.verdict() == Verdict.PROVED) {
        Item.Builder item =
            Item.builder(place(whole, scope, range.ours().subject()), result)
                .claim(range.ours().toString());
        tasks.add(
            Task.done(
                item.label("tighter")
                    .qualifier("LLVM has " + range.theirs())
                    .field("llvm", range.theirs().toString())
                    .build()));
      }
    }
    return tasks;
  }

  private static Origin place(Origin whole, Scope scope, String subject) {
    Optional<Instruction> at =
        scope.isLabel(subject)
            ? Optional.of(scope.function().block(subject).instructions().get(0))
            : scope.definition(subject);
    return new Origin(whole.file(), at.map(Instruction::line).orElse(whole.line()), whole.name());
  }
}
