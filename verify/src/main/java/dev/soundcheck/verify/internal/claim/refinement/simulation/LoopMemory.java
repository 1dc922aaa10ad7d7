package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.term.Term;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Memory at the head of a loop. If the loops write any, both sides get one unknown memory, which a
 * load sees through where the source's loop cannot touch its place. The exception is a fixed place
 * that only the source's loop writes, as after LICM's scalar promotion: there the target's memory
 * is stale, and holds anything.
 */
final class LoopMemory {
  private final Context context;
  private final Hypotheses.OfLoop known;
  private final int born;
  private final Map<Place, Change.Store> stale = new LinkedHashMap<>();
  private final Term source;
  private final Term target;

  /**
   * @param born the time from which variables belong to one iteration
   * @param enclosing the memories of the loops around this one
   */
  LoopMemory(Context context, Object id, Joint entry, int born, List<LoopMemory> enclosing) {
    this.context = context;
    this.known = context.hypotheses.of(id);
    this.born = born;
    if (isUnchanged()) {
      source = entry.source().memory();
      target = entry.target().memory();
      return;
    }
    enclosing.forEach(outer -> outer.stale.values().forEach(store -> addStale(id, store)));
    for (Change change : known.sourceChanges) {
      if (change instanceof Change.Store store
          && isInvariant(store.place())
          && !known.targetChanges.contains(store)) {
        addStale(id, store);
      }
    }
    source = context.memories.after(entry.source().memory(), new Change.Iterations(id));
    target = staled(source);
    requireRefined(entry, "the target may enter a loop with other memory");
  }

  Term ofSource() {
    return source;
  }

  Term ofTarget() {
    return target;
  }

  private boolean isUnchanged() {
    return known.sourceChanges.isEmpty() && known.targetChanges.isEmpty();
  }

  private void addStale(Object id, Change.Store like) {
    BiFunction<String, Integer, Term> part =
        (name, width) -> context.symbols.variable(List.of(id, like.place(), name), width);
    Term provenance =
        like.type().equals(Type.POINTER)
            ? part.apply("provenance", Provenance.WIDTH)
            : Provenance.none(context.terms);
    Scalar anything =
        Undefs.ofLeaves(
            part.apply("stale", context.widthOf(like.type())), provenance, part.apply("poison", 1));
    stale.putIfAbsent(
        like.place(),
        new Change.Store(like.place(), like.type(), anything, AliasAnalysis.UNTAGGED));
  }

  private Term staled(Term memory) {
    Term result = memory;
    for (Change.Store store : stale.values()) {
      result = context.memories.after(result, store);
    }
    return result;
  }

  private void requireRefined(Joint state, String failure) {
    if (!state.source().memory().equals(state.target().memory())) {
      context.require(
          () -> failure,
          effort ->
              new MemoryComparison(
                      context,
                      state.path(),
                      staled(state.source().memory()),
                      staled(state.target().memory()))
                  .holds(any -> true, effort));
    }
  }

  void revisit(Joint arrival) {
    boolean wasUnchanged = isUnchanged();
    Term ours = arrival.source().memory();
    Term theirs = arrival.target().memory();
    // Once the two share a memory, the target may have gone on with the source's.
    Set<Term> starts = Set.copyOf(wasUnchanged ? List.of(target) : List.of(source, target));
    boolean grew = learn(context.memories.changesSince(Set.of(source), ours), known.sourceChanges);
    grew |= learn(context.memories.changesSince(starts, theirs), known.targetChanges);
    if (isUnchanged() && !(ours.equals(source) && theirs.equals(target))) {
      grew = known.targetChanges.add(new Change.Lifetime("merged", Provenance.none(context.terms)));
    }
    context.hypotheses.weakenIf(grew);
    if (!wasUnchanged) {
      requireRefined(arrival, "the target may leave other memory after an iteration");
    }
  }

  private boolean learn(Set<Change> changes, Set<Change> summary) {
    boolean grew = false;
    for (Change change : changes) {
      grew |=
          change instanceof Change.Iterations inner
              ? learn(
                  summary == known.sourceChanges
                      ? context.hypotheses.of(inner.loop()).sourceChanges
                      : context.hypotheses.of(inner.loop()).targetChanges,
                  summary)
              : summary.add(summarised(change));
    }
    return grew;
  }

  /** Leaves out what differs from one iteration to the next, or does not bear on aliasing. */
  private Change summarised(Change change) {
    if (change instanceof Change.Store store) {
      Scalar nothing = context.stable(context.terms.bool(false), context.terms.bool(false));
      Instruction tags = context.scopes.acrossIterations(store.tags(), born);
      return isInvariant(store.place())
          ? new Change.Store(store.place(), store.type(), nothing, tags)
          : new Change.VaryingStore(store.place().provenance(), tags);
    }
    return change instanceof Change.VaryingStore store
        ? new Change.VaryingStore(
            store.provenance(), context.scopes.acrossIterations(store.tags(), born))
        : change;
  }

  private boolean isInvariant(Place place) {
    return context.symbols.isOlder(place.address(), born)
        && context.symbols.isOlder(place.provenance(), born);
  }
}
