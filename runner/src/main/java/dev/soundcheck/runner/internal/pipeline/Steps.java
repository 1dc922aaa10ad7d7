package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.runner.internal.check.PassScope;
import dev.soundcheck.runner.internal.opt.OptResult;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The steps of one run of a pipeline on one module, found as {@code opt} goes. */
final class Steps implements AutoCloseable {
  private static final String UNLOGGED = "(not logged)";
  private static final int READ_AHEAD = 1_000;

  private final Dumps dumps;
  private final PassNames passNames;
  private final Predicate<String> isWanted;
  private final Deque<Step> found = new ArrayDeque<>();

  /** The inliner empties a dead function, and deletes it later. Then the two are one step. */
  private final Map<String, Step> emptied = new LinkedHashMap<>();

  private @Nullable ModuleText last;
  private int count;
  private int dumpsRead;
  private boolean ended;

  /** Follows {@code dumps}, for the functions and variables whose names are wanted. */
  Steps(Dumps dumps, PassNames passNames, Predicate<String> isWanted) {
    this.dumps = dumps;
    this.passNames = passNames;
    this.isWanted = isWanted;
  }

  /** Returns the next step, or null after the last. */
  @Nullable Step next() throws IOException {
    // A module whose steps were not counted is small. To find them all first gives their number.
    while (!ended && (found.isEmpty() || (dumps.expected() == 0 && found.size() < READ_AHEAD))) {
      Dump dump = dumps.next();
      if (dump == null) {
        ended = true;
        emptied.values().forEach(this::hand);
      } else {
        add(dump);
      }
    }
    return found.poll();
  }

  private void add(Dump dump) {
    // A change that no pass is logged for is a step too, so that each starts where the last ended.
    if (last != null && !last.text().equals(dump.module().text())) {
      boolean isLogged = !dump.passes().isEmpty();
      String pass =
          isLogged
              ? dump.passes().stream().map(passNames::of).collect(Collectors.joining(","))
              : UNLOGGED;
      Transition transition =
          new Transition(last, dump.module(), isLogged ? dump.scope() : PassScope.CALL_GRAPH);
      for (String subject : transition.changed()) {
        if (!isWanted.test(ModuleText.nameOf(subject))) {
          continue;
        }
        if (emptied.containsKey(subject) && !dump.module().defines(subject)) {
          continue;
        }
        Optional.ofNullable(emptied.remove(subject)).ifPresent(this::hand);
        Step step = new Step(0, pass, subject, transition);
        if (transition.empties(subject)) {
          emptied.put(subject, step.sliced());
        } else {
          hand(step);
        }
      }
    }
    // The pass manager deletes an emptied function between two passes.
    for (Step step : List.copyOf(emptied.values())) {
      if (last != null && !dump.module().defines(step.subject())) {
        emptied.remove(step.subject());
        hand(
            new Step(
                0,
                step.pass(),
                step.subject(),
                new Transition(last, dump.module(), PassScope.CALL_GRAPH)));
      }
    }
    last = dump.module();
    dumpsRead += dump.passes().isEmpty() ? 0 : 1;
  }

  private void hand(Step step) {
    found.add(step.numbered(++count));
  }

  /** Returns about how many of the steps have been handed out, from 0 to 1. */
  double progress() {
    int toCome =
        ended ? 0 : dumps.expected() == 0 ? READ_AHEAD : Math.max(0, dumps.expected() - dumpsRead);
    return (count - found.size()) / (double) Math.max(1, count + toCome);
  }

  /** Returns how {@code opt} ended, once there is no further step. */
  OptResult result() {
    return dumps.result();
  }

  @Override
  public void close() throws IOException {
    dumps.close();
  }
}
