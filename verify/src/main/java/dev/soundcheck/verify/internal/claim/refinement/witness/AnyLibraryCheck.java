package dev.soundcheck.verify.internal.claim.refinement.witness;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.claim.refinement.query.EncodedFunction;
import dev.soundcheck.verify.internal.claim.refinement.query.Obligations;
import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.Encoder;
import dev.soundcheck.verify.internal.encode.Environment;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.SymbolicValue;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Says whether a witness holds for every math library that obeys C's Annex F. The interpreter has a
 * correctly rounded one, but a compiler folds constants with its host's, so a difference that needs
 * a rounded value proves no fault. Both sides are encoded on the witness's inputs with those values
 * left open, and no way of filling them in may make the target refine the source.
 */
final class AnyLibraryCheck {
  private static final int MOST_ITERATIONS = 2000;

  private AnyLibraryCheck() {}

  /**
   * @param twice as for {@link Encoder#observingTwice}
   */
  static boolean holds(
      IrFunction source, IrFunction target, Inputs inputs, boolean twice, Supplier<Solver> solver) {
    if (!MathCalls.occurIn(source, target)) {
      return true;
    }
    if (Pointers.occurIn(source) || Pointers.occurIn(target)) {
      return false;
    }
    Terms terms = new Terms();
    Environment environment = new Environment(terms, inputs.replies());
    List<SymbolicValue> arguments =
        inputs.arguments().stream().map(argument -> SymbolicValue.of(terms, argument)).toList();
    List<EncodedFunction> sides = new ArrayList<>();
    try {
      for (IrFunction side : List.of(source, target)) {
        Encoder encoder =
            new Encoder(terms, new CutPoints(MathCalls.withAnyLibrary(side)), environment);
        sides.add(
            EncodedFunction.encode(
                terms, encoder.observingTwice(twice), arguments, MOST_ITERATIONS));
      }
    } catch (TooLarge e) {
      return false;
    }
    FunctionSummary ours = sides.get(0).summary();
    FunctionSummary theirs = sides.get(1).summary();
    Term excused =
        terms.any(
            List.of(
                ours.isUndefined(),
                sides.get(0).unfinished(),
                sides.get(1).unfinished(),
                terms.not(terms.any(Obligations.of(terms, ours, theirs)))));
    Term replays = answersAre(terms, theirs.choices(), inputs.choices());
    return solver.get().solve(terms, terms.and(replays, excused)) instanceof Answer.Unsat;
  }

  /** Returns that the choices which are made get these answers in order, and then zeros. */
  private static Term answersAre(Terms terms, List<Choice> choices, List<BigInteger> answers) {
    List<Term> conditions = new ArrayList<>();
    Term made = terms.constant(Integer.SIZE, 0);
    for (Choice choice : choices) {
      int width = choice.variable().width();
      Term answer = terms.constant(width, 0);
      for (int i = 0; i < answers.size(); i++) {
        answer = terms.ite(terms.is(made, i), terms.constant(width, answers.get(i)), answer);
      }
      if (choice.free()) {
        conditions.add(terms.implies(choice.guard(), terms.eq(choice.variable(), answer)));
      }
      made = terms.add(made, terms.zext(choice.guard(), Integer.SIZE));
    }
    return terms.all(conditions);
  }
}
