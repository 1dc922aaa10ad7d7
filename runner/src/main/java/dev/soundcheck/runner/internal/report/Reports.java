package dev.soundcheck.runner.internal.report;

import dev.soundcheck.counterexamples.internal.format.AtomicFiles;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.result.Totals;
import dev.soundcheck.runner.internal.result.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The report files of one run. They may be written at any moment and from any thread, so that an
 * interrupted run leaves what it had found, marked as incomplete.
 */
public final class Reports implements Sink {
  /** Why a run is incomplete after Ctrl-C. */
  public static final String INTERRUPTED = "the run was interrupted";

  private final Map<Path, Report> files = new LinkedHashMap<>();
  private final Totals totals = new Totals();
  private final String title;
  private @Nullable Item summarySoFar;
  private boolean optWasInterrupted;
  private boolean written;

  /**
   * Prepares the reports, and makes their folders.
   *
   * @throws UsageException if a report could not be written, which is better known before a long
   *     run
   */
  public Reports(String title, @Nullable Path html, @Nullable Path junitXml) throws IOException {
    this.title = title;
    if (html != null) {
      files.put(writable(html), new HtmlReport());
    }
    if (junitXml != null && files.put(writable(junitXml), new JunitReport()) != null) {
      throw new UsageException("--report and --junit-xml name the same file");
    }
  }

  @Override
  public synchronized void accept(Item item) {
    // Ctrl-C reaches opt too, and the run may end on that before this process hears the signal.
    optWasInterrupted |= "interrupted".equals(item.fields().get("opt"));
    if (item.isSummary()) {
      summarySoFar = null;
    }
    totals.accept(item);
    for (Report report : files.values()) {
      report.add(item);
    }
  }

  @Override
  public synchronized void summarySoFar(Item summary) {
    summarySoFar = summary;
  }

  /** Writes the files of a run that has reached its end. Only the first write has an effect. */
  public synchronized void write() throws IOException {
    writeIncomplete(optWasInterrupted ? INTERRUPTED : "");
  }

  /** As {@link #write}, for a run that ended early for the reason {@code why}. */
  public synchronized void writeIncomplete(String why) throws IOException {
    if (written) {
      return;
    }
    written = true;
    if (summarySoFar != null) {
      accept(summarySoFar);
    }
    for (Map.Entry<Path, Report> entry : files.entrySet()) {
      AtomicFiles.writeOutput(entry.getKey(), entry.getValue().text(title, totals, why));
    }
  }

  private static Path writable(Path file) throws IOException {
    // In "prove --report a.ll b.ll" the report's name was forgotten, and a.ll must survive that.
    if (file.toString().endsWith(".ll") || file.toString().endsWith(".opt")) {
      throw new UsageException("a report would replace " + file + "; name an .html or .xml file");
    }
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || Files.isDirectory(file)) {
      throw new UsageException(file + " is a folder; name a file for the report");
    }
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    if (!Files.isWritable(Files.exists(file) ? file : folder)) {
      throw new UsageException("cannot write the report " + file + ": permission denied");
    }
    return file.toAbsolutePath();
  }
}
