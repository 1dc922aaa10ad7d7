package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.runner.internal.check.PassScope;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The runs of a pass that change something, found by a run of the pipeline that prints no module.
 * To print the module around every pass takes tens of times as long as to print it for these.
 */
record Survey(List<Change> changes) {
  /**
   * One run of a pass.
   *
   * @param number its place among all runs, if {@code opt} tells that
   */
  record Change(int number, String pass, String unit) {
    PassScope scope() {
      return Dump.scopeOf(unit);
    }
  }

  /** How {@code -print-pass-numbers} announces a pass. */
  static final Pattern RUNNING = Pattern.compile(" Running pass (\\d{1,9}) (.*?) on (.*)");

  /** From this release on, {@code opt} can print after each of a list of numbered runs. */
  private static final int NUMBER_LISTS = 22;

  /** Returns the runs that may have changed one of some functions. */
  Survey about(List<String> functions) {
    Set<String> names = Set.copyOf(functions);
    return new Survey(
        changes.stream()
            .filter(
                run ->
                    run.scope() != PassScope.FUNCTION
                        || names.contains(run.unit().replaceFirst("^loop .*? in function ", "")))
            .toList());
  }

  static boolean hasNumbers(Opt opt) {
    return opt.version().major() >= NUMBER_LISTS;
  }

  /** Runs the pipeline. If that fails, so will the next run, which reports it. */
  static Survey of(Opt opt, String passes, String module, List<String> filter) throws IOException {
    List<String> flags = new ArrayList<>(List.of("-disable-output", "-print-changed"));
    flags.addAll(filter);
    if (hasNumbers(opt)) {
      flags.addAll(List.of("-print-pass-numbers", "-print-loop-func-scope"));
    }
    List<Change> changes = new ArrayList<>();
    try (OptLog log = opt.follow(module, passes, flags)) {
      Change running = null;
      for (String line = log.readLine(); line != null; line = log.readLine()) {
        Matcher announced = line.startsWith(" Running") ? RUNNING.matcher(line) : null;
        if (announced != null && announced.matches()) {
          running =
              new Change(
                  Integer.parseInt(announced.group(1)), announced.group(2), announced.group(3));
        }
        Banner banner = Banner.in(line);
        if (banner == null) {
          continue;
        }
        if (banner.kind() == Banner.Kind.AFTER || banner.kind() == Banner.Kind.INVALIDATED) {
          if (!hasNumbers(opt)) {
            changes.add(new Change(0, banner.pass(), banner.unit()));
          } else if (running != null && running.pass().equals(banner.pass())) {
            // Any other banner is of a pass that only runs passes, which had their own.
            changes.add(running);
          }
        }
        running = banner.kind() == Banner.Kind.BEFORE ? running : null;
      }
    }
    return new Survey(changes);
  }
}
