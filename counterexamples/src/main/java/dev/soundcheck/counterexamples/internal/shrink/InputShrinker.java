package dev.soundcheck.counterexamples.internal.shrink;

import dev.soundcheck.ir.IrFunction;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * Shrinks the function on which a tool under test (the subject) fails, by running the subject on
 * smaller functions.
 */
public final class InputShrinker {
  private static final int STEPS = 5_000;

  private InputShrinker() {}

  /**
   * Returns a function, no larger than {@code input}, that {@code fails} too. Its names are
   * canonical if it still fails with them, so that equal failures have equal text.
   */
  public static IrFunction shrink(IrFunction input, Predicate<IrFunction> fails) {
    return inBatches(input, 1, batch -> fails.test(batch.get(0)) ? 0 : -1);
  }

  /**
   * As {@link #shrink}, for a subject that is cheaper to ask about several functions at once.
   *
   * @param firstFailing is given from 1 to {@code batch} functions, all with the input's name, and
   *     returns the position of the first on which the subject fails, or -1
   */
  public static IrFunction inBatches(
      IrFunction input, int batch, ToIntFunction<List<IrFunction>> firstFailing) {
    if (input.unmodelledForClaims().isPresent() && input.unmodelled().isPresent()) {
      return input;
    }
    IrFunction small =
        new GreedyReducer<>(FunctionPasses.keeping(Set.of()), Size::of, STEPS)
            .inBatches(input, batch, firstFailing);
    IrFunction renamed =
        Edits.withCanonicalCallees(Edits.rename(small, Edits.canonicalNames(small)));
    return firstFailing.applyAsInt(List.of(renamed)) == 0 ? renamed : small;
  }
}
