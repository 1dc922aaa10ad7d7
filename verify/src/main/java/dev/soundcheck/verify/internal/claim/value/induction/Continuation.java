package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.verify.internal.claim.value.scope.ForwardProgress;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.encode.State;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The condition that an execution goes on from an assertion point without undefined behaviour. A
 * statement need hold only in such executions, so this condition may be assumed.
 *
 * <p>A later loop is represented by any one of its iterations. If that loop must terminate, its
 * last iteration is taken, which has no back edge. For a loop that contains the point, the current
 * iteration is fixed. If it takes a back edge, the next iteration must be defined too, and a loop
 * that must terminate must have a last iteration.
 */
final class Continuation {
  private final Terms terms;
  private final Havoc main;
  private final Map<HavockedIteration, Term> afterBackEdge = new HashMap<>();
  private final Map<Region, Boolean> finite = new HashMap<>();
  private final Map<List<HavockedIteration>, Term> byEnclosing = new HashMap<>();
  private final Predicate<Region> mustEnd;
  private final boolean far;

  /**
   * Prepares for the assertion points of the main execution.
   *
   * @param far whether to follow the back edges of the loops that contain a point
   */
  Continuation(Havoc main, Predicate<Region> mustEnd, boolean far) {
    this.terms = main.context.terms;
    this.main = main;
    this.mustEnd = mustEnd;
    this.far = far;
  }

  /** Returns whether staying in a region for ever is undefined behaviour. */
  static boolean mayNotSpin(Scope scope, Region region) {
    if (ForwardProgress.has(scope, FunctionAttribute.WILLRETURN)) {
      return true;
    }
    return ForwardProgress.isOwedIn(scope, region.blocks(), true)
        && region.blocks().stream()
            .flatMap(label -> scope.function().block(label).instructions().stream())
            .noneMatch(ForwardProgress::isMadeBy);
  }

  /** Returns the condition for one point. The caller may assume only proved goals in it. */
  Term after(AssertionPoint point) {
    List<HavockedIteration> enclosing =
        main.iterations.stream()
            .filter(iteration -> iteration.region().blocks().contains(point.block()))
            .toList();
    return byEnclosing.computeIfAbsent(
        enclosing,
        unused -> {
          Term goesOn = survives(main, enclosing);
          for (HavockedIteration iteration : enclosing) {
            goesOn =
                terms.or(
                    goesOn,
                    far
                        ? afterBackEdge.computeIfAbsent(iteration, this::backAndOn)
                        : State.guardOf(terms, iteration.backs()));
          }
          return goesOn;
        });
  }

  /** Returns what must be so for any execution to be free of undefined behaviour. */
  Term fromEntry() {
    return survives(main, List.of());
  }

  private Term survives(Havoc generator, List<HavockedIteration> apart) {
    Term goesOn = generator.ends();
    for (HavockedIteration iteration : generator.iterations) {
      if (!apart.contains(iteration) && !isFinite(iteration.region())) {
        goesOn = terms.or(goesOn, State.guardOf(terms, iteration.backs()));
      }
    }
    return goesOn;
  }

  private Term backAndOn(HavockedIteration iteration) {
    Region region = iteration.region();
    Havoc next = iteration.fork(1);
    VcGenerator.Flow flow = next.iterate(region, iteration.backs());
    Term goesOn = terms.or(State.guardOf(terms, flow.backs()), leaves(next, region, flow.exits()));
    if (!isFinite(region)) {
      return goesOn;
    }
    Havoc generator = iteration.fork(0);
    HavockedIteration last = new HavockedIteration(generator, region, iteration.entered(), 0, null);
    return terms.and(
        goesOn, terms.and(last.isAfter(iteration), leaves(generator, region, last.exits())));
  }

  /** Executes from a region's exits, until the function ends or an outer back edge is taken. */
  private Term leaves(Havoc generator, Region region, List<State> exits) {
    Term goesRound = terms.bool(false);
    List<State> edges = exits;
    for (Region outer = region.parent(); outer != null; outer = outer.parent()) {
      VcGenerator.Flow flow = generator.resume(outer, edges);
      goesRound = terms.or(goesRound, State.guardOf(terms, flow.backs()));
      edges = flow.exits();
    }
    return terms.or(goesRound, survives(generator, List.of()));
  }

  private boolean isFinite(Region region) {
    return finite.computeIfAbsent(region, mustEnd::test);
  }
}
