package dev.soundcheck.runner.internal.rewriting;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.rewrite.internal.AlphaEquivalence;
import dev.soundcheck.rewrite.internal.Rewrite;
import dev.soundcheck.rewrite.internal.RewriteStep;
import dev.soundcheck.rewrite.internal.Rewriter;
import dev.soundcheck.rewrite.internal.Rewritten;
import dev.soundcheck.rewrite.internal.RuleExamples;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * Looks for inputs on which rules rewrite for ever, starting from instances of one rule's source.
 *
 * <p>From each instance, a bounded depth-first search tries the rules in every order and at every
 * place, so that a cycle is found even where an earlier rule would break it. A cycle counts only
 * once the rewriter, given just that cycle's rules, has been seen to loop.
 */
final class CycleSearch {
  static final int INSTANCES = 24;
  private static final int MAX_STATES = 24;
  private static final int MAX_DEPTH = 8;
  private static final int MAX_STEPS = 100;

  /** Rewrites, in their order of priority, that do not end on {@code input}. */
  record Cycle(List<Rewrite> rewrites, IrFunction input) {}

  /** What one search found, and whether it had the time to try every instance. */
  record Outcome(List<Cycle> cycles, boolean complete) {}

  private final Deadline deadline;
  private final Rewriter rewriter;
  private final Map<List<Rewrite>, Cycle> found = new LinkedHashMap<>();
  private final Set<List<Instruction>> seen = new HashSet<>();
  private int states;

  private CycleSearch(List<Rewrite> rewrites, Deadline deadline) {
    this.deadline = deadline;
    rewriter = Rewriter.of(rewrites).withStepLimit(MAX_STEPS);
  }

  static Outcome from(Rule start, List<Rewrite> rewrites, Options options) {
    CycleSearch search = new CycleSearch(rewrites, Deadline.after(options.timeout()));
    Random random = new Random(options.seed() * 31 + start.toString().hashCode());
    // Conditions on constants are easier to meet when narrow, and some rules need room.
    List<RuleExamples> examples = List.of(new RuleExamples(start, 8), new RuleExamples(start, 4));
    // A rule that is in a cycle by itself needs no further search.
    for (int i = 0; i < INSTANCES && !search.loopsAlone(start); i++) {
      examples.get(i % 2).next(random, i < INSTANCES / 4 ? 0 : 0.6).ifPresent(search::tryInput);
      if (search.deadline.hasPassed()) {
        return new Outcome(List.copyOf(search.found.values()), false);
      }
    }
    return new Outcome(List.copyOf(search.found.values()), true);
  }

  private boolean loopsAlone(Rule rule) {
    return found.keySet().stream()
        .anyMatch(c -> c.size() == 1 && c.get(0).name().equals(rule.name()));
  }

  private void tryInput(IrFunction input) {
    if (seen.contains(AlphaEquivalence.of(input))) {
      return;
    }
    states = 0;
    explore(input, new ArrayList<>(), new ArrayList<>());
    // Cycles that are long, or whose function grows, show only in a whole run.
    Rewritten run = rewriter.run(input);
    if (run.stop() == Rewritten.Stop.LOOP) {
      confirm(run.loop(), run.function());
    } else if (run.stop() == Rewritten.Stop.STEP_LIMIT
        && found.keySet().stream().noneMatch(run.applied()::containsAll)) {
      Set<Rewrite> needed = new LinkedHashSet<>(run.applied());
      for (Rewrite rewrite : List.copyOf(needed)) {
        needed.remove(rewrite);
        if (only(needed).run(input).stop() == Rewritten.Stop.FIXED_POINT) {
          needed.add(rewrite);
        }
      }
      confirm(needed, input);
    }
  }

  private void explore(IrFunction function, List<List<Instruction>> path, List<Rewrite> taken) {
    List<Instruction> form = AlphaEquivalence.of(function);
    int earlier = path.indexOf(form);
    if (earlier >= 0) {
      confirm(taken.subList(earlier, taken.size()), function);
    } else if (path.size() < MAX_DEPTH
        && states++ < MAX_STATES
        && !deadline.hasPassed()
        && seen.add(form)) {
      path.add(form);
      for (RewriteStep step : rewriter.possibleSteps(function)) {
        taken.add(step.rewrite());
        explore(step.after(), path, taken);
        taken.remove(taken.size() - 1);
      }
      path.remove(path.size() - 1);
    }
  }

  private void confirm(Collection<Rewrite> suspects, IrFunction input) {
    Rewriter alone = only(suspects);
    if (found.containsKey(alone.rewrites())) {
      return;
    }
    Rewritten run = alone.run(input);
    if (run.stop() == Rewritten.Stop.LOOP && !run.loop().containsAll(alone.rewrites())) {
      confirm(run.loop(), run.function());
    } else if (run.stop() != Rewritten.Stop.FIXED_POINT) {
      found.put(alone.rewrites(), new Cycle(alone.rewrites(), input));
    }
  }

  private Rewriter only(Collection<Rewrite> chosen) {
    return Rewriter.of(rewriter.rewrites().stream().filter(chosen::contains).toList())
        .withStepLimit(MAX_STEPS);
  }
}
