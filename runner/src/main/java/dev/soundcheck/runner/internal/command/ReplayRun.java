package dev.soundcheck.runner.internal.command;

import dev.soundcheck.counterexamples.Catalog;
import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.EntryFile;
import dev.soundcheck.counterexamples.Store;
import dev.soundcheck.counterexamples.internal.Subject;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Evidence;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reproduces, lists or rechecks stored counterexamples. */
public final class ReplayRun {
  private final Path store;

  /** Prepares a run, in which names are looked up in the catalog and in {@code store}. */
  public ReplayRun(Path store) {
    this.store = store;
  }

  /**
   * Makes an item of each entry that {@code wanted} names, or of all if it is empty.
   *
   * @param wanted files, folders, and names of entries, which may be globs
   */
  public void run(
      List<String> wanted,
      BiFunction<Origin, Entry, Item.Builder> step,
      OrderedExecutor executor,
      Sink sink) {
    Function<List<EntryFile>, List<Task>> tasksOf =
        files -> files.stream().map(file -> task(file, step)).toList();
    List<Task> tasks = new ArrayList<>();
    for (String name : wanted) {
      tasks.add(Task.expanding(Origin.ofFile(name), () -> tasksOf.apply(find(name))));
    }
    if (wanted.isEmpty()) {
      tasks.addAll(tasksOf.apply(Catalog.files()));
      tasks.add(
          Task.expanding(
              Origin.ofFile(store.toString()), () -> tasksOf.apply(new Store(store).files())));
    }
    executor.run(tasks, sink);
  }

  /** Describes an entry without running its witness. */
  public static Item.Builder list(Origin origin, Entry entry) {
    return describe(Item.builder(origin, Verdict.REFUTED), entry)
        .reason("listed, and not replayed")
        .status(ExitStatus.SUCCESS);
  }

  /** Runs an entry's witness. The replay succeeds if the witness breaks the claim. */
  public static Item.Builder replay(Origin origin, Entry entry) {
    Optional<String> failure = entry.refutation().reproduce();
    Item.Builder item =
        failure.isPresent()
            ? Item.builder(origin, Verdict.REFUTED)
                .label("reproduced")
                .status(ExitStatus.SUCCESS)
                .reason(failure.get())
            : Item.builder(origin, Verdict.UNKNOWN)
                .label("not reproduced")
                .status(ExitStatus.REFUTED)
                .reason("the witness does not break the claim");
    return describe(item, entry)
        .engine("interpreter")
        .details(entry.refutation().explain())
        .field("reproduced", failure.isPresent());
  }

  /** Replays an entry, and adds its graph as the field {@code dot}. */
  public static Item.Builder draw(Origin origin, Entry entry) {
    Item.Builder item = replay(origin, entry);
    entry.dot().ifPresent(dot -> item.field("dot", dot));
    return item;
  }

  /** Asks whether the claim of an entry that reproduces is still made. */
  public static Item.Builder recheck(
      Origin origin, Entry entry, Verifier verifier, List<Subject> subjects) {
    if (entry.refutation().reproduce().isEmpty()) {
      return replay(origin, entry);
    }
    Result result = Subject.recheck(entry, verifier, subjects);
    Item.Builder item = describe(Item.builder(origin, result), entry).field("reproduced", true);
    return switch (result.verdict()) {
      case REFUTED -> item.label("still wrong");
      case PROVED, PASSED -> item.label("fixed");
      case UNKNOWN, UNSUPPORTED, ERROR -> item;
    };
  }

  private static Item.Builder describe(Item.Builder item, Entry entry) {
    entry.subject().ifPresent(subject -> item.field("subject", subject).qualifier("by " + subject));
    return item.claim(entry.claim())
        .field("kind", entry.kind())
        .evidence(Evidence.of(entry, List.of(), ""));
  }

  private static Task task(EntryFile file, BiFunction<Origin, Entry, Item.Builder> step) {
    Origin origin = new Origin(file.location(), 0, file.name());
    return Task.of(origin, () -> step.apply(origin, file.read()).build());
  }

  private List<EntryFile> find(String name) throws IOException {
    Path path = new InputFile(name, true).path();
    if (Files.isDirectory(path)) {
      return new Store(path).files();
    }
    if (Files.exists(path)) {
      return List.of(EntryFile.at(path));
    }
    NameFilter names = new NameFilter(List.of(name));
    List<EntryFile> files =
        Stream.concat(Catalog.files().stream(), new Store(store).files().stream())
            .filter(file -> names.matches(file.name()) || file.location().equals(name))
            .toList();
    if (files.isEmpty()) {
      throw new UsageException("no such file, folder or entry; replay --list shows the entries");
    }
    return files;
  }
}
