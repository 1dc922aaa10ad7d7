package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.runner.internal.check.PassScope;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptLog;
import dev.soundcheck.runner.internal.opt.OptResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The dumps that {@code -print-changed} writes to standard error, in every release from 13 on.
 *
 * <p>Nothing is printed after a pass that removes its loop. Its change shows in the next dump that
 * is printed before a pass, or else in the final module.
 */
final class LoggedDumps implements Dumps {
  private final OptLog log;
  private final int expected;
  private final Set<String> unprinted = new LinkedHashSet<>();
  private PassScope unprintedScope = PassScope.FUNCTION;
  private PassScope lastScope = PassScope.FUNCTION;
  private boolean isFiltered;
  private boolean gaveFinalModule;
  private @Nullable Banner banner;
  private @Nullable OptResult result;

  LoggedDumps(Opt opt, String passes, String module, List<String> filter, int expected)
      throws IOException {
    List<String> flags =
        new ArrayList<>(
            List.of("-S", "-print-changed", "-print-before-changed", "-print-module-scope"));
    flags.addAll(filter);
    this.log = opt.follow(module, passes, flags);
    this.expected = expected;
    readToBanner();
  }

  @Override
  public @Nullable Dump next() throws IOException {
    while (banner != null) {
      Banner current = banner;
      String text = readToBanner();
      if (current.kind() == Banner.Kind.INVALIDATED) {
        noteUnprinted(current.pass());
      } else if (current.kind() != Banner.Kind.IGNORED) {
        isFiltered = current.kind() == Banner.Kind.FILTERED;
        lastScope = Dump.scopeOf(current.unit());
      }
      if (current.kind() == Banner.Kind.BEFORE) {
        return afterUnprinted(text);
      }
      // The last dump of a run that was killed may be cut short.
      if (current.kind() == Banner.Kind.AFTER && (banner != null || isWhole())) {
        return new Dump(List.of(current.pass()), lastScope, new ModuleText(text));
      }
    }
    boolean hasFinalModule = !gaveFinalModule && result().succeeded();
    gaveFinalModule = true;
    return hasFinalModule ? afterUnprinted(result().out()) : null;
  }

  private void noteUnprinted(String pass) {
    if (!isFiltered) {
      unprinted.add(pass);
      // Only a pass on loops or on the call graph can remove what it runs on.
      unprintedScope =
          pass.matches("(Simple)?Loop.*|LICM.*|LNICM.*|IndVar.*")
              ? unprintedScope
              : PassScope.CALL_GRAPH;
    }
  }

  private Dump afterUnprinted(String text) {
    Dump dump = new Dump(List.copyOf(unprinted), unprintedScope, new ModuleText(text));
    unprinted.clear();
    unprintedScope = PassScope.FUNCTION;
    return dump;
  }

  private boolean isWhole() {
    return result().succeeded()
        || result().ending() == OptResult.Ending.CRASHED
        || result().ending() == OptResult.Ending.REJECTED;
  }

  /** Returns the text before the next banner, and keeps that banner. */
  private String readToBanner() throws IOException {
    StringBuilder text = new StringBuilder();
    banner = null;
    for (String line = log.readLine(); line != null; line = log.readLine()) {
      banner = Banner.in(line);
      if (banner != null) {
        break;
      }
      if (text.append(line).append('\n').length() > Opt.MAX_OUTPUT_BYTES) {
        throw new IOException(
            "opt printed a module of more than " + (Opt.MAX_OUTPUT_BYTES >> 20) + " MiB");
      }
    }
    return text.toString();
  }

  @Override
  public int expected() {
    return expected;
  }

  @Override
  public OptResult result() {
    if (result == null) {
      result = log.result();
    }
    return result;
  }

  @Override
  public void close() throws IOException {
    log.close();
  }
}
