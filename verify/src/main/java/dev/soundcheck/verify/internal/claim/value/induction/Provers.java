package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.verify.internal.claim.value.monitor.ViolationSearch;
import dev.soundcheck.verify.internal.claim.value.scope.InputSpace;
import dev.soundcheck.verify.internal.claim.value.scope.MemoryUndef;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Chooses how a function is encoded for its statements, and makes a prover for each encoding. */
public final class Provers {
  private Provers() {}

  /**
   * The indices of some statements, and a prover for them.
   *
   * @param prover gives none if the function cannot be encoded by the deadline
   */
  public record Share(
      Set<Integer> statements, Function<Deadline, Optional<InductionProver>> prover) {}

  /**
   * Splits the statements between two provers. Those whose subject uses an undef along several
   * paths need a coarser encoding, which would lose proofs of the others.
   *
   * @throws TooLong from this or any other method, if the function is too large or cannot be
   *     encoded
   */
  public static List<Share> shareOut(Scope scope, List<Statement> statements, InputSpace options) {
    Region whole = Region.of(scope);
    boolean undefLoads =
        MemoryUndef.arisesIn(scope) || new Rereads(scope, whole, options, false).storesUndef();
    Rereads few = new Rereads(scope, whole, options, undefLoads);
    Rereads many = new Rereads(scope, whole, options, undefLoads);
    Set<Integer> linear = new TreeSet<>();
    Set<Integer> others = new TreeSet<>();
    for (int i = 0; i < statements.size(); i++) {
      if (few.isLinear(statements.get(i))) {
        linear.add(i);
      } else {
        others.add(i);
        many.cover(statements.get(i));
      }
    }
    Function<Rereads, Function<Terms, VcContext>> context =
        rereads ->
            terms ->
                new VcContext(
                    terms, scope, whole, statements, rereads, options.poisonInputs(), false);
    return List.of(
        new Share(linear, deadline -> make(context.apply(few), deadline)),
        new Share(others, deadline -> make(context.apply(many), deadline)));
  }

  /**
   * Returns a prover that knows what memory holds, where those of {@link #shareOut} let a load
   * yield anything. It gives each byte one value, so there is none unless no load can yield undef.
   * It is enough to rule out the first such load, before which nothing undef was stored.
   */
  public static Optional<InductionProver> withContents(
      Scope scope, List<Statement> statements, InputSpace options, Solver solver) {
    if (scope.function().instructions().stream()
        .noneMatch(
            each -> each.detail() instanceof Detail.Access || MemoryCall.of(each).isPresent())) {
      return Optional.empty();
    }
    Region whole = Region.of(scope);
    Rereads rereads = new Rereads(scope, whole, options, false);
    if (rereads.storesUndef() || LoopWrites.allocateIn(scope, whole)) {
      return Optional.empty();
    }
    statements.forEach(rereads::cover);
    return make(
            terms ->
                new VcContext(
                    terms, scope, whole, statements, rereads, options.poisonInputs(), true),
            solver.deadline())
        .filter(prover -> prover.loadsNoUndef(solver));
  }

  private static Optional<InductionProver> make(
      Function<Terms, VcContext> context, Deadline deadline) {
    Terms terms = new Terms();
    VcContext made = context.apply(terms);
    return TimeLimit.within(
        deadline, terms, () -> Optional.of(new InductionProver(made)), Optional::empty);
  }

  /** Returns whether every execution of a function is proved to have undefined behaviour. */
  public static boolean isAlwaysUndefined(Scope scope, InputSpace options, Solver solver) {
    ViolationSearch runs = new ViolationSearch(scope, List.of(), options);
    for (int i = 0; i < 6; i++) {
      if (runs.guess(Set.of(), 400, solver.deadline()::hasPassed).defined()) {
        return false;
      }
    }
    try {
      InductionProver prover =
          shareOut(scope, List.of(), options).get(0).prover().apply(solver.deadline()).orElse(null);
      if (prover == null) {
        return false;
      }
      prover.prove(
          Set.of(), Effort.WIDE, solver.until(solver.deadline().share(0.5)), Long.MAX_VALUE);
      return prover.isAlwaysUndefined(solver);
    } catch (TooLong | TooLarge e) {
      return false;
    }
  }
}
