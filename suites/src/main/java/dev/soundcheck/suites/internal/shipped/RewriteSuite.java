package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.internal.rewrite.RewriteInputs;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.rewrite.internal.Rewrite;
import dev.soundcheck.rewrite.internal.RewriteStep;
import dev.soundcheck.rewrite.internal.Rewriter;
import dev.soundcheck.rewrite.internal.Rewritten;
import dev.soundcheck.rewrite.internal.ShippedRewrites;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.internal.claim.structure.BranchWeights;
import dev.soundcheck.verify.internal.claim.structure.RewriteTermination;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The shipped rewrites: each step refines, keeps its weights right, and leads to an end. */
final class RewriteSuite implements Suite {
  @Override
  public String name() {
    return "rewrites";
  }

  @Override
  public String description() {
    return "each step of the rewriter refines, its branch weights follow the arms, and it ends";
  }

  @Override
  public List<Flaw> flaws() {
    return List.of(
        new Flaw(
            RewriteFlaws.WRONG_OPERAND,
            "with the not on the right, the right operand is inverted, not the left"),
        new Flaw(
            RewriteFlaws.SWAPPED_WEIGHTS,
            "the select's arms change places and its branch weights do not"),
        new Flaw(RewriteFlaws.PING_PONG, "the fold and its inverse undo each other for ever"),
        new Flaw(
            RewriteFlaws.KEEPS_FLAGS, "nsw is carried from the multiply to its shifts and adds"),
        new Flaw(RewriteFlaws.WITHOUT_FREEZE, "an operand that may be partly undef is used twice"));
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    Rewriter rewriter = Rewriter.of(RewriteFlaws.rewrites(flaw));
    List<Rule> rules = RewriteFlaws.rules(flaw);
    Generator<IrFunction> matches = RewriteInputs.matching(ShippedRewrites.rules());
    Property<?> folds =
        Property.overFunctions("folds", matches)
            .cases(200, 30)
            .expecting("rewritten", "near miss")
            .check((function, trial) -> refines(rewriter, function, trial));
    Property<?> weights =
        Property.overFunctions("branch-weights", matches)
            .cases(600, 200)
            .expecting("weights kept", "weights swapped")
            .recalling(
                r ->
                    r.claim() instanceof BranchWeights c
                        ? Optional.of(c.before())
                        : Optional.empty())
            .check((function, trial) -> keepsWeights(rewriter, function, trial));
    Property<?> ends =
        Property.overFunctions("termination", matches)
            .cases(1500, 400)
            .expecting("rewritten", "near miss")
            .recalling(
                r ->
                    r.claim() instanceof RewriteTermination c
                        ? Optional.of(c.input())
                        : Optional.empty())
            .check((function, trial) -> ends(rewriter, rules, function, trial));
    Property<?> multiplies =
        Property.overFunctions("multiplies", RewriteInputs.multiplies())
            .cases(120, 40)
            .expecting("lower-multiplies")
            .check((function, trial) -> refines(rewriter, function, trial));
    Property<?> anywhere =
        Property.overFunctions("in-context", RewriteInputs.amidOtherCode())
            .cases(120, 40)
            .expecting("rewritten")
            .check((function, trial) -> refines(rewriter, function, trial));
    return switch (flaw) {
      case RewriteFlaws.WRONG_OPERAND -> List.of(folds);
      case RewriteFlaws.SWAPPED_WEIGHTS -> List.of(weights);
      case RewriteFlaws.PING_PONG -> List.of(ends);
      case RewriteFlaws.KEEPS_FLAGS, RewriteFlaws.WITHOUT_FREEZE -> List.of(multiplies);
      default -> List.of(folds, weights, ends, multiplies, anywhere);
    };
  }

  private static void refines(Rewriter rewriter, IrFunction function, Trial trial) {
    for (RewriteStep step : steps(rewriter, function, trial)) {
      if (!Validator.isValid(step.after())) {
        trial.fail(step.rewrite().name() + " makes invalid IR:\n" + IrPrinter.print(step.after()));
        return;
      }
      trial.check(new Refinement(step.before(), step.after()), madeBy(step));
    }
  }

  private static String madeBy(RewriteStep step) {
    return "the rewrite " + step.rewrite().name();
  }

  private static void keepsWeights(Rewriter rewriter, IrFunction function, Trial trial) {
    for (RewriteStep step : steps(rewriter, function, trial)) {
      trial.accept(BranchWeights.check(step, trial.verifier()), madeBy(step));
      List<List<Long>> before = weights(step.before());
      List<List<Long>> after = weights(step.after());
      if (!before.isEmpty() && unweighted(step.before()) == 0 && unweighted(step.after()) > 0) {
        trial.fail(step.rewrite().name() + " drops branch weights");
      } else if (!after.isEmpty() && step.rewrite().name().contains("select")) {
        trial.saw(before.equals(after) ? "weights kept" : "weights swapped");
      }
    }
  }

  private static void ends(Rewriter rewriter, List<Rule> rules, IrFunction function, Trial trial) {
    Rewritten run = rewriter.run(function);
    count(run, trial);
    if (run.stop() == Rewritten.Stop.FIXED_POINT) {
      if (!rewriter.possibleSteps(run.function()).isEmpty()) {
        trial.fail("the rewriter stopped though a rewrite still applies");
      }
      return;
    }
    Set<String> looping = run.loop().stream().map(Rewrite::name).collect(Collectors.toSet());
    trial.check(
        new RewriteTermination(
            rules.stream().filter(r -> looping.contains(r.name())).toList(), function),
        "the rewrites " + String.join(", ", new TreeSet<>(looping)));
    trial.fail(run.toString());
  }

  private static List<RewriteStep> steps(Rewriter rewriter, IrFunction function, Trial trial) {
    List<RewriteStep> steps = new ArrayList<>();
    count(rewriter.run(function, steps::add), trial);
    return steps;
  }

  private static void count(Rewritten run, Trial trial) {
    trial.saw(run.applied().isEmpty() ? "near miss" : "rewritten");
    // The flavours of one fold count together.
    run.applied()
        .forEach(
            r ->
                trial.saw(
                    r.name()
                        .replaceAll("[su]m(in|ax)", "minmax")
                        .replaceAll("-[su][lg][te]\\b", "")));
  }

  /** A select whose condition has been folded to a constant needs no weights. */
  private static long unweighted(IrFunction function) {
    return function.instructions().stream()
        .filter(i -> i.opcode() == Opcode.SELECT && i.operand(0) instanceof Register)
        .filter(select -> select.metadata().branchWeights().isEmpty())
        .count();
  }

  private static List<List<Long>> weights(IrFunction function) {
    return function.instructions().stream()
        .map(instruction -> instruction.metadata().branchWeights())
        .filter(weights -> !weights.isEmpty())
        .toList();
  }
}
