package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.Environment;
import dev.soundcheck.verify.internal.encode.memory.CallerMemory;
import dev.soundcheck.verify.internal.encode.memory.MemoryTheory;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;
import java.util.Set;

/**
 * Both sides of a pair, encoded in one environment.
 *
 * @param premise what is assumed of the arguments
 */
record EncodedPair(
    Terms terms,
    List<Argument> arguments,
    Environment environment,
    EncodedFunction source,
    EncodedFunction target,
    Term premise) {

  /** Returns when one of the sides outlasts the unrolling. */
  Term cut() {
    return terms.or(source.unfinished(), target.unfinished());
  }

  /** Returns when the target has shown all that it does. */
  Term targetIsOver() {
    return terms.or(terms.not(target.unfinished()), target.summary().isUndefined());
  }

  /** Returns when the source ends within the unrolling, with no undefined behaviour. */
  Term sourceFinishes() {
    return terms.and(terms.not(source.summary().isUndefined()), terms.not(source.unfinished()));
  }

  /**
   * Returns whether the source's choices can be instantiated only once. A pure callee's reply is
   * one variable, and so is a byte of memory, which cannot stand for its value at several
   * arguments.
   */
  boolean isSingleInstance() {
    return source.choosesPureCalls()
        || environment
            .memory()
            .filter(memory -> source.choosesAmong(MemoryTheory.arguments(memory)))
            .isPresent();
  }

  /**
   * Returns the search for inputs, of those {@code given}, on which a {@code defined} source is not
   * refined.
   */
  Cegqi cegqi(Term given, Term defined, boolean firstGuessOnly) {
    SkolemCandidates guess =
        new SkolemCandidates(
            terms,
            arguments,
            source.summary().choices(),
            target.summary().choices(),
            target.summary().values());
    return new Cegqi(terms, given, defined, guess, firstGuessOnly)
        .probing(environment.memory().map(CallerMemory::probeVariables).orElse(Set.of()));
  }

  /** Returns a solver that knows what holds of every memory. All terms must have been made. */
  Solver modulo(Solver solver, MemoryTheory.Demand demand) {
    return environment
        .memory()
        .map(memory -> solver.modulo(new MemoryTheory(memory, demand)))
        .orElse(solver);
  }
}
