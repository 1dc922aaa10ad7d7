package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The dumps of one run of a pipeline, in order. Each is of the whole module, as a function that
 * {@code opt} prints alone refers to attributes and metadata by numbers that nothing explains.
 */
interface Dumps extends AutoCloseable {
  /** A module of this size is worth a first run that only finds the passes that change it. */
  int WORTH_A_SURVEY = 32 << 10;

  /**
   * Starts the run.
   *
   * @param functions the names of those whose changes matter; none for all
   */
  static Dumps of(Opt opt, String passes, String module, List<String> functions)
      throws IOException {
    // opt splits the list at commas, and a command line has a limit.
    String list = String.join(",", functions);
    List<String> filter =
        functions.isEmpty()
                || list.length() > 30_000
                || functions.stream().anyMatch(name -> name.contains(",") || name.contains("\0"))
            ? List.of()
            : List.of("-filter-print-funcs=" + list);
    if (module.length() < WORTH_A_SURVEY) {
      return new LoggedDumps(opt, passes, module, filter, 0);
    }
    if (Survey.hasNumbers(opt)) {
      // opt crashes if it is given both numbers and a filter.
      Survey all = Survey.of(opt, passes, module, List.of());
      return new NumberedDumps(
          opt,
          passes,
          module,
          functions.isEmpty() ? all : all.about(functions),
          !functions.isEmpty());
    }
    return new LoggedDumps(
        opt, passes, module, filter, Survey.of(opt, passes, module, filter).changes().size());
  }

  /** Returns the next dump, or null after the last. */
  @Nullable Dump next() throws IOException;

  /** Returns about how many dumps will name a pass, or 0 if that is not known. */
  int expected();

  /** Returns how {@code opt} ended, once there is no further dump. */
  OptResult result();

  @Override
  void close() throws IOException;
}
