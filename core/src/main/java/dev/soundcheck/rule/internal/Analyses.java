package dev.soundcheck.rule.internal;

import java.math.BigInteger;

/** Answers what a rule asks about run-time values, for an {@link ConstantEvaluator}. */
public interface Analyses {
  /**
   * Answers a test that {@link Precondition.Test#asksAnalysis()}. True promises that some argument
   * is poison or that the property holds; false promises nothing.
   *
   * @param evaluator gives the arguments that are constant, none of which divides by zero
   */
  boolean holds(Precondition.Test test, ConstantEvaluator evaluator);

  /**
   * Answers a function that {@link Expr.Call#asksAnalysis()}, with at most as many bits as are
   * truly so: a count from 1 for {@code ComputeNumSignBits}, and otherwise an unsigned mask.
   */
  BigInteger answer(Expr.Call call);
}
