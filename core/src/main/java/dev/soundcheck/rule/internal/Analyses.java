package dev.soundcheck.rule.internal;

import java.math.BigInteger;

/** Answers a rule's queries about run-time values, for a {@link ConstantEvaluator}. */
public interface Analyses {
  /**
   * Answers a test that {@link Precondition.Test#asksAnalysis()}. True promises that some argument
   * is poison or that the property holds; false promises nothing.
   *
   * @param evaluator gives the arguments that are constant, none of which divides by zero
   */
  boolean holds(Precondition.Test test, ConstantEvaluator evaluator);

  /**
   * Answers a function that {@link Expr.Call#asksAnalysis()}, with an under-approximation: a count
   * of at least 1 for {@code ComputeNumSignBits}, and otherwise an unsigned mask.
   */
  BigInteger answer(Expr.Call call);
}
