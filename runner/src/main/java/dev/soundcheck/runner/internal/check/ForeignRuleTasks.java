package dev.soundcheck.runner.internal.check;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleSemantics;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import java.util.List;
import java.util.Optional;

/**
 * Makes a task of each rule in a file, under the semantics of another language than LLVM's. These
 * get no repair hints, which speak of flags and freeze.
 */
public final class ForeignRuleTasks {
  private ForeignRuleTasks() {}

  /** Returns tasks that prove the rules as {@code semantics} reads them. */
  public static List<Task> proving(
      SourceText text, Semantics semantics, Checker checker, NameFilter names, Cores cores) {
    return RuleTasks.in(
        text,
        names,
        (origin, rule) ->
            cores
                .using(() -> prove(origin, rule.under(semantics), checker, cores))
                .field("semantics", semantics.toString())
                .build());
  }

  private static Item.Builder prove(Origin origin, Rule rule, Checker checker, Cores cores) {
    Optional<String> obstacle = RuleSemantics.obstacle(rule);
    if (obstacle.isPresent()) {
      return Item.builder(origin, Result.unsupported(obstacle.get()));
    }
    RuleProver prover = new RuleProver(checker.verifier(), cores);
    if (prover.typings(rule).findAny().isEmpty()) {
      return Item.builder(
          origin,
          Result.unknown(
              "no typing has its free types at i32 or i64, within the widths asked for;"
                  + " write other types out"));
    }
    // The lowering rules such inputs out as well, but only once they have been encoded.
    prover = prover.with(prover.options().toBuilder().undefInputs(false).poisonInputs(false));
    return RuleTasks.report(origin, rule, prover.prove(rule), prover, checker);
  }
}
