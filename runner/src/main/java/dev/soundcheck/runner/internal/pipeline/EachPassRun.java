package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks each step of a pipeline that changed a function, while {@code opt} runs it. */
public final class EachPassRun {
  /**
   * What is kept of a step beside its verdict.
   *
   * @param differences whether its item holds what changed, which only a web page shows
   * @param folder where the two modules of a step that is not proved are written
   */
  public record Keeping(boolean differences, Optional<Path> folder) {}

  private final Checker checker;
  private final Pipeline pipeline;
  private final NameFilter names;
  private final StepTime time;
  private final Keeping keeping;
  private final InputStream standardInput;

  /** Prepares one run. */
  public EachPassRun(
      Checker checker,
      Pipeline pipeline,
      NameFilter names,
      StepTime time,
      Keeping keeping,
      InputStream standardInput) {
    this.checker = checker;
    this.pipeline = pipeline;
    this.names = names;
    this.time = time;
    this.keeping = keeping;
    this.standardInput = standardInput;
  }

  /** Follows the pipeline through each file. */
  public void run(List<InputFile> files, OrderedExecutor executor, Sink sink) throws IOException {
    pipeline.opt().version();
    if (keeping.folder().isPresent()) {
      Files.createDirectories(keeping.folder().get());
    }
    try (Tasks tasks = new Tasks(files, sink)) {
      executor.run(tasks, () -> sink.progress(tasks.progress(), ""), sink);
    }
  }

  /**
   * A task for each step of each part of each file. It starts {@code opt} on one part at a time.
   */
  private final class Tasks implements Iterator<Task>, AutoCloseable {
    private final List<InputFile> files;
    private final Sink sink;
    private final PassNames passNames = new PassNames(pipeline.opt(), pipeline.passes());
    private final StepChecker stepChecker =
        new StepChecker(checker, pipeline, passNames, time, names::matches);
    private final Deque<Task> ready = new ArrayDeque<>();
    private int file;
    private int part;
    private int stepsOfFile;
    private @Nullable PipelineInput input;
    private @Nullable Steps steps;

    Tasks(List<InputFile> files, Sink sink) {
      this.files = files;
      this.sink = sink;
    }

    @Override
    public boolean hasNext() {
      while (ready.isEmpty() && file < files.size()) {
        try {
          advance(files.get(file));
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
          ready.add(Task.done(Item.failure(files.get(file).origin(), e)));
          nextFile();
        }
      }
      return !ready.isEmpty();
    }

    @Override
    public Task next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return ready.remove();
    }

    private void advance(InputFile current) throws IOException {
      if (input == null) {
        sink.progress(progress(), "reading " + current.name());
        input = new PipelineInput(pipeline.read(current, standardInput), pipeline, names);
        if (input.parts() > 1) {
          sink.remark(
              current.name()
                  + ": note: the module is large, so the pipeline runs on "
                  + input.parts()
                  + " independent parts of it");
        }
      }
      if (part == input.parts()) {
        finish(current, input);
        return;
      }
      if (steps == null) {
        steps = input.follow(part, passNames);
      }
      Step step = steps.next();
      if (step != null) {
        ready.add(task(step.numbered(++stepsOfFile), input.origin(step.name())));
        return;
      }
      OptResult result = steps.result();
      close();
      part++;
      if (!result.succeeded()) {
        ready.add(Task.done(result.failure(current.origin())));
        nextFile();
      }
    }

    /** A pipeline that changes nothing is right, and must not pass for a run with nothing in it. */
    private void finish(InputFile current, PipelineInput finished) {
      if (stepsOfFile == 0 && finished.hasWantedFunction()) {
        Result result = Result.proved("identity").withNote("no pass changed a function");
        ready.add(Task.done(Item.builder(current.origin(), result).build()));
      } else if (stepsOfFile == 0) {
        ready.addAll(current.nothingToCheck(InputFile.NO_FUNCTION, names, sink::remark));
      }
      nextFile();
    }

    private Task task(Step step, Origin origin) {
      String prefix = files.size() > 1 ? (file + 1) + "-" : "";
      return Task.of(
          origin,
          () -> {
            Item.Builder item;
            try {
              item = stepChecker.item(step, origin);
            } catch (RuntimeException | StackOverflowError e) {
              item = StepChecker.naming(step, Item.failure(origin, e).toBuilder());
            }
            if (keeping.folder().isPresent() && item.build().verdict() != Verdict.PROVED) {
              item.note("saved    " + save(step, keeping.folder().get(), prefix));
            }
            return item.difference(keeping.differences() ? step.difference() : List.of()).build();
          });
    }

    private void nextFile() {
      close();
      file++;
      part = 0;
      stepsOfFile = 0;
      input = null;
    }

    double progress() {
      double ofFile =
          input == null
              ? 0
              : (part + (steps == null ? 0 : steps.progress())) / Math.max(1, input.parts());
      return (file + ofFile) / Math.max(1, files.size());
    }

    @Override
    public void close() {
      Steps open = steps;
      steps = null;
      try {
        if (open != null) {
          open.close();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Writes the modules of a step as a pair for {@code prove}, and returns the source's file. */
  private static Path save(Step step, Path folder, String prefix) throws IOException {
    String words = (step.name() + "-" + step.pass()).replaceAll("[^\\w-]", "_");
    String stem =
        String.format(
            Locale.ROOT,
            "%s%05d-%s",
            prefix,
            step.number(),
            words.substring(Math.max(0, words.length() - 100)));
    Transition.Texts texts = step.transition().texts(step.subject());
    Files.writeString(folder.resolve(stem + ".tgt.ll"), texts.after());
    return Files.writeString(folder.resolve(stem + ".src.ll"), texts.before());
  }
}
