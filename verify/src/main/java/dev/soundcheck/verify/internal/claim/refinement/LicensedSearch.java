package dev.soundcheck.verify.internal.claim.refinement;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.RewriteFlags;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.Licence;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.util.Optional;
import java.util.Set;

/** The search for a verdict on a pair, with what the source's rewrite flags license. */
public final class LicensedSearch {
  private static final double LICENSED_SHARE = 0.6;

  /** The time for showing that a pair which the flags license holds without them too. */
  private static final long EXACT_MILLIS = 50;

  /** An identity among math functions almost never holds exactly, and no solver can refute it. */
  private static final double HOPELESS_SHARE = 0.05;

  private final IrFunction source;
  private final IrFunction target;
  private final boolean poison;
  private final boolean undef;
  private final Solver solver;

  /**
   * How the search ended.
   *
   * @param licensedBy the rewrite flags on which a proof rests
   */
  public record Ending(PairSearch.End end, Set<Flag> licensedBy) {}

  /** The two functions must be fit for a {@link PairSearch}. */
  public LicensedSearch(
      IrFunction source, IrFunction target, boolean poison, boolean undef, Solver solver) {
    this.source = source;
    this.target = target;
    this.poison = poison;
    this.undef = undef;
    this.solver = solver;
  }

  /** The licensed proof comes first, as the exact one may use all the time and cannot succeed. */
  public Ending run() {
    if (!RewriteFlags.occurIn(source)) {
      return new Ending(exactly(solver.deadline()), Set.of());
    }
    Licence licence = Licence.of(source, target);
    if (!licence.flags().isEmpty() && licence.gain().isEmpty()) {
      Optional<PairSearch.Proved> licensed =
          search(licence.source(), solver.deadline().share(LICENSED_SHARE)).prove();
      if (licensed.isPresent()) {
        return search(source, solver.deadline().atMost(EXACT_MILLIS))
            .prove()
            .filter(exact -> Licence.gainWithoutRewrites(source, target).isEmpty())
            .map(exact -> new Ending(exact, Set.of()))
            .orElse(new Ending(licensed.get(), licence.flags()));
      }
    }
    PairSearch.End end =
        exactly(solver.deadline().share(licence.movesMathFunction() ? HOPELESS_SHARE : 1));
    Optional<String> cause =
        licence.lacking().or(() -> licence.flags().isEmpty() ? Optional.empty() : licence.gain());
    if (end instanceof PairSearch.Unknown && licence.movesMathFunction()) {
      end =
          new PairSearch.Unknown(
              cause.orElse("the rewrite is licensed, but may change poison or the sign of a zero"));
    } else if (cause.isPresent() && end instanceof PairSearch.Undecided undecided) {
      end = new PairSearch.Unknown(cause.get() + "; " + undecided.reason());
    }
    return new Ending(end, Set.of());
  }

  private PairSearch.End exactly(Deadline deadline) {
    PairSearch.End end = search(source, deadline).run();
    Optional<String> gain =
        end instanceof PairSearch.Proved proved && !proved.vacuous()
            ? Licence.gainWithoutRewrites(source, target)
            : Optional.empty();
    return gain.isPresent() ? new PairSearch.Unknown(gain.get()) : end;
  }

  private PairSearch search(IrFunction from, Deadline deadline) {
    return new PairSearch(from, target, poison, undef, solver.until(deadline));
  }
}
