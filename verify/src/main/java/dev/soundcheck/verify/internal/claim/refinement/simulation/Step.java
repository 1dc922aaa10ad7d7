package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.verify.internal.claim.value.scope.ForwardProgress;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One step of the product program. The target runs until it stops, and the source until it comes to
 * the same event, or to the cut that goes with the target's header. On the way the source may pass
 * cuts, which is how a peeled, unrolled or vectorised iteration is matched. The source always
 * moves. A step also ends where both sides come to one join under one condition, so that what
 * follows is executed once.
 */
final class Step {
  /**
   * @param waited the cuts of the source at which the target stands still
   * @param arrivals takes each state after the step, and whether the source {@linkplain Cursor#spun
   *     spun} on its way
   * @param lookahead takes work that finds more facts about the source
   */
  record Tools(
      Context context,
      RegionExecutor source,
      RegionExecutor target,
      Sweeper sweeper,
      LoopAlignment alignment,
      Set<String> waited,
      BiConsumer<Joint, Boolean> arrivals,
      Consumer<Runnable> lookahead) {}

  private static final int MOST_CUTS = 300;
  private static final int MOST_PEELED = 8;
  private static final int LOOKAHEAD = 2;

  /** A stop of the source, and those that follow if it is at a cut. */
  private final class Stop {
    final Cursor cursor;

    /** How often the source has passed its cut in this step. */
    final int laps;

    private @Nullable List<Stop> next;

    Stop(Cursor cursor, int laps) {
      this.cursor = cursor;
      this.laps = laps;
    }

    List<Stop> next() {
      if (next == null) {
        next = stopsFrom(cursor, laps + (cursor.label().equals(cut) ? 1 : 0));
      }
      return next;
    }

    /**
     * Executes the iterations that the target is about to do at once, so that it finds their terms.
     */
    Stop explored() {
      explore(cursor.label().equals(cut) ? factor - 1 : 0);
      unroll();
      return this;
    }

    /**
     * Runs through a loop that the target lacks, for as long as its trip count is plainly constant.
     */
    private void unroll() {
      Stop at = this;
      for (int cuts = 0;
          cuts < MOST_CUTS
              && at.cursor.isAtCut()
              && tools.alignment().lacking().contains(at.cursor.label());
          cuts++) {
        List<Stop> after = at.next();
        if (after.size() != 1) {
          return;
        }
        at = after.get(0);
      }
    }

    void explore(int depth) {
      if (depth > 0 && cursor.isAtCut()) {
        next().forEach(stop -> stop.explore(depth - 1));
      }
    }
  }

  private final Tools tools;
  private final Context context;
  private final Terms terms;
  private final Side source;
  private final Side target;
  private final Joint from;

  /** The source's cut at the head of the loop in which the step starts, if there is one. */
  private final String cut;

  /** How many iterations of the source are left of the one that the target is in. */
  private final int factor;

  Step(Tools tools, Joint from) {
    this.tools = tools;
    this.context = tools.context();
    this.terms = context.terms;
    this.source = tools.source().evaluator().side();
    this.target = tools.target().evaluator().side();
    this.from = from;
    LoopHead head = from.heads().isEmpty() ? null : from.heads().get(from.heads().size() - 1);
    boolean isInside =
        head != null
            && target
                .scope()
                .forest()
                .headedBy(head.state().target().label())
                .filter(loop -> loop.contains(from.target().label()))
                .isPresent();
    this.cut = head != null && isInside ? head.state().source().label() : "";
    this.factor = head != null && isInside ? Math.max(1, head.factor() - from.laps()) : 1;
  }

  void run() {
    tools.sweeper().startStep();
    Set<String> joins =
        factor == 1 && tools.waited().isEmpty() ? tools.alignment().joins() : Set.of();
    List<Cursor> ours = new ArrayList<>(tools.source().run(List.of(from.source()), from, joins));
    List<Stop> stops = new ArrayList<>();
    Optional<Path> moves = Optional.of(from.path());
    for (Stop stop :
        ours.stream()
            .filter(cursor -> !cursor.isAtJoin())
            .map(cursor -> new Stop(cursor, 0))
            .toList()) {
      if (stop.cursor.isAtCut() && tools.waited().contains(stop.cursor.label())) {
        arrive(stop, from.target().within(), stop.cursor.path());
        moves = moves.flatMap(path -> path.and(terms.not(stop.cursor.path().given(from.path()))));
      } else {
        stops.add(stop.explored());
      }
    }
    List<Cursor> theirs =
        new ArrayList<>(
            moves
                .map(path -> tools.target().run(List.of(from.target().on(path)), from, joins))
                .orElse(List.of()));
    for (Cursor join : ours.stream().filter(Cursor::isAtJoin).toList()) {
      theirs.stream()
          .filter(
              other ->
                  other.isAtJoin()
                      && other.label().equals(join.label())
                      && other.path().equals(join.path()))
          .findFirst()
          .ifPresent(
              other -> {
                arrive(new Stop(join, 0), other, join.path());
                ours.remove(join);
                theirs.remove(other);
              });
    }
    // A side that comes to a join under another condition goes on.
    pastJoins(tools.source(), ours).forEach(cursor -> stops.add(new Stop(cursor, 0).explored()));
    theirs.addAll(pastJoins(tools.target(), theirs));
    theirs.stream()
        .filter(cursor -> !cursor.isAtJoin())
        .forEach(cursor -> new Match(cursor).find(stops));
  }

  private List<Cursor> pastJoins(RegionExecutor side, List<Cursor> stops) {
    return side.run(
        stops.stream().filter(Cursor::isAtJoin).map(Cursor::within).toList(), from, Set.of());
  }

  private List<Stop> stopsFrom(Cursor cursor, int laps) {
    return tools.source().run(cursor, from).stream().map(stop -> new Stop(stop, laps)).toList();
  }

  private void arrive(Stop ours, Cursor theirs, Path path) {
    Joint state =
        new Joint(
            ours.cursor.on(path),
            theirs.on(path),
            from.lifetimes(),
            from.heads(),
            from.laps() + ours.laps);
    // Where the target waits, only a cycle back to a head has a ranking function to make up for a
    // spin.
    boolean mayNotSpin =
        Simulation.Point.of(state).waits()
            ? from.heads().stream().noneMatch(head -> head.isAt(state))
            : ForwardProgress.isOwedIn(
                target.scope(), List.of(from.target().label(), theirs.label()), false);
    if (ours.cursor.spun() && mayNotSpin) {
      context.require(
          () -> "the source may spin where the target may not",
          effort -> context.facts.isImpossible(path, effort));
    }
    tools.arrivals().accept(state, ours.cursor.spun());
  }

  /** The search for the stops of the source that go with one of the target. */
  private final class Match {
    private final Cursor theirs;
    private final List<Stop> found = new ArrayList<>();
    private int passed;

    Match(Cursor theirs) {
      this.theirs = theirs;
    }

    void find(List<Stop> stops) {
      follow(stops, theirs.isAtCut() ? count(stops) : 0, 0);
      for (Stop stop : found) {
        Path path = together(stop).orElseThrow();
        if (found.size() > 1 && context.facts.isImpossible(path, LocalSolver.Effort.WIDE)) {
          continue;
        }

        tools.lookahead().accept(() -> stop.explore(LOOKAHEAD));
        arrive(stop, theirs, path);
      }
    }

    private Optional<Path> together(Stop stop) {
      return theirs.path().and(stop.cursor.path());
    }

    /** The stops exclude one another, so one that is sure to be reached leaves no other. */
    private List<Stop> possible(List<Stop> stops) {
      List<Stop> sure =
          stops.stream().filter(stop -> theirs.path().implies(stop.cursor.path())).toList();
      return sure.isEmpty()
          ? stops.stream().filter(stop -> together(stop).isPresent()).toList()
          : sure;
    }

    private boolean isGoal(Stop stop) {
      return stop.cursor.isAtCut()
          && theirs.isAtCut()
          && tools.alignment().goesWith(stop.cursor.label(), theirs.label());
    }

    /**
     * @param remaining how often the source is still to come to the cut that goes with the target's
     * @param doubts how many cuts it has passed that it may never come to
     */
    private void follow(List<Stop> stops, int remaining, int doubts) {
      List<Stop> possible = possible(stops);
      for (Stop stop : possible) {
        Path path = together(stop).orElseThrow();
        boolean isSure = path.equals(theirs.path()) || isGoal(stop);
        if (stop.cursor.isAtCut() ? isGoal(stop) && remaining == 1 : isSameEvent(stop.cursor)) {
          found.add(stop);
        } else if (!stop.cursor.isAtCut()
            || (!isSure && doubts >= mostDoubts(stop))
            || ++passed > MOST_CUTS) {
          rule(
              path,
              stop.cursor.isAtCut()
                  ? "the source may go on in a loop"
                  : "the source may do something else");
        } else if (isSure) {
          follow(stop.next(), remaining - (isGoal(stop) ? 1 : 0), doubts);
        } else if (doubts < factor - 1
            || !context.facts.isImpossible(path, LocalSolver.Effort.WIDE)) {
          follow(stop.next(), remaining, doubts + 1);
        }
      }
    }

    /** A loop that the target has as it was is not unrolled on the chance that it ends soon. */
    private int mostDoubts(Stop stop) {
      return factor > 1 || tools.alignment().mayBeUnrolled(stop.cursor.label())
          ? 2 * factor + MOST_PEELED
          : 0;
    }

    private boolean isSameEvent(Cursor ours) {
      return !theirs.isAtCut()
          && Events.mayStandFor(
              context.scopes.labelled(target, target.instructionAt(theirs), theirs.registers()),
              context.scopes.labelled(source, source.instructionAt(ours), ours.registers()),
              source.function().declaration().attributes());
    }

    /** Requires that no execution is on a path. */
    private void rule(Path path, String failure) {
      context.require(
          () -> Checks.at(target.instructionAt(theirs), failure),
          effort -> context.facts.isImpossible(path, effort));
    }

    /**
     * Guesses how often the source comes to its cut. Iterations were peeled if, some of them later,
     * the source holds more of the values with which the target's phis start.
     */
    private int count(List<Stop> stops) {
      boolean isSameLoop = !cut.isEmpty() && tools.alignment().goesWith(cut, theirs.label());
      int best = isSameLoop ? factor : 1;
      List<Instruction> phis = target.function().block(theirs.label()).phis();
      if (from.heads().stream()
              .anyMatch(head -> head.state().target().label().equals(theirs.label()))
          || !tools.alignment().hasGrown()) {
        return best;
      }
      List<Long> scores = new ArrayList<>();
      List<Stop> at = stops;
      for (int cuts = 0;
          cuts < Math.max(MOST_PEELED, factor)
              && (scores.size() < best || scores.get(best - 1) < phis.size());
          cuts++) {
        Stop stop =
            possible(at).stream()
                .filter(each -> each.cursor.isAtCut())
                .max(Comparator.comparing(this::isGoal))
                .orElse(null);
        if (stop == null) {
          break;
        }
        if (isGoal(stop)) {
          Set<Term> held =
              stop.cursor.registers().values().stream()
                  .flatMap(List::stream)
                  .map(Scalar::bits)
                  .collect(Collectors.toSet());
          scores.add(
              phis.stream()
                  .filter(
                      phi ->
                          held.contains(
                              Objects.requireNonNull(theirs.registers().get(phi.result()))
                                  .get(0)
                                  .bits()))
                  .count());
          best =
              scores.size() > best && scores.get(scores.size() - 1) > scores.get(best - 1)
                  ? scores.size()
                  : best;
        }
        at = scores.size() >= best && scores.get(best - 1) == phis.size() ? List.of() : stop.next();
      }
      return best;
    }
  }
}
