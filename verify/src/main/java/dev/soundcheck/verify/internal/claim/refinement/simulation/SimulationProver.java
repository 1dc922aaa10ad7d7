package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Proves refinement for all iterations, and at a cost that follows the change rather than the size
 * of the function. It never refutes: where it fails, it only says how far it came.
 *
 * <p>The two functions are executed side by side, as a {@link Simulation}. Whatever they compute
 * alike is one term, and needs no solver. Each difference is settled among the terms near it.
 */
public final class SimulationProver {
  private static final int MOST_ROUNDS = 40;

  private final IrFunction source;
  private final IrFunction target;
  private final boolean poison;
  private final boolean undef;
  private String obstacle = "";

  /**
   * Prepares a proof. The two functions must be comparable: see {@code PairCompatibility.obstacle}.
   *
   * @param poison whether arguments may be poison
   * @param undef whether they may be undef
   */
  public SimulationProver(IrFunction source, IrFunction target, boolean poison, boolean undef) {
    this.source = source;
    this.target = target;
    this.poison = poison;
    this.undef = undef;
  }

  /** Returns whether refinement was proved. */
  public boolean prove(Solver solver) {
    Terms terms = new Terms();
    try {
      return TimeLimit.within(
          solver.deadline(),
          terms,
          () -> search(new Symbols(terms), solver),
          () -> {
            throw new Unprovable(TimeLimit.RAN_OUT);
          });
    } catch (Unprovable e) {
      obstacle = String.valueOf(e.getMessage());
      return false;
    }
  }

  /** Returns what stopped a proof that failed. */
  public String obstacle() {
    return obstacle;
  }

  private boolean search(Symbols symbols, Solver solver) {
    if (solver.deadline().hasPassed()) {
      throw new Unprovable(TimeLimit.RAN_OUT);
    }
    DataLayout layout = new Scope(source).layout();
    requireSamePromises(layout);
    Set<String> partnered = Roots.partners(source, target, layout).keySet();
    Side theirs = new Side(LoopIdioms.undone(source, target, undef), false, alloca -> true);
    Side ours =
        new Side(
            Preheaders.like(CopySplitting.split(source, partnered, layout), theirs.scope()),
            true,
            alloca -> partnered.contains(alloca.name()));
    if (layout.pointerBits(0) != layout.indexBits(0) || Pointers.isNullValid(source)) {
      throw new Unprovable(
          "a valid null pointer, or a pointer that is wider than its index, is beyond a simulation");
    }
    LoopAlignment alignment = new LoopAlignment(ours.scope(), theirs.scope());
    LocalSolver local = new LocalSolver(symbols, solver);
    Path start = new Path(symbols.terms());
    List<Simulation> unfinished = new ArrayList<>();
    for (Simulation.Plan plan : plans(alignment)) {
      local.forgetFailures();
      Hypotheses hypotheses = new Hypotheses();
      Supplier<Simulation> rounds =
          () -> {
            symbols.startRound();
            return new Simulation(
                new Context(symbols, local, ours, theirs, hypotheses, start),
                ours,
                theirs,
                alignment,
                plan);
          };
      Optional<Simulation> settled = local.guessing(() -> settle(hypotheses, rounds, start));
      if (settled.filter(simulation -> finishes(simulation, LocalSolver.Effort.WIDE)).isPresent()) {
        return true;
      }
      settled.ifPresent(simulation -> unfinished.add(0, simulation));
    }
    // A query that is bound to fail is the slowest, so each plan is first tried without the
    // largest.
    unfinished.sort(Comparator.comparingDouble(simulation -> -simulation.progress()));
    return unfinished.stream()
        .limit(1)
        .anyMatch(simulation -> finishes(simulation, LocalSolver.Effort.ALL));
  }

  /** Returns the first round that weakens no hypothesis. */
  private Optional<Simulation> settle(
      Hypotheses hypotheses, Supplier<Simulation> rounds, Path start) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
      hypotheses.startRound();
      Simulation simulation = rounds.get();
      simulation.run(start, poison, undef);
      if (!hypotheses.isWeakened()) {
        simulation.dropBrokenGuesses();
      }
      if (!hypotheses.isWeakened()) {
        return Optional.of(simulation);
      }
    }
    obstacle = "no invariant was found";
    return Optional.empty();
  }

  private boolean finishes(Simulation simulation, LocalSolver.Effort effort) {
    obstacle = simulation.failure(effort).orElse("");
    return obstacle.isEmpty();
  }

  private static List<Simulation.Plan> plans(LoopAlignment alignment) {
    List<Simulation.Plan> plans = new ArrayList<>();
    for (Guesses.Reach reach : Guesses.Reach.values()) {
      if (!alignment.cuts(false).isEmpty() || reach == Guesses.Reach.COPIES) {
        plans.add(new Simulation.Plan(reach, false));
      }
      if (!alignment.lacking().isEmpty()) {
        plans.add(new Simulation.Plan(reach, true));
      }
    }
    return plans;
  }

  /**
   * The accesses and the calls are the source's, so they break no promise that the source keeps.
   */
  private void requireSamePromises(DataLayout layout) {
    FunctionAttributes before = source.declaration().attributes();
    FunctionAttributes after = target.declaration().attributes();
    boolean follow =
        after.memory().contains(before.memory())
            && before
                .withMemory(MemoryEffects.UNKNOWN)
                .modelled()
                .containsAll(after.withMemory(MemoryEffects.UNKNOWN).modelled())
            && before.promises().containsAll(after.withMemory(MemoryEffects.UNKNOWN).promises());
    // A parameter is dereferenceable for the whole call, and a result once the frame is gone.
    boolean mayFree =
        target.instructions().stream()
            .anyMatch(
                each ->
                    each.opcode() == Opcode.CALL
                        && (MemoryCall.frees(each) || new CallAccess(each).mayEndLifetimes()));
    for (int i = 0; i < source.parameters().size(); i++) {
      Parameter ours = source.parameters().get(i);
      Parameter theirs = target.parameters().get(i);
      PointerAttributes promised = PointerAttributes.of(theirs);
      follow &=
          promised.useFollowsFrom(PointerAttributes.of(ours))
              && (!promised.has("writable") || ours.attributes().equals(theirs.attributes()))
              && ours.attributes().returned() == theirs.attributes().returned()
              && !(mayFree && promised.extent(layout) > PointerAttributes.of(ours).extent(layout));
    }
    boolean hasFrame =
        count(target, Opcode.ALLOCA) > 0
            || target.parameters().stream()
                .anyMatch(each -> PointerAttributes.of(each).has("byval"));
    follow &= !hasFrame || promisesResult(source) || !promisesResult(target);
    if (!follow) {
      throw new Unprovable("the target makes a promise that the source does not");
    }
    if (count(target, Opcode.PTRTOADDR) > 0 && count(source, Opcode.PTRTOINT) > 0) {
      throw new Unprovable("the target may show the address of a block that it does not expose");
    }
  }

  private static boolean promisesResult(IrFunction function) {
    return PointerAttributes.of(List.of(function.declaration().result())).impliesNoundef();
  }

  private static long count(IrFunction function, Opcode opcode) {
    return function.instructions().stream().filter(each -> each.opcode() == opcode).count();
  }
}
