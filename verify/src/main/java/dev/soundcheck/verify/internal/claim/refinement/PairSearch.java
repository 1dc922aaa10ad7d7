package dev.soundcheck.verify.internal.claim.refinement;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.RewriteFlags;
import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.Licence;
import dev.soundcheck.verify.internal.claim.refinement.late.LateWitnessSearch;
import dev.soundcheck.verify.internal.claim.refinement.product.ProductProver;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.claim.refinement.query.QueryResult;
import dev.soundcheck.verify.internal.claim.refinement.query.RefinementQuery;
import dev.soundcheck.verify.internal.claim.refinement.query.Reservations;
import dev.soundcheck.verify.internal.claim.refinement.simulation.SimulationProver;
import dev.soundcheck.verify.internal.claim.refinement.witness.PairExplanation;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import dev.soundcheck.verify.internal.claim.value.induction.Provers;
import dev.soundcheck.verify.internal.claim.value.scope.InputSpace;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.QuerySize;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Terms;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The whole search for a verdict on a pair. Whatever it calls refuted, the interpreter has
 * confirmed.
 */
public final class PairSearch {
  private static final List<Integer> NARROW_WIDTHS = List.of(4, 6, 8, 12, 16);
  private static final int FIRST_ITERATIONS = 2;

  private static final int MOST_ROUNDS = 1 << 17;

  private final CutPoints source;
  private final CutPoints target;
  private final boolean poison;
  private final boolean undef;
  private final Solver solver;
  private final boolean hasMemory;
  private boolean wantsWitness = true;
  private int covered;
  private boolean proofLackedTime;

  /** What stopped the proof by simulation, if one was tried. */
  private String obstacle = "";

  /** How a search ended. */
  public sealed interface End {}

  /** The target refines the source. */
  public record Proved(String engine, boolean vacuous) implements End {}

  /** It does not. */
  public record Refuted(
      String engine, Inputs inputs, WitnessChecker.Confirmation confirmation, List<Jump> jumps)
      implements End {
    /** Makes a refutation whose executions skip nothing. */
    public Refuted(String engine, Inputs inputs, WitnessChecker.Confirmation confirmation) {
      this(engine, inputs, confirmation, List.of());
    }
  }

  /** Neither is known. */
  public sealed interface Undecided extends End {
    String reason();
  }

  /** The search found nothing. */
  public record Unknown(String reason) implements Undecided {}

  /** The two differ as written, so no exact proof exists, but a rewrite flag may license that. */
  public record Excused(String reason) implements Undecided {}

  /** The two functions must have no {@link PairCompatibility#obstacleToSimulation}. */
  public PairSearch(
      IrFunction source, IrFunction target, boolean poison, boolean undef, Solver solver) {
    this.source = new CutPoints(source);
    this.target = new CutPoints(target);
    this.hasMemory = Pointers.occurIn(source) || Pointers.occurIn(target);
    this.poison = poison;
    this.undef = undef;
    this.solver = solver;
  }

  public End run() {
    End end = search();
    return end instanceof Undecided && !hasMemory
        ? SpecialValueSearch.run(source.function(), target.function(), patient()).orElse(end)
        : end;
  }

  /** Looks only for a proof, and spends nothing on confirming or finding a witness. */
  Optional<Proved> prove() {
    wantsWitness = false;
    return search() instanceof Proved proved ? Optional.of(proved) : Optional.empty();
  }

  private End search() {
    boolean hasLoops = !source.labels().isEmpty() || !target.labels().isEmpty();
    if (PairCompatibility.repeatedScope(target.function()).isPresent()) {
      return simulated(1).orElseGet(() -> new Unknown(obstacle));
    }
    // One query about a large function, or about all iterations with memory, seldom succeeds.
    Optional<End> simulated =
        isLarge()
            ? simulated(hasMemory ? 0.85 : 0.4)
            : hasMemory && hasLoops ? simulated(0.7) : Optional.empty();
    if (simulated.isPresent()) {
      return simulated.get();
    }
    if (hasMemory) {
      return withMemory(hasLoops ? FIRST_ITERATIONS : 1);
    }
    if (hasLoops) {
      return withLoops();
    }
    End end = unrolled(1, undef, share(0.9));
    return end instanceof Unknown unknown ? atNarrowWidths(unknown) : end;
  }

  private boolean isLarge() {
    return QuerySize.isLarge(source.function(), target.function());
  }

  /** Tries a proof by simulation, unless one has failed already. */
  private Optional<End> simulated(double share) {
    if (!obstacle.isEmpty() || !solver.isUnrestricted()) {
      return Optional.empty();
    }
    SimulationProver prover =
        new SimulationProver(source.function(), target.function(), poison, undef);
    if (prover.prove(share(share))) {
      return Optional.of(
          new Proved(
              "simulation",
              !isLarge() && isVacuous(query(source, target, undef).unrolling(FIRST_ITERATIONS))));
    }
    obstacle = prover.obstacle();
    return Optional.empty();
  }

  /** The cheap refutations come first, then the proof, and then ever longer executions. */
  private End withLoops() {
    End end = unrolled(FIRST_ITERATIONS, undef, share(0.15));
    if (!(end instanceof Unknown)) {
      return end;
    }
    DifferentialTesting runs =
        new DifferentialTesting(
            source.function(), target.function(), new WitnessChecker(source, target), solver);
    Optional<Refuted> found = runs.search(1_000, 10_000);
    if (found.isPresent()) {
      return found.get();
    }
    RefinementQuery early = query(source, target, undef).unrolling(FIRST_ITERATIONS);
    Set<Integer> open = early.unsettledUndefs(share(0.15));
    // Against a side with no loop there is seldom an invariant, so unrolling goes first.
    boolean oneSided = source.labels().isEmpty() || target.labels().isEmpty();
    Optional<End> bounded = oneSided ? withinWidth(open) : Optional.empty();
    if (bounded.isPresent()) {
      return bounded.get();
    }
    ProductProver product = new ProductProver(source.function(), target.function(), poison, open);
    if (product.prove(share(0.5))) {
      return new Proved("induction", isVacuous(early));
    }
    Optional<End> simulated =
        simulated(0.5).or(() -> oneSided ? Optional.empty() : withinWidth(open));
    if (simulated.isPresent()) {
      return simulated.get();
    }
    proofLackedTime |= early.ranOutOfTime() || product.ranOutOfTime();
    Optional<LateWitnessSearch.Found> late =
        new LateWitnessSearch(source.function(), target.function(), share(0.25)).run(this::patient);
    if (late.isPresent()) {
      return new Refuted(
          "acceleration", late.get().inputs(), late.get().confirmation(), late.get().jumps());
    }
    long steps = 10_000;
    boolean deepen = true;
    for (int rounds = 8;
        !solver.deadline().hasPassed() && (deepen || steps <= WitnessChecker.MOST_STEPS);
        rounds *= 4, steps *= 8) {
      if (deepen) {
        // Undef arguments multiply the terms with each round, so they are left out where that is
        // settled.
        end = unrolled(rounds, !open.isEmpty(), share(0.4));
        if (!(end instanceof Unknown)) {
          return end;
        }
        deepen = covered >= rounds && rounds < MOST_ROUNDS;
      }
      found = runs.search(Math.min(steps, WitnessChecker.MOST_STEPS / 4), 8 * steps);
      if (found.isPresent()) {
        return found.get();
      }
    }
    String unrolled = covered > 0 ? "all executions of up to " + covered + " iterations; " : "";
    String why = proofLackedTime ? TimeLimit.RAN_OUT : "no invariant proves the loops";
    return new Unknown(why + "; covered: " + unrolled + runs.coverage());
  }

  /** Unrolls loops that seem to end within the width, all the way at once. */
  private Optional<End> withinWidth(Set<Integer> undefs) {
    return BoundedLoops.rounds(source.function(), target.function(), solver.seed()).stream()
        .mapToObj(rounds -> unrolled(rounds, !undefs.isEmpty(), share(0.7)))
        .filter(end -> !(end instanceof Unknown))
        .findFirst();
  }

  /**
   * Most proofs are quick, and most failures show on random memories, far sooner than a solver
   * finds a whole one. Loops are unrolled, which proves those that end within a bound.
   */
  private End withMemory(int firstRounds) {
    boolean witnessCounts =
        wantsWitness && Reservations.againstWitness(source.function(), target.function()).isEmpty();
    if (witnessCounts) {
      RefinementQuery first =
          query(source, target, undef).unrolling(firstRounds).wantingWitness(false);
      if (first.check(share(0.25)) instanceof QueryResult.Proved proved) {
        return new Proved(proved.engine(), isVacuous(first));
      }
      Optional<Refuted> found =
          new DifferentialTesting(
                  source.function(),
                  target.function(),
                  new WitnessChecker(source, target),
                  share(0.2))
              .search(2_000, 20_000);
      if (found.isPresent()) {
        return found.get();
      }
    }
    Optional<End> simulated = simulated(0.2);
    if (simulated.isPresent()) {
      return simulated.get();
    }
    End end = unrolled(firstRounds, undef, share(firstRounds > 1 ? 0.4 : 1));
    for (int rounds = firstRounds;
        end instanceof Unknown && covered == rounds && !solver.deadline().hasPassed(); ) {
      rounds *= 2;
      end = unrolled(rounds, undef, share(0.7));
    }
    if (!(end instanceof Unknown)) {
      return end;
    }
    if (covered == 0) {
      return obstacle.startsWith(TimeLimit.RAN_OUT) && isLarge() ? new Unknown(obstacle) : end;
    }
    String why =
        obstacle.startsWith(TimeLimit.RAN_OUT)
            ? obstacle
            : "no invariant proves the loops" + (obstacle.isEmpty() ? "" : ": " + obstacle);
    return new Unknown(why + "; covered: all executions of up to " + covered + " iterations");
  }

  private End unrolled(int rounds, boolean withUndef, Solver limited) {
    RefinementQuery query = query(source, target, withUndef).unrolling(rounds);
    QueryResult finding = query.check(limited);
    if (finding instanceof QueryResult.Proved proved) {
      return new Proved(proved.engine(), isVacuous(query));
    }
    // Deeper unrollings are searches for a witness, and the last of them always meets the deadline.
    proofLackedTime |= rounds <= FIRST_ITERATIONS && query.ranOutOfTime();
    if (finding instanceof QueryResult.Broken broken) {
      return confirmed(broken.inputs(), broken.engine())
          .orElse(
              new Unknown(
                  broken.doubt().isEmpty()
                      ? SpecialValueSearch.whyUnconfirmed(source.function(), target.function())
                      : broken.doubt()));
    }
    covered = Math.max(covered, query.roundsCovered());
    return new Unknown(((QueryResult.Unknown) finding).reason());
  }

  /** Returns whether the source is always undefined: within the iterations unrolled, or later. */
  private boolean isVacuous(RefinementQuery query) {
    InputSpace options = new InputSpace(poison, undef, solver.seed());
    return query.isVacuous(patient())
        || (!hasMemory
            && !source.labels().isEmpty()
            && Provers.isAlwaysUndefined(new Scope(source.function()), options, patient()));
  }

  private End atNarrowWidths(Unknown unknown) {
    int width = NarrowedPair.soleWidth(source.function(), target.function());
    List<String> proved = new ArrayList<>();
    for (int narrow : NARROW_WIDTHS) {
      NarrowedPair narrowing = new NarrowedPair(width, narrow);
      Optional<IrFunction> ours =
          2 * narrow <= width ? narrowing.of(source.function()) : Optional.empty();
      Optional<IrFunction> theirs =
          ours.isPresent() ? narrowing.of(target.function()) : Optional.empty();
      if (ours.isEmpty() || theirs.isEmpty() || solver.deadline().hasPassed()) {
        continue;
      }
      QueryResult finding =
          query(new CutPoints(ours.get()), new CutPoints(theirs.get()), undef).check(solver);
      if (finding instanceof QueryResult.Proved) {
        proved.add("i" + narrow);
      } else if (finding instanceof QueryResult.Broken broken) {
        for (List<Constant> arguments : narrowing.widened(broken.inputs().arguments())) {
          Optional<End> end = confirmed(broken.inputs().withArguments(arguments), broken.engine());
          if (end.isPresent()) {
            return end.get();
          }
        }
      }
    }
    return proved.isEmpty()
        ? unknown
        : new Unknown(
            unknown.reason() + "; the same fold is proved at " + String.join(", ", proved));
  }

  private RefinementQuery query(CutPoints ours, CutPoints theirs, boolean withUndef) {
    Terms terms = new Terms();
    return new RefinementQuery(
            terms,
            ours,
            theirs,
            RefinementQuery.arguments(terms, ours.function(), poison, withUndef),
            terms.bool(true))
        .withPoisonInMemory(poison)
        .wantingWitness(
            wantsWitness
                && (!hasMemory
                    || Reservations.againstWitness(ours.function(), theirs.function()).isEmpty()));
  }

  /** A verdict that is found as time runs out is still worth a moment to confirm or qualify. */
  private Solver patient() {
    return solver.until(
        Deadline.after(Duration.ofMillis(Math.max(500, solver.deadline().millisLeft()))));
  }

  private Optional<End> confirmed(Inputs inputs, String engine) {
    if (!wantsWitness) {
      return Optional.of(new Excused("the two sides differ as written"));
    }
    Solver patient = patient();
    WitnessChecker checker = new WitnessChecker(source, target);
    Optional<WitnessChecker.Confirmation> confirmation =
        checker.confirmAsWritten(inputs, WitnessChecker.MOST_STEPS, () -> patient);
    Optional<Instruction> flagged = confirmation.flatMap(found -> checker.excuse(inputs, found));
    if (flagged.isEmpty()) {
      return confirmation.map(found -> new Refuted(engine, inputs, found));
    }
    Optional<Refuted> other =
        hasMemory ? Optional.empty() : PlainInputSearch.near(inputs, checker, solver);
    return Optional.of(
        other.isPresent()
            ? other.get()
            : excused(inputs, confirmation.orElseThrow(), flagged.get()));
  }

  private Excused excused(
      Inputs inputs, WitnessChecker.Confirmation confirmation, Instruction flagged) {
    List<String> values = new ArrayList<>();
    PairExplanation.inputs(source.function(), target.function(), inputs)
        .forEach((name, value) -> values.add(name + " = " + value));
    return new Excused(
        "%s%s, but %s on the source's %s may license that"
            .formatted(
                confirmation.difference().reason(),
                values.isEmpty() ? "" : " at " + String.join(", ", values),
                String.join(" or ", Licence.keywords(RewriteFlags.of(flagged))),
                flagged.result()));
  }

  private Solver share(double share) {
    return solver.until(solver.deadline().share(share));
  }
}
