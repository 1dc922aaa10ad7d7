package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Gives the target the source's terms wherever the two are proved to be equal, as SAT sweeping does
 * for circuits. What follows a change then has the same terms on both sides, and needs no solver.
 * Each method notes what the source passes, and returns what the target should use.
 */
final class Sweeper {
  private static final int MOST_CANDIDATES = 3;

  private final Context context;
  private final Terms terms;
  private final Signatures signatures;
  private final Set<Term> ofSource = new HashSet<>();
  private final List<Scalar> unsigned = new ArrayList<>();
  private final Map<Object, Deque<Scalar>> bySignature = new HashMap<>();
  private final Map<Scalar, List<Path>> paths = new HashMap<>();
  private final Map<String, Scalar> byName = new HashMap<>();
  private final Map<Path, Set<Term>> conditions = new HashMap<>();
  private final Map<Term, List<Change.Store>> stores = new HashMap<>();

  /** What the source has accessed in this step, and the target has not yet. */
  private final Set<Place> places = new LinkedHashSet<>();

  private final Set<Place> knownPlaces = new HashSet<>();
  private final Set<Scalar> loads = new LinkedHashSet<>();

  Sweeper(Context context) {
    this.context = context;
    this.terms = context.terms;
    this.signatures = new Signatures(terms);
  }

  void startStep() {
    places.clear();
    loads.clear();
    byName.clear();
    conditions.clear();
  }

  List<Scalar> value(Checks checks, Instruction instruction, List<Scalar> lanes) {
    if (!checks.side().isSource()) {
      return lanes.stream()
          .map(
              lane ->
                  ofSource.contains(lane.bits()) || lane.bits().isConstant()
                      ? lane
                      : merged(checks.path(), instruction.name(), lane)
                          .or(() -> mirrored(checks.path(), instruction.name(), lane))
                          .orElse(lane))
          .toList();
    }
    for (Scalar lane : lanes) {
      note(checks.path(), lane);
      if (ofSource.add(lane.bits())) {
        unsigned.add(lane);
      }
      if (!Names.isNumber(instruction.name())) {
        byName.put(instruction.name(), lane);
      }
    }
    return lanes;
  }

  /**
   * Where the bits are the same only if the source is not poison, the target takes that poison too.
   * A target that is less defined proves nothing false.
   */
  private Optional<Scalar> merged(Path path, String name, Scalar lane) {
    Set<Scalar> candidates = new LinkedHashSet<>();
    Optional.ofNullable(byName.get(name))
        .filter(each -> signatures.of(each.bits()).equals(signatures.of(lane.bits())))
        .ifPresent(candidates::add);
    if (lane.bits().width() > 1) {
      unsigned.forEach(
          each ->
              bySignature
                  .computeIfAbsent(signatures.of(each.bits()), unused -> new ArrayDeque<>())
                  .addFirst(each));
      unsigned.clear();
      bySignature.getOrDefault(signatures.of(lane.bits()), new ArrayDeque<>()).stream()
          .limit(MOST_CANDIDATES)
          .forEach(candidates::add);
    }
    candidates.removeIf(
        each ->
            each.bits().width() != lane.bits().width()
                || !each.provenance().equals(lane.provenance())
                || !mayReplace(path, each, lane));
    for (Scalar each : candidates) {
      Term same = terms.eq(lane.bits(), each.bits());
      Term poison = terms.or(lane.poison(), each.poison());
      if (context.facts.entails(
          path, terms.not(poison), same, lane.undefs(), LocalSolver.Effort.WIDE)) {
        boolean keepsPoison =
            context.facts.entails(
                path, terms.not(lane.poison()), same, lane.undefs(), LocalSolver.Effort.GOAL);
        return Optional.of(
            new Scalar(
                each.bits(),
                lane.provenance(),
                keepsPoison ? lane.poison() : poison,
                Scalar.undefsOf(List.of(lane, each))));
      }
    }
    return Optional.empty();
  }

  /**
   * Where a value reads an undef twice, a pass that reorders its operations changes which reading
   * is the copy.
   */
  private Optional<Scalar> mirrored(Path path, String name, Scalar lane) {
    return Optional.of(context.undefs.mirrored(lane))
        .filter(other -> !other.equals(lane))
        .flatMap(other -> merged(path, name, other));
  }

  private void note(Path path, Scalar lane) {
    paths.computeIfAbsent(lane, unused -> new ArrayList<>(1)).add(path);
  }

  /** On a path of its own, the source may know a value to be stable that is not so elsewhere. */
  private boolean mayReplace(Path path, Scalar ours, Scalar theirs) {
    return theirs.isStable()
        || paths.getOrDefault(ours, List.of()).stream().anyMatch(path::implies);
  }

  /** Takes the value of a branch's condition, which is defined. */
  Term condition(Checks checks, Term value) {
    Set<Term> known = conditions.computeIfAbsent(checks.path(), unused -> new LinkedHashSet<>());
    if (checks.side().isSource()) {
      known.add(value);
      return value;
    }
    if (value.isConstant() || known.remove(value) || known.remove(terms.not(value))) {
      return value;
    }
    Optional<Term> same =
        known.stream()
            .filter(each -> each.width() == value.width())
            .limit(2)
            .flatMap(each -> Stream.of(each, terms.not(each)))
            .filter(each -> signatures.of(each).equals(signatures.of(value)))
            .filter(
                each ->
                    context.facts.entails(
                        checks.path(), terms.eq(each, value), Set.of(), LocalSolver.Effort.WIDE))
            .findFirst();
    same.ifPresent(each -> known.removeAll(List.of(each, terms.not(each))));
    return same.orElse(value);
  }

  List<Place> places(Checks checks, List<Place> accessed) {
    if (checks.side().isSource()) {
      places.addAll(accessed);
      knownPlaces.addAll(accessed);
      return accessed;
    }
    List<Place> merged = new ArrayList<>();
    for (Place place : accessed) {
      Place same = knownPlaces.contains(place) ? place : equalPlace(checks.path(), place);
      places.remove(same);
      merged.add(same);
    }
    return merged;
  }

  private Place equalPlace(Path path, Place place) {
    Predicate<Place> isAlike =
        each -> signatures.of(each.address()).equals(signatures.of(place.address()));
    return places.stream()
        .filter(
            each ->
                each.size() == place.size()
                    && each.provenance().equals(place.provenance())
                    && place.offsetFrom(terms, each).isEmpty())
        .sorted(Comparator.comparing(each -> !isAlike.test(each)))
        .limit(2)
        .filter(
            each ->
                context.facts.entails(
                    path,
                    terms.eq(each.address(), place.address()),
                    Set.of(),
                    isAlike.test(each) ? LocalSolver.Effort.WIDE : LocalSolver.Effort.NEAR))
        .findFirst()
        .orElse(place);
  }

  List<Scalar> loaded(Checks checks, List<Scalar> lanes) {
    if (checks.side().isSource()) {
      loads.addAll(lanes);
      lanes.forEach(lane -> ofSource.add(lane.bits()));
      lanes.forEach(lane -> note(checks.path(), lane));
      return lanes;
    }
    List<Scalar> merged = new ArrayList<>();
    for (Scalar lane : lanes) {
      Scalar same =
          loads.stream()
              .filter(
                  each ->
                      !ofSource.contains(lane.bits()) && each.bits().width() == lane.bits().width())
              .filter(each -> signatures.of(each.bits()).equals(signatures.of(lane.bits())))
              .limit(2)
              .filter(each -> mayReplace(checks.path(), each, lane))
              .filter(each -> context.refines(checks.path(), each, lane, LocalSolver.Effort.WIDE))
              .findFirst()
              .orElse(lane);
      loads.remove(same);
      merged.add(same);
    }
    return merged;
  }

  /**
   * A store of a less defined value can take the place of the target's, wherever the source makes
   * it.
   */
  Change.Store store(Checks checks, Term memory, Change.Store store) {
    if (checks.side().isSource()) {
      stores.computeIfAbsent(memory, unused -> new ArrayList<>()).add(store);
      note(checks.path(), store.value());
      return store;
    }
    List<Change.Store> known = stores.getOrDefault(memory, List.of());
    return known.stream()
        .filter(
            each ->
                !known.contains(store)
                    && each.place().equals(store.place())
                    && each.type().equals(store.type())
                    && each.tags().equals(store.tags()))
        .filter(each -> each.value().provenance().equals(store.value().provenance()))
        .filter(each -> mayReplace(checks.path(), each.value(), store.value()))
        .filter(
            each -> signatures.of(each.value().bits()).equals(signatures.of(store.value().bits())))
        .filter(
            each ->
                context.refines(
                    checks.path(), each.value(), store.value(), LocalSolver.Effort.WIDE))
        .findFirst()
        .orElse(store);
  }
}
