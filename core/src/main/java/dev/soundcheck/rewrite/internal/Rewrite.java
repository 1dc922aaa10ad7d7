package dev.soundcheck.rewrite.internal;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.rewrite.internal.edit.Edit;
import dev.soundcheck.rewrite.internal.edit.RewriteContext;
import dev.soundcheck.rule.internal.Rule;
import java.util.Optional;

/** A local change to a function, which a {@link Rewriter} tries at each instruction. */
public interface Rewrite {
  /**
   * Returns the rewrite that applies {@code rule} where its free types are at most 64 bits wide, as
   * far as rules are proved by default.
   *
   * @throws IllegalArgumentException if no match could fix all the rule's values; the message says
   *     which
   */
  static Rewrite of(Rule rule) {
    return of(rule, 1, 64);
  }

  /** Like {@link #of(Rule)}, for a rule that was proved at other widths. Both are included. */
  static Rewrite of(Rule rule, int minWidth, int maxWidth) {
    return new RuleRewrite(rule, minWidth, maxWidth);
  }

  /** Returns the name by which reports know this rewrite. */
  String name();

  /** Returns what to do at {@code root}, a pure instruction that is reachable and used. */
  Optional<Edit> at(Instruction root, RewriteContext context);
}
