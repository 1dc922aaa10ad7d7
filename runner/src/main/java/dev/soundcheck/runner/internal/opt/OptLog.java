package dev.soundcheck.runner.internal.opt;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a running {@code opt} writes to standard error, line by line. */
public final class OptLog implements AutoCloseable {
  private static final int REMEMBERED_LINES = 200;

  /** A line of printed IR or of the pass manager's, which tells nothing of why a run failed. */
  private static final Pattern ROUTINE =
      Pattern.compile(
          "(  |[;@%$!}]|\\*\\*\\* | Running pass |define |declare |attributes |target |source_filename|[-\\w.$]+:( +;.*)?$|$).*");

  private final Subprocess.Streaming process;
  private final Function<Subprocess.Exit, OptResult> meaning;
  private final Deque<String> latest = new ArrayDeque<>();

  OptLog(Subprocess.Streaming process, Function<Subprocess.Exit, OptResult> meaning) {
    this.process = process;
    this.meaning = meaning;
  }

  /** Returns the next line, or null once {@code opt} has no more. */
  public @Nullable String readLine() throws IOException {
    String line = process.readLine();
    if (line != null) {
      latest.add(line);
      if (latest.size() > REMEMBERED_LINES) {
        latest.remove();
      }
    }
    return line;
  }

  /** Returns how the run ended, after its last line was read. */
  public OptResult result() {
    String complaints =
        latest.stream()
            .filter(ROUTINE.asMatchPredicate().negate())
            .collect(Collectors.joining("\n"));
    return meaning.apply(process.finish(complaints));
  }

  @Override
  public void close() throws IOException {
    process.close();
  }
}
