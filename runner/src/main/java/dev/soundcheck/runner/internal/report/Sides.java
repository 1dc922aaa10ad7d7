package dev.soundcheck.runner.internal.report;

import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.internal.claim.rule.RuleClaim;
import java.util.LinkedHashMap;
import java.util.Map;

/** The listings of a claim that a page shows next to each other. */
final class Sides {
  private Sides() {}

  /** Returns listings by their headings, in order; none if the claim has no two sides. */
  static Map<String, String> of(Claim claim) {
    Map<String, String> sides = new LinkedHashMap<>();
    if (claim instanceof Refinement pair) {
      sides.put("Source", IrPrinter.print(pair.source()));
      sides.put("Target", IrPrinter.print(pair.target()));
    } else if (claim instanceof RuleClaim rule) {
      String[] halves = rule.rule().toString().split("(?m)^ *=>\\n", 2);
      sides.put("Source", halves[0]);
      sides.put("Target", halves[1]);
    }
    return sides;
  }
}
