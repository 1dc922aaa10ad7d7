package dev.soundcheck.counterexamples;

import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.counterexamples.internal.shrink.Descent;
import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.counterexamples.internal.shrink.FunctionPasses;
import dev.soundcheck.counterexamples.internal.shrink.Size;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Verifier;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** Makes failures small. Shrinking is deterministic, and limited by steps rather than by time. */
public final class Shrinker {
  private static final int STEPS = 5_000;

  private Shrinker() {}

  /**
   * Shrinks a claim that no subject made, and its witness. The result shows the same failure, and
   * the interpreter has reproduced it.
   */
  public static Refutation shrink(Refutation refutation, Verifier verifier) {
    return Kinds.of(refutation).map(kind -> kind.shrink(refutation, verifier)).orElse(refutation);
  }

  /** Returns a refutation of the very same claim, with a witness that is as plain as was found. */
  public static Refutation shrinkWitness(Refutation refutation) {
    return Kinds.of(refutation).map(kind -> kind.shrinkWitness(refutation)).orElse(refutation);
  }

  /**
   * Shrinks the input on which a subject, such as a pass or an analysis, goes wrong. Where the
   * subject allows, the result's names depend only on its form, so one failure has one text.
   *
   * @param fails asks the subject again, about a valid function
   */
  public static IrFunction shrinkInput(IrFunction input, Predicate<IrFunction> fails) {
    return shrinkInput(input, 1, batch -> fails.test(batch.get(0)) ? 0 : -1);
  }

  /**
   * As {@link #shrinkInput(IrFunction, Predicate)}, for a subject that is cheaper to ask about
   * several functions at once.
   *
   * @param firstFailing is given from 1 to {@code batch} functions, all with the input's name, and
   *     returns the position of the first on which the subject fails, or -1
   */
  public static IrFunction shrinkInput(
      IrFunction input, int batch, ToIntFunction<List<IrFunction>> firstFailing) {
    if (batch < 1) {
      throw new IllegalArgumentException("a batch holds at least one function, not " + batch);
    }
    if (input.unmodelledForClaims().isPresent()) {
      return input;
    }
    IrFunction small =
        new Descent<>(FunctionPasses.keeping(Set.of()), Size::of, STEPS)
            .inBatches(input, batch, firstFailing);
    IrFunction renamed =
        Edits.withCanonicalCallees(Edits.rename(small, Edits.canonicalNames(small)));
    return firstFailing.applyAsInt(List.of(renamed)) == 0 ? renamed : small;
  }
}
