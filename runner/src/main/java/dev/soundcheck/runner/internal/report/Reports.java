package dev.soundcheck.runner.internal.report;

import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.result.Totals;
import dev.soundcheck.runner.internal.result.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The report files of one run. They may be written at any moment and from any thread, so that a run
 * that is interrupted leaves what it had found.
 */
public final class Reports implements Sink {
  private final Map<Path, Report> files = new LinkedHashMap<>();
  private final Totals totals = new Totals();
  private final String title;

  /**
   * Prepares the reports, and makes their folders.
   *
   * @throws UsageException if one could not be written, which is better known before a long run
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
    totals.accept(item);
    for (Report report : files.values()) {
      report.add(item);
    }
  }

  /** Writes the files. One that exists is replaced only once the new one is whole. */
  public synchronized void write() throws IOException {
    for (Map.Entry<Path, Report> entry : files.entrySet()) {
      Path file = entry.getKey();
      String text = entry.getValue().text(title, totals);
      if (Files.exists(file) && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        Files.writeString(file, text); // A link or a pipe is written to, and never replaced.
        continue;
      }
      Path draft =
          file.resolveSibling("." + file.getFileName() + "." + ProcessHandle.current().pid());
      try {
        Files.writeString(draft, text);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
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
