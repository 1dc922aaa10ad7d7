package dev.soundcheck.verify.internal.claim.structure;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.rewrite.internal.AlphaEquivalence;
import dev.soundcheck.rewrite.internal.Rewrite;
import dev.soundcheck.rewrite.internal.RewriteStep;
import dev.soundcheck.rewrite.internal.Rewriter;
import dev.soundcheck.rewrite.internal.Rewritten;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The claim that the rewriter, given {@code rules} in this order, comes to an end on {@code input}.
 */
public record RewriteTermination(List<Rule> rules, IrFunction input) implements Claim {
  public RewriteTermination {
    rules = List.copyOf(rules);
  }

  @Override
  public Result checkWith(Verifier verifier) {
    Rewritten run = rewriter().run(input);
    return switch (run.stop()) {
      case FIXED_POINT -> Result.proved("rewriter");
      case STEP_LIMIT -> Result.unknown(run.toString());
      case LOOP -> Result.refuted("rewriter", run.toString(), new Loop(this, names(run)));
    };
  }

  private Rewriter rewriter() {
    return Rewriter.of(rules.stream().map(Rewrite::of).toList());
  }

  private static List<String> names(Rewritten run) {
    return run.loop().stream().map(Rewrite::name).toList();
  }

  /** A witness: the names of the rules in the cycle that the rewriter repeats. */
  public record Loop(RewriteTermination claim, List<String> round) implements Refutation {
    public Loop {
      round = List.copyOf(round);
    }

    @Override
    public Map<String, String> inputs() {
      return Map.of(Names.global(claim.input().name()), IrPrinter.print(claim.input()));
    }

    @Override
    public int instructions() {
      return claim.input().instructions().size();
    }

    @Override
    public Optional<String> reproduce() {
      Rewritten run = claim.rewriter().run(claim.input());
      boolean same = !round.isEmpty() && Set.copyOf(round).equals(Set.copyOf(names(run)));
      return same ? Optional.of(run.toString()) : Optional.empty();
    }

    @Override
    public List<String> explain() {
      List<RewriteStep> steps = new ArrayList<>();
      int period = claim.rewriter().run(claim.input(), steps::add).loop().size();
      List<String> lines = new ArrayList<>(List.of("input"));
      IrPrinter.print(claim.input()).lines().forEach(line -> lines.add("  " + line));
      // The rewriter detects a cycle some periods late, so show only up to the first period.
      int start = 0;
      while (start + period < steps.size()
          && !AlphaEquivalence.of(steps.get(start).before())
              .equals(AlphaEquivalence.of(steps.get(start + period).before()))) {
        start++;
      }
      for (int i = 0; i < start + period && i < steps.size(); i++) {
        lines.add("step " + (i + 1) + ", by " + steps.get(i).rewrite().name());
        steps.get(i).after().instructions().forEach(next -> lines.add("    " + next));
      }
      if (period > 0) {
        lines.add("which is " + (start == 0 ? "the input" : "step " + start) + " again");
      }
      return lines;
    }
  }
}
