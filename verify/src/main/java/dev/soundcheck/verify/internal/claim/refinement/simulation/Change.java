package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.term.Term;
import java.util.List;
import java.util.Set;

/** Something that is done to memory. */
sealed interface Change {
  /**
   * Writes one lane.
   *
   * @param tags an instruction that has only the store's alias metadata
   */
  record Store(Place place, Type type, Scalar value, Instruction tags) implements Change {}

  /** A store in a loop, to an address that depends on the iteration. */
  record VaryingStore(Term provenance, Instruction tags) implements Change {}

  /**
   * An event that both sides go through. It may change only what it can see, and both sides must
   * agree on that beforehand.
   *
   * @param seen the provenance of each pointer through which it sees memory
   * @param written those through which it may also write
   * @param seesOthers whether it sees every block that is not private
   * @param writesOthers whether it may write those
   * @param uncaptured the allocas that are not private, but that nothing has captured yet
   */
  record Call(
      Object id,
      List<Term> seen,
      List<Term> written,
      boolean seesOthers,
      boolean writesOthers,
      Set<Provenance.Root> uncaptured)
      implements Change {}

  /** The start or the end of an alloca's lifetime, which loses its contents. */
  record Lifetime(Object id, Term provenance) implements Change {}

  /** Any number of iterations of a loop. */
  record Iterations(Object loop) implements Change {}
}
