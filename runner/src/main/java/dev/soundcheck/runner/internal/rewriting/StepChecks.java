package dev.soundcheck.runner.internal.rewriting;

import dev.soundcheck.ir.Validator;
import dev.soundcheck.rewrite.internal.RewriteStep;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.structure.BranchWeights;
import java.util.List;
import java.util.function.Consumer;

/** Checks the steps of one function as they come, and keeps the first of the worst. */
final class StepChecks implements Consumer<RewriteStep> {
  private static final List<Verdict> BEST_FIRST =
      List.of(Verdict.PROVED, Verdict.UNSUPPORTED, Verdict.UNKNOWN, Verdict.REFUTED);

  private final Verifier verifier;
  private Result worst = Result.proved("none");
  private String rule = "";
  private String place = "";
  private int steps;
  private int proved;

  StepChecks(Verifier verifier) {
    this.verifier = verifier;
  }

  @Override
  public void accept(RewriteStep step) {
    Validator.requireValid(step.after());
    Result result = verifier.check(new Refinement(step.before(), step.after()));
    if (result.verdict() != Verdict.REFUTED) {
      Result weights = BranchWeights.check(step, verifier);
      result = rank(weights) > rank(result) ? weights : result;
    }
    steps++;
    proved += result.verdict() == Verdict.PROVED ? 1 : 0;
    if (steps == 1 || rank(result) > rank(worst)) {
      worst = result;
      rule = step.rewrite().name();
      place = "step " + steps + ", by " + rule + " at " + step.root().result();
    }
  }

  Verdict verdict() {
    return worst.verdict();
  }

  Item.Builder report(Origin origin, Checker checker) {
    Item.Builder item;
    if (verdict() == Verdict.PROVED) {
      item = Item.builder(origin, Verdict.PROVED).engine(worst.engine());
      item.qualifier(
          "nothing more applies after " + steps + (steps == 1 ? " rewrite" : " rewrites"));
    } else {
      item = checker.report(origin, worst).qualifier(place).field("rule", rule);
    }
    return item.field("proved_steps", proved);
  }

  private static int rank(Result result) {
    return BEST_FIRST.indexOf(result.verdict());
  }
}
