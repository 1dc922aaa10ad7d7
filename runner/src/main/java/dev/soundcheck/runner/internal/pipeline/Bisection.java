package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Verdict;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the pass to blame for a function that a whole pipeline has broken. */
public final class Bisection {
  private final Checker checker;
  private final Pipeline pipeline;

  /** Prepares to bisect the functions that {@code pipeline} breaks. */
  public Bisection(Checker checker, Pipeline pipeline) {
    this.checker = checker;
    this.pipeline = pipeline;
  }

  /** Returns the item for a refuted step of the function at {@code origin}, if one is found. */
  public Optional<Item.Builder> guiltyStep(SourceText module, Origin origin) throws IOException {
    PassNames passNames = new PassNames(pipeline.opt(), pipeline.passes());
    StepChecker stepChecker =
        new StepChecker(checker, pipeline, passNames, StepTime.WHOLE, name -> false);
    PipelineInput input = new PipelineInput(module, pipeline, NameFilter.exactly(origin.name()));
    List<Step> all = new ArrayList<>();
    for (int part = 0; part < input.parts(); part++) {
      try (Steps steps = input.follow(part, passNames)) {
        for (Step step = steps.next(); step != null; step = steps.next()) {
          all.add(step.sliced());
        }
      }
    }
    // The function is right after `good` steps, and wrong after `bad`. A probe without a verdict
    // only steers the search: the steps before it stay under suspicion.
    int good = 0;
    int bad = all.size();
    for (int undecided = 0; bad - undecided > 1; ) {
      int middle = (undecided + bad) / 2;
      Verdict verdict = stepChecker.verdict(all.get(0).through(all.get(middle - 1))).verdict();
      bad = verdict == Verdict.REFUTED ? middle : bad;
      undecided = verdict == Verdict.REFUTED ? undecided : middle;
      good = verdict == Verdict.PROVED ? middle : good;
    }
    for (int i = bad - 1; i >= good; i--) {
      if (stepChecker.verdict(all.get(i)).verdict() == Verdict.REFUTED) {
        return Optional.of(stepChecker.item(all.get(i), origin));
      }
    }
    return Optional.empty();
  }
}
