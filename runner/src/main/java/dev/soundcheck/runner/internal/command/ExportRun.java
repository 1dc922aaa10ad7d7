package dev.soundcheck.runner.internal.command;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.EntryFile;
import dev.soundcheck.counterexamples.internal.export.Exporter;
import dev.soundcheck.counterexamples.internal.export.Format;
import dev.soundcheck.counterexamples.internal.export.NotExported;
import dev.soundcheck.counterexamples.internal.format.AtomicFiles;
import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrModule.Definition;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.rule.internal.RuleEntry;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.runner.internal.check.RuleTasks;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the rules, pairs and counterexamples in a set of files for another tool. */
public final class ExportRun {
  private final Format format;
  private final Verifier verifier;
  private final NameFilter names;
  private final InputStream standardInput;
  private final Optional<LitChecker> checker;
  private final Consumer<Item> problems;
  private final List<Fold> folds = new ArrayList<>();
  private final Set<String> ids = new HashSet<>();
  private ExitStatus status = ExitStatus.SUCCESS;
  private boolean sawRule;
  private boolean sawPair;

  private record Fold(Origin origin, String id, BiFunction<Exporter, String, String> write) {}

  private record Piece(Fold fold, String text, @Nullable Throwable thrown) {}

  /**
   * Prepares one run.
   *
   * @param checker fills in the checks of lit tests, if it is given
   * @param problems is told of each thing that is left out, and why
   */
  public ExportRun(
      Format format,
      Verifier verifier,
      NameFilter names,
      InputStream standardInput,
      Optional<LitChecker> checker,
      Consumer<Item> problems) {
    this.checker = checker;
    this.format = format;
    this.verifier = verifier;
    this.names = names;
    this.standardInput = standardInput;
    this.problems = problems;
  }

  /** Writes one document that holds everything to {@code out}. */
  public ExitStatus toStream(List<InputFile> files, OrderedExecutor executor, Writer out)
      throws IOException {
    files.forEach(this::read);
    Exporter exporter =
        new Exporter(format, verifier, new Cores(executor.threads()), folds.size() == 1);
    List<Piece> pieces = new ArrayList<>();
    write(exporter, executor, pieces::add);
    try {
      if (!pieces.isEmpty()) {
        String id = folds.size() == 1 ? folds.get(0).id() : "exported";
        out.write(document(exporter, id, pieces.stream().map(Piece::text).toList()));
      }
    } catch (NotExported e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
    return status;
  }

  /**
   * Writes a file for each rule, pair or entry into {@code folder}, and tells {@code written} of
   * the file. No input is overwritten.
   */
  public ExitStatus toFolder(
      List<InputFile> files, OrderedExecutor executor, Path folder, Consumer<Path> written) {
    files.forEach(this::read);
    Exporter exporter = new Exporter(format, verifier, new Cores(executor.threads()), true);
    write(
        exporter,
        executor,
        piece -> {
          String id = piece.fold().id();
          Path file = folder.resolve(format.fileName(id));
          try {
            if (InputFile.isAmong(file, files)) {
              report(
                  Item.error(
                      piece.fold().origin(), file + " is an input; give --output another folder"));
            } else {
              AtomicFiles.writeOutput(file, document(exporter, id, List.of(piece.text())));
              written.accept(file);
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    return status;
  }

  /** Returns whether a rule was exported. A stored counterexample is no rule. */
  public boolean sawRule() {
    return sawRule;
  }

  /** Returns whether a {@code @src} and {@code @tgt} pair was exported. */
  public boolean sawPair() {
    return sawPair;
  }

  private String document(Exporter exporter, String id, List<String> pieces) {
    String text = exporter.document(id, pieces);
    if (checker.isEmpty()) {
      return text;
    }
    String checked = checker.get().withChecks(text, exporter.expectations());
    status = status.and(checker.get().status());
    return checked;
  }

  private void write(Exporter exporter, OrderedExecutor executor, Consumer<Piece> pieces) {
    if (folds.isEmpty() && status == ExitStatus.SUCCESS) {
      throw new UsageException(
          "there is no rule, @src and @tgt pair, or counterexample"
              + (names.isEmpty() ? "" : " named " + names));
    }
    executor.map(
        folds.iterator(),
        fold -> new Piece(fold, fold.write().apply(exporter, fold.id()), null),
        (fold, thrown) -> new Piece(fold, "", thrown),
        piece -> {
          Throwable thrown = piece.thrown();
          if (thrown == null) {
            pieces.accept(piece);
          } else if (thrown instanceof NotExported || thrown instanceof TooLarge) {
            report(
                Item.builder(
                        piece.fold().origin(),
                        Result.unsupported(String.valueOf(thrown.getMessage())))
                    .build());
          } else {
            report(Item.failure(piece.fold().origin(), thrown));
          }
          return true;
        });
  }

  private void read(InputFile file) {
    try {
      SourceText text = file.read(standardInput);
      if (text.text().stripLeading().startsWith(Document.MAGIC)) {
        Entry entry = Entry.read(text);
        String name = file.isStandardInput() ? entry.kind() : EntryFile.at(file.path()).name();
        add(new Origin(text.name(), 1, name), name, (exporter, id) -> exporter.entry(entry, id));
      } else if (ProveRun.holdsRules(file, text)) {
        rules(text);
      } else if (file.named() || file.name().endsWith(".ll")) {
        pairs(file, IrReader.read(text));
      }
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      report(Item.failure(file.origin(), e));
    }
  }

  private void rules(SourceText text) {
    for (RuleEntry entry : RuleReader.read(text)) {
      Origin origin = new Origin(text.name(), entry.line(), entry.name());
      if (entry instanceof RuleEntry.Parsed parsed) {
        sawRule |= names.matches(entry.name());
        add(origin, entry.name(), (exporter, id) -> exporter.rule(parsed.rule(), id));
      } else if (names.matches(entry.name())) {
        report(RuleTasks.unread(origin, entry));
      }
    }
  }

  private void pairs(InputFile file, IrModule module) {
    String stem = file.isStandardInput() ? "fold" : EntryFile.at(file.path()).name();
    for (Definition source : module.definitions()) {
      String suffix = source.name().replaceFirst("^src", "");
      Optional<Definition> target = module.definition("tgt" + suffix);
      if (source.name().startsWith("src") && target.isPresent()) {
        sawPair |= names.matches(source.name());
        add(
            new Origin(module.source().name(), source.line(), source.name()),
            stem + suffix,
            (exporter, id) ->
                exporter.pair(new Refinement(source.function(), target.get().function()), id));
      }
    }
  }

  private void add(Origin origin, String title, BiFunction<Exporter, String, String> write) {
    if (names.matches(origin.name())) {
      folds.add(new Fold(origin, Exporter.id(title, ids), write));
    }
  }

  private void report(Item problem) {
    status = status.and(problem.status());
    problems.accept(problem);
  }
}
