package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Register;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * One round of a proof: a symbolic execution of the product program, from the entry to each exit.
 *
 * <p>In a {@link Step} the target runs to its next event or loop header, and the source to a point
 * that goes with it. States that meet at a pair of points are merged. At a pair of loop cuts the
 * state is generalised to a {@link LoopHead}, where the executions that come back end.
 */
final class Simulation {
  /** Where the two sides stand. */
  record Point(
      String target,
      int targetIndex,
      String source,
      int sourceIndex,
      Cursor.Stand stand,
      boolean waits) {
    static Point of(Joint state) {
      Cursor theirs = state.target();
      Cursor ours = state.source();
      return new Point(
          theirs.label(),
          theirs.index(),
          ours.label(),
          ours.index(),
          ours.stand(),
          ours.isAtCut() && !theirs.isAtCut());
    }
  }

  /**
   * What a proof tries.
   *
   * @param waits whether the target waits for the source to finish a loop that it lacks. If not,
   *     such a loop is unrolled.
   */
  record Plan(Guesses.Reach reach, boolean waits) {}

  private static final int MOST_VISITS = 8;

  private final Context context;
  private final Terms terms;
  private final Evaluator source;
  private final Evaluator target;
  private final Plan plan;
  private final Step.Tools tools;
  private final EventExecutor events;
  private final TreeMap<Point, List<Joint>> waiting;
  private final Map<Point, Integer> visits = new HashMap<>();
  private final List<LoopHead> heads = new ArrayList<>();
  private final List<Runnable> lookahead = new ArrayList<>();
  private int proved;

  Simulation(Context context, Side ours, Side theirs, LoopAlignment alignment, Plan plan) {
    this.context = context;
    this.terms = context.terms;
    this.plan = plan;
    source = new Evaluator(context, ours, theirs);
    target = new Evaluator(context, theirs, ours);
    events = new EventExecutor(context, source, target);
    Sweeper sweeper = new Sweeper(context);

    tools =
        new Step.Tools(
            context,
            new RegionExecutor(context, source, alignment.cuts(true), sweeper),
            new RegionExecutor(context, target, alignment.cuts(false), sweeper),
            sweeper,
            alignment,
            plan.waits() ? alignment.lacking() : Set.of(),
            this::arrive,
            lookahead::add);
    waiting =
        new TreeMap<>(
            Comparator.<Point>comparingInt(point -> theirs.rank(point.target()))
                .thenComparingInt(Point::targetIndex)
                .thenComparing(Point::stand)
                .thenComparing(Point::waits)
                .thenComparingInt(point -> ours.rank(point.source()))
                .thenComparingInt(Point::sourceIndex));
  }

  /** Executes both functions. What must then be proved is left in the context. */
  void run(Path start, boolean poison, boolean undef) {
    Term memory = context.memories.initial();
    Joint entry =
        new Joint(
            entry(source, start, memory),
            entry(target, start, memory),
            context.symbols.variable("lifetimes", 8),
            List.of(),
            0);
    for (int i = 0; i < source.side().function().parameters().size(); i++) {
      List<Scalar> argument = context.locals.argument(i, poison, undef);
      for (Evaluator side : List.of(source, target)) {
        side.bind(
            Checks.at(context, side.side(), entry, true),
            side.side().function().parameters().get(i),
            argument);
      }
    }
    new Step(tools, entry).run();
    while (!waiting.isEmpty()) {
      Map.Entry<Point, List<Joint>> next = waiting.pollFirstEntry();
      visit(
          next.getKey(),
          Path.merge(
              next.getValue(),
              Joint::path,
              (path, selector, a, b) -> a.orElse(terms, path, selector, b)));
    }
  }

  /** A promoted slot starts as undef. */
  private Cursor entry(Evaluator side, Path start, Term memory) {
    String label = side.side().function().entry().label();
    Map<Register, List<Scalar>> slots = new LinkedHashMap<>();
    side.side()
        .liveAt(label)
        .forEach(
            slot ->
                slots.put(
                    slot,
                    ScopeInstances.isInstance(slot)
                        ? context.scopes.initial(slot)
                        : side.literal(Constant.undef(slot.type()))));
    return new Cursor(label, 0, Cursor.Stand.WITHIN, start, slots, memory, false);
  }

  private void arrive(Joint state, boolean spun) {
    Optional<LoopHead> head = state.heads().stream().filter(each -> each.isAt(state)).findFirst();
    if (head.isPresent()) {
      head.get().revisit(state, spun);
    } else {
      waiting.computeIfAbsent(Point.of(state), unused -> new ArrayList<>()).add(state);
    }
  }

  private void visit(Point point, Joint state) {
    int number = visits.merge(point, 1, Integer::sum);
    if (number > MOST_VISITS) {
      throw new Unprovable("the loops of the two sides do not line up");
    }
    Object id = List.of(point, number);
    if (point.stand() == Cursor.Stand.AT_JOIN) {
      new Step(tools, state).run();
    } else if (point.stand() == Cursor.Stand.AT_CUT) {
      LoopHead head =
          new LoopHead(
              context, source, target, id, state, point.waits(), plan.reach(), this::lookAhead);
      heads.add(head);
      head.requireEnd();
      new Step(tools, head.state()).run();
    } else {
      events.execute(state, id).ifPresent(after -> new Step(tools, after).run());
    }
  }

  /** Checks the guesses of each loop, unless those of a loop before it have just been dropped. */
  void dropBrokenGuesses() {
    Set<LoopHead> misstated = new HashSet<>();
    for (LoopHead head : heads) {
      if (head.state().heads().stream().anyMatch(misstated::contains)) {
        context.hypotheses.forgive(head.id());
      } else if (head.dropBrokenGuesses()) {
        misstated.add(head);
      }
    }
  }

  /** Goes on through the obligations, and returns the first that is not proved, if there is one. */
  Optional<String> failure(LocalSolver.Effort effort) {
    for (; proved < context.obligations.size(); proved++) {
      Context.Obligation obligation = context.obligations.get(proved);
      if (!obligation.proof().test(effort) && !(lookAhead() && obligation.proof().test(effort))) {
        return Optional.of(obligation.failure().get());
      }
    }
    return Optional.empty();
  }

  /** Returns the share of the obligations that are proved so far. */
  double progress() {
    return (double) proved / context.obligations.size();
  }

  /** Runs the source on into its loops, which shows why the target may do the same before them. */
  private boolean lookAhead() {
    boolean isNew = !lookahead.isEmpty();
    lookahead.forEach(Runnable::run);
    lookahead.clear();
    if (isNew) {
      context.facts.forgetFailures();
    }
    return isNew;
  }
}
