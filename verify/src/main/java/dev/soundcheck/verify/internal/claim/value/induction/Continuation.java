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
 * What must be so for an execution to go on from a point to a proper end.
 *
 * <p>For a loop that comes later, any of its iterations may stand for it. If it must end, its last
 * does, and so no back edge is taken. For a loop round the point, the present iteration is fixed;
 * after a back edge the next must not be undefined, and if the loop must end there is a last one.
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
   * Prepares for the points of the main walk.
   *
   * @param far whether to follow the back edges of the loops round a point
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

  /** Returns a condition on the main walk. Only proved goals may be assumed in it. */
  Term after(AssertionPoint point) {
    List<HavockedIteration> enclosing =
        main.iterations.stream()
            .filter(visit -> visit.region().blocks().contains(point.block()))
            .toList();
    return byEnclosing.computeIfAbsent(
        enclosing,
        unused -> {
          Term goesOn = survives(main, enclosing);
          for (HavockedIteration visit : enclosing) {
            goesOn =
                terms.or(
                    goesOn,
                    far
                        ? afterBackEdge.computeIfAbsent(visit, this::backAndOn)
                        : State.guardOf(terms, visit.backs()));
          }
          return goesOn;
        });
  }

  /** Returns what must be so for any execution to be free of undefined behaviour. */
  Term fromEntry() {
    return survives(main, List.of());
  }

  private Term survives(Havoc walker, List<HavockedIteration> apart) {
    Term goesOn = walker.ends();
    for (HavockedIteration visit : walker.iterations) {
      if (!apart.contains(visit) && !isFinite(visit.region())) {
        goesOn = terms.or(goesOn, State.guardOf(terms, visit.backs()));
      }
    }
    return goesOn;
  }

  private Term backAndOn(HavockedIteration visit) {
    Region region = visit.region();
    Havoc next = visit.fork(1);
    VcGenerator.Flow flow = next.iterate(region, visit.backs());
    Term goesOn = terms.or(State.guardOf(terms, flow.backs()), leaves(next, region, flow.exits()));
    if (!isFinite(region)) {
      return goesOn;
    }
    Havoc walker = visit.fork(0);
    HavockedIteration last = new HavockedIteration(walker, region, visit.entered(), 0, null);
    return terms.and(goesOn, terms.and(last.isAfter(visit), leaves(walker, region, last.exits())));
  }

  /** Walks on from a region's exits, until the function ends or an outer back edge is taken. */
  private Term leaves(Havoc walker, Region region, List<State> exits) {
    Term goesRound = terms.bool(false);
    List<State> edges = exits;
    for (Region outer = region.parent(); outer != null; outer = outer.parent()) {
      VcGenerator.Flow flow = walker.resume(outer, edges);
      goesRound = terms.or(goesRound, State.guardOf(terms, flow.backs()));
      edges = flow.exits();
    }
    return terms.or(goesRound, survives(walker, List.of()));
  }

  private boolean isFinite(Region region) {
    return finite.computeIfAbsent(region, mustEnd::test);
  }
}
