package dev.soundcheck.runner.internal.rewriting;

import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.rewrite.internal.Rewrite;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.internal.claim.structure.RewriteTermination;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds the cycles among the rules of some files. */
public final class CyclesRun {
  private final Checker checker;
  private final NameFilter names;
  private final InputStream standardInput;
  private final Map<Rewrite, RuleFiles.Loaded> rules = new LinkedHashMap<>();

  /** The rules from which a search ran out of time. */
  private final Set<Rewrite> unfinished = new LinkedHashSet<>();

  /** Prepares one run. */
  public CyclesRun(Checker checker, NameFilter names, InputStream standardInput) {
    this.checker = checker;
    this.names = names;
    this.standardInput = standardInput;
  }

  /** Gives {@code sink} an item for each cycle, and then one for the rules that are in none. */
  public void run(List<InputFile> files, OrderedExecutor executor, Sink sink) {
    for (RuleFiles.Loaded rule : RuleFiles.read(files, standardInput, Options.defaults(), sink)) {
      if (names.matches(rule.rule().name())) {
        rules.put(rule.rewrite(), rule);
      }
    }
    long start = System.nanoTime();
    List<Rewrite> rest = new ArrayList<>(rules.keySet());
    List<CycleSearch.Cycle> cycles = new ArrayList<>();
    // One cycle can hide another, so the search is repeated without the rules of known cycles.
    for (int known = -1; known < cycles.size(); ) {
      known = cycles.size();
      cycles.addAll(search(List.copyOf(rest), executor, sink));
      cycles.forEach(cycle -> rest.removeAll(cycle.rewrites()));
    }
    List<Rewrite> order = List.copyOf(rules.keySet());
    cycles.sort(Comparator.comparingInt(cycle -> order.indexOf(cycle.rewrites().get(0))));
    executor.run(cycles.stream().map(this::task).toList(), sink);
    unfinished.retainAll(rest);
    rest.removeAll(unfinished);
    for (Rewrite rewrite : unfinished) {
      sink.accept(
          Item.builder(loaded(rewrite).origin(), Verdict.UNKNOWN)
              .reason("time ran out in the search for a cycle from this rule")
              .field("rules", List.of(rewrite.name()))
              .build());
    }
    if (!rest.isEmpty()) {
      String name =
          rest.size()
              + (cycles.isEmpty() && unfinished.isEmpty() ? "" : " other")
              + (rest.size() == 1 ? " rule" : " rules");
      sink.accept(
          Item.builder(Origin.named(name), Verdict.PASSED)
              .engine("rewriter")
              .seconds((System.nanoTime() - start) / 1e9)
              .qualifier("no cycle found from " + CycleSearch.INSTANCES + " instances of each")
              .field("rules", rest.stream().map(Rewrite::name).toList())
              .build());
    }
  }

  /** Returns the minimal cycles: those whose rules do not include all the rules of another. */
  private List<CycleSearch.Cycle> search(
      List<Rewrite> rewrites, OrderedExecutor executor, Sink sink) {
    List<CycleSearch.Cycle> all = new ArrayList<>();
    Options options = checker.verifier().options();
    int[] done = {0};
    executor.<Rewrite, Runnable>map(
        rewrites.stream().filter(start -> !unfinished.contains(start)).toList().iterator(),
        start -> {
          CycleSearch.Outcome found = CycleSearch.from(loaded(start).rule(), rewrites, options);
          return () -> {
            all.addAll(found.cycles());
            if (!found.complete()) {
              unfinished.add(start);
            }
          };
        },
        (start, thrown) -> () -> sink.accept(Item.failure(loaded(start).origin(), thrown)),
        outcome -> {
          outcome.run();
          sink.progress(
              ++done[0] / (double) rewrites.size(), "searching " + rewrites.size() + " rules");
          return true;
        });
    all.sort(
        Comparator.comparingInt((CycleSearch.Cycle cycle) -> cycle.rewrites().size())
            .thenComparingInt(cycle -> cycle.input().instructions().size()));
    List<CycleSearch.Cycle> least = new ArrayList<>();
    for (CycleSearch.Cycle cycle : all) {
      if (least.stream().noneMatch(other -> cycle.rewrites().containsAll(other.rewrites()))) {
        least.add(cycle);
      }
    }
    return least;
  }

  private Task task(CycleSearch.Cycle cycle) {
    List<Rule> involved = cycle.rewrites().stream().map(rewrite -> loaded(rewrite).rule()).toList();
    List<String> ruleNames = involved.stream().map(Rule::name).toList();
    Origin first = loaded(cycle.rewrites().get(0)).origin();
    Origin origin = new Origin(first.file(), first.line(), String.join(" + ", ruleNames));
    return Task.of(
        origin,
        () -> {
          Result result = checker.verifier().check(new RewriteTermination(involved, cycle.input()));
          Item.Builder item = checker.report(origin, result).field("rules", ruleNames);
          if (result.verdict() != Verdict.REFUTED) {
            String input = IrPrinter.print(cycle.input());
            item.details(List.of("input")).details(input.lines().map(line -> "  " + line).toList());
            item.field("input", input);
          }
          return item.build();
        });
  }

  private RuleFiles.Loaded loaded(Rewrite rewrite) {
    return Objects.requireNonNull(rules.get(rewrite));
  }
}
