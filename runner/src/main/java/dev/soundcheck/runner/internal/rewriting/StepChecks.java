package dev.soundcheck.runner.internal.rewriting;

import dev.soundcheck.ir.Validator;
import dev.soundcheck.rewrite.internal.RewriteStep;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.schedule.Outbox;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.structure.BranchWeights;
import java.util.List;
import java.util.function.Consumer;

/**
 * Checks each rewrite step of one function, and keeps the first step with the worst verdict. The
 * function has a single result, so where that may be long in coming, each step gets a remark.
 */
final class StepChecks implements Consumer<RewriteStep> {
  private static final List<Verdict> BEST_FIRST =
      List.of(Verdict.PROVED, Verdict.UNSUPPORTED, Verdict.UNKNOWN, Verdict.REFUTED);

  /** A function with more steps than this gets a remark for every step. */
  private static final int MOST_SILENT_STEPS = 20;

  private final Verifier verifier;
  private final Origin origin;
  private final int total;
  private final Outbox<Item> outbox;
  private Result worst = Result.proved("none");
  private String rule = "";
  private String place = "";
  private int steps;
  private int proved;

  StepChecks(Verifier verifier, Origin origin, int total, Outbox<Item> outbox) {
    this.verifier = verifier;
    this.origin = origin;
    this.total = total;
    this.outbox = outbox;
  }

  @Override
  public void accept(RewriteStep step) {
    String count = origin.name() + ": step " + (steps + 1) + " of " + total;
    String cause = ", by " + step.rewrite().name() + " at " + step.root().result();
    outbox.progress((double) steps / total, count);
    Validator.requireValid(step.after());
    Result result = verifier.check(new Refinement(step.before(), step.after()));
    if (result.verdict() != Verdict.REFUTED) {
      Result weights = BranchWeights.check(step, verifier);
      result = rank(weights) > rank(result) ? weights : result;
    }
    steps++;
    proved += result.verdict() == Verdict.PROVED ? 1 : 0;
    if (total > MOST_SILENT_STEPS || (result.verdict() == Verdict.UNKNOWN && steps < total)) {
      outbox.remark(count + cause + ": " + result.verdict());
    }
    if (steps == 1 || rank(result) > rank(worst)) {
      worst = result;
      rule = step.rewrite().name();
      place = "step " + steps + cause;
    }
  }

  Verdict verdict() {
    return worst.verdict();
  }

  Item.Builder report(Checker checker) {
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
