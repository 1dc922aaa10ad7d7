package dev.soundcheck.counterexamples;

import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.counterexamples.internal.shrink.InputShrinker;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Verifier;
import java.util.function.Predicate;

/**
 * Makes failures small. Shrinking is deterministic, and limited by steps rather than by time. A
 * later release may find a smaller form.
 */
public final class Shrinker {
  private Shrinker() {}

  /**
   * Shrinks a claim together with its witness. The interpreter has reproduced the result, and the
   * edits are chosen to keep the same mistake. If a pass or an analysis made the claim, prefer
   * {@link #shrinkInput}, whose result is one that it really gets wrong.
   *
   * @param verifier the one that refuted the claim. If its options rule out undef or poison
   *     arguments, the result has none.
   * @return a refutation that is no larger; the same one if its class is not soundcheck's own
   * @throws IllegalArgumentException if the witness does not break the claim
   */
  public static Refutation shrink(Refutation refutation, Verifier verifier) {
    if (refutation.reproduce().isEmpty()) {
      throw new IllegalArgumentException("the witness does not break its claim");
    }
    return Kinds.of(refutation).map(kind -> kind.shrink(refutation, verifier)).orElse(refutation);
  }

  /**
   * Shrinks the input on which your own code, such as a pass or an analysis, goes wrong. Values,
   * blocks and callees get plain names, unless the failure needs the old ones.
   *
   * @param fails runs that code on a function, and returns whether it still goes wrong. It is asked
   *     up to some thousands of times, on this thread, and only about valid functions.
   * @return a function, no larger, that {@code fails} too; {@code input} itself if it has an
   *     instruction that is not modelled
   * @throws IllegalArgumentException if {@code input} is not valid, or does not fail
   */
  public static IrFunction shrinkInput(IrFunction input, Predicate<IrFunction> fails) {
    Validator.requireValid(input);
    if (!fails.test(input)) {
      throw new IllegalArgumentException("the input does not fail, so there is nothing to shrink");
    }
    return InputShrinker.shrink(input, fails);
  }
}
