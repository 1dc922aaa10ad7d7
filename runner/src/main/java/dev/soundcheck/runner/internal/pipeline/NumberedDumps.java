package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptLog;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.runner.internal.schedule.ShutdownHook;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The dumps around the runs that a {@link Survey} found. {@code opt} writes them to files, which is
 * thirty times as fast as to its unbuffered standard error. Each file is deleted once it is read,
 * and {@code opt} cannot get far ahead, as it stands still while its log is not read.
 */
final class NumberedDumps implements Dumps {
  private final Path folder = Files.createTempDirectory("soundcheck-dumps");
  private final ShutdownHook hook = new ShutdownHook(this::removeFolder);
  private final Deque<Survey.Change> changes;
  private final int expected;
  private final OptLog log;
  private int running;
  private boolean gaveFinalModule;
  private boolean wantsBefore = true;
  private final boolean alwaysBefore;

  /**
   * Starts the run.
   *
   * @param skipsChanges whether runs were left out, so that a step does not start where the last
   *     ended
   */
  NumberedDumps(Opt opt, String passes, String module, Survey survey, boolean skipsChanges)
      throws IOException {
    this.changes = new ArrayDeque<>(survey.changes());
    this.expected = changes.size();
    this.alwaysBefore = skipsChanges;
    List<String> numbers = new ArrayList<>();
    for (Survey.Change change : changes) {
      if (numbers.isEmpty() || alwaysBefore) {
        numbers.add("-print-before-pass-number=" + change.number());
      }
      numbers.add("-print-after-pass-number=" + change.number());
    }
    Path arguments = Files.write(folder.resolve("arguments"), numbers);
    this.log =
        opt.follow(
            module,
            passes,
            List.of(
                "-S",
                "-print-module-scope",
                "-print-pass-numbers",
                "-ir-dump-directory=" + folder,
                "@" + arguments));
  }

  @Override
  public @Nullable Dump next() throws IOException {
    if (!changes.isEmpty()) {
      Survey.Change change = changes.element();
      if (!runPast(change.number()) && !result().succeeded()) {
        return null;
      }
      if (wantsBefore) {
        wantsBefore = false;
        return Dump.start(
            take(change.number() + "-*-before.ll").orElseThrow(() -> missing(change)));
      }
      changes.remove();
      wantsBefore = alwaysBefore;
      String text =
          take(change.number() + "-*-{after,invalidated}.ll").orElseThrow(() -> missing(change));
      return new Dump(List.of(change.pass()), change.scope(), new ModuleText(text));
    }
    runPast(Integer.MAX_VALUE);
    boolean hasFinalModule = !gaveFinalModule && result().succeeded();
    gaveFinalModule = true;
    return hasFinalModule ? Dump.start(result().out()) : null;
  }

  private static IOException missing(Survey.Change change) {
    return new IOException(
        "opt printed no module for " + change.pass() + "; its pipeline must run alike twice");
  }

  /** Reads the log until a later pass starts, when the dumps of this one are complete. */
  private boolean runPast(int number) throws IOException {
    while (running <= number) {
      String line = log.readLine();
      if (line == null) {
        return false;
      }
      Matcher announced = Survey.RUNNING.matcher(line);
      running = announced.matches() ? Integer.parseInt(announced.group(1)) : running;
    }
    return true;
  }

  private Optional<String> take(String glob) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob)) {
      Iterator<Path> found = files.iterator();
      if (!found.hasNext()) {
        return Optional.empty();
      }
      Path file = found.next();
      String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
      Files.delete(file);
      return Optional.of(text);
    }
  }

  @Override
  public int expected() {
    return expected;
  }

  @Override
  public OptResult result() {
    return log.result();
  }

  @Override
  public void close() throws IOException {
    log.close();
    removeFolder();
    hook.cancel();
  }

  private void removeFolder() {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.deleteIfExists(file);
      }
      Files.delete(folder);
    } catch (IOException ignored) {
      // What stays in the system's temporary folder does no harm to the results.
    }
  }
}
