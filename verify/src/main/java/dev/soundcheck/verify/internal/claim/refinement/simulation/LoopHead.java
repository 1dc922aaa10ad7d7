package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The state that stands for every visit of a pair of loop cuts, and the proof that it does.
 *
 * <p>What the loops do not change keeps its terms. Each other slot is a new variable, or is stated
 * by a {@link Guesses.Guess} in terms of the others, so that equal values of the two sides are one
 * term. A guess may refine a slot of the source, and may be refined by one of the target. As in
 * Houdini, a guess that some arrival breaks is dropped, and the round is repeated.
 */
final class LoopHead {
  /**
   * Something simple that is assumed of a slot, or of the head, for as long as the terms show it.
   */
  record Property(String name, Object of) {}

  private static final String UNCHANGED = "unchanged";
  private static final String STABLE = "stable";
  private static final String DEFINED = "never poison";
  private static final String SAME_BASE = "same provenance";
  private static final LocalSolver.Effort EFFORT = LocalSolver.Effort.WIDE;

  private final Context context;
  private final Terms terms;
  private final Object id;
  private final Set<Object> dropped;
  private final Joint entry;
  private final List<Slot> changing = new ArrayList<>();
  private final Map<Slot, Guesses.Guess> definitions = new LinkedHashMap<>();
  private final List<Guesses.Guess> conditions = new ArrayList<>();
  private final List<Guesses.Guess> measures;
  private final List<Joint> arrivals = new ArrayList<>();
  private final LoopMemory memory;
  private final Joint state;
  private final int factor;
  private final boolean waits;
  private boolean mustEnd;

  /**
   * @param waits whether the target stands still, as it lacks this loop
   * @param lookAhead finds the facts of the source's first iteration
   */
  LoopHead(
      Context context,
      Evaluator source,
      Evaluator target,
      Object id,
      Joint entry,
      boolean waits,
      Guesses.Reach reach,
      Runnable lookAhead) {
    this.context = context;
    this.terms = context.terms;
    this.id = id;
    this.entry = entry;
    this.dropped = context.hypotheses.of(id).dropped;
    int born = context.symbols.now();
    Set<Register> ours = setInLoop(source.side(), entry.source());
    Set<Register> theirs = waits ? Set.of() : setInLoop(target.side(), entry.target());
    for (Slot slot : Slot.allOf(entry)) {
      if ((slot.isSource() ? ours : theirs).contains(slot.register())
          || !assumes(UNCHANGED, slot)) {
        changing.add(slot);
        weaken(slot, slot.in(entry));
      }
    }
    Path path = entry.path().and(context.symbols.variable(List.of(id, "reached"), 1)).orElseThrow();
    memory = new LoopMemory(context, id, entry, born, enclosing(target.side()));
    state =
        new Joint(
            entry
                .source()
                .on(path)
                .with(new LinkedHashMap<>(entry.source().registers()), memory.ofSource()),
            entry
                .target()
                .on(path)
                .with(new LinkedHashMap<>(entry.target().registers()), memory.ofTarget()),
            assumes(UNCHANGED, "lifetimes")
                ? entry.lifetimes()
                : context.symbols.variable(List.of(id, "lifetimes"), entry.lifetimes().width()),
            Stream.concat(entry.heads().stream(), Stream.of(this)).toList(),
            0);
    changing.forEach(slot -> slot.set(state, variables(slot)));
    Inductions inductions = new Inductions(context, source, target, state, changing, born);
    factor = waits ? 1 : inductions.factor();
    Guesses guesses = new Guesses(context, source, target, entry, changing, inductions, reach);
    if (guesses.needFacts()) {
      lookAhead.run();
    }
    define(guesses);
    this.waits = waits;

    measures = waits ? guesses.measures() : List.of();
  }

  Object id() {
    return id;
  }

  Joint state() {
    return state;
  }

  /** Returns how many iterations of the source one of the target seems to stand for. */
  int factor() {
    return factor;
  }

  /** Returns whether an arrival is at this head's cuts. */
  boolean isAt(Joint arrival) {
    return Simulation.Point.of(arrival).equals(Simulation.Point.of(entry));
  }

  /** Returns the registers and slots that the loop around a cursor may set. */
  private static Set<Register> setInLoop(Side side, Cursor cursor) {
    Set<Register> set = new HashSet<>();
    for (Instruction instruction : side.loopAround(cursor.label())) {
      set.add(instruction.result());
      Optional.ofNullable(side.slots().accessedBy(instruction))
          .filter(slot -> instruction.opcode() == Opcode.STORE)
          .ifPresent(set::add);
    }
    return set;
  }

  private List<LoopMemory> enclosing(Side target) {
    return entry.heads().stream()
        .filter(
            head ->
                target
                    .scope()
                    .forest()
                    .loopOf(head.entry.target().label())
                    .filter(loop -> loop.contains(entry.target().label()))
                    .isPresent())
        .map(head -> head.memory)
        .toList();
  }

  private boolean assumes(String property, Object of) {
    return !dropped.contains(new Property(property, of));
  }

  /** Drops the properties that a value of a slot lacks, and returns whether it lacks any. */
  private boolean weaken(Slot slot, Scalar value) {
    boolean lacks = dropUnless(value.isStable(), STABLE, slot);
    lacks |= dropUnless(value.poison().isZero(), DEFINED, slot);
    lacks |= dropUnless(value.provenance().equals(slot.in(entry).provenance()), SAME_BASE, slot);
    return lacks;
  }

  private boolean dropUnless(boolean holds, String property, Object of) {
    return !holds && dropped.add(new Property(property, of));
  }

  private Scalar variables(Slot slot) {
    Scalar first = slot.in(entry);
    boolean isStable = assumes(STABLE, slot);
    Term bits = context.symbols.variable(List.of(id, slot), first.bits().width());
    Term provenance =
        assumes(SAME_BASE, slot) && (isStable || first.provenance().isConstant())
            ? first.provenance()
            : context.symbols.variable(List.of(id, slot, "provenance"), Provenance.WIDTH);
    Term poison =
        assumes(DEFINED, slot)
            ? terms.bool(false)
            : context.symbols.variable(List.of(id, slot, "poison"), 1);
    return isStable
        ? new Scalar(bits, provenance, poison, Set.of())
        : Undefs.ofLeaves(bits, provenance, poison);
  }

  /**
   * States each slot by the first guess that holds on entry, and assumes the conditions that do.
   */
  private void define(Guesses guesses) {
    Joint first = entry.copy();
    for (Slot slot : changing) {
      for (Guesses.Guess guess : guesses.definitions(slot)) {
        Object key = List.of(slot, guess.key());
        Optional<Scalar> general =
            dropped.contains(key) ? Optional.empty() : guess.value().apply(state);
        if (general.isPresent()
            && !general.get().equals(slot.in(state))
            && restate(first, slot, guess, LocalSolver.Effort.NEAR)) {
          slot.set(state, general.get());
          definitions.put(slot, guess);
          break;
        }
      }
    }
    Set<Term> seen = new HashSet<>();
    for (Guesses.Guess guess : guesses.conditions()) {
      Optional<Term> general =
          guess.value().apply(state).map(it -> terms.or(it.poison(), it.bits()));
      if (!dropped.contains(guess.key())
          && general.filter(it -> !it.isConstant() && seen.add(it)).isPresent()) {
        if (holds(first, guess, LocalSolver.Effort.NEAR)) {
          context.facts.assume(state.path(), general.get());
          conditions.add(guess);
        } else {
          dropped.add(guess.key());
        }
      }
    }
  }

  /** Puts the value of a guess in a slot of an arrival, if that is proved to be safe. */
  private boolean restate(
      Joint arrival, Slot slot, Guesses.Guess guess, LocalSolver.Effort effort) {
    Scalar actual = slot.in(arrival);
    Optional<Scalar> stated =
        guess
            .value()
            .apply(arrival)
            .filter(
                value ->
                    slot.isSource()
                        ? context.refines(arrival.path(), actual, value, effort)
                        : context.refines(arrival.path(), value, actual, effort))
            .filter(
                value ->
                    slot.isSource()
                        || context.coverage.keepsBase(arrival.path(), value, actual, effort));
    stated.ifPresent(value -> slot.set(arrival, value));
    return stated.isPresent();
  }

  private boolean holds(Joint arrival, Guesses.Guess condition, LocalSolver.Effort effort) {
    return condition
        .value()
        .apply(arrival)
        .filter(
            it ->
                context.facts.entails(
                    arrival.path(), terms.not(it.poison()), it.bits(), it.undefs(), effort))
        .isPresent();
  }

  /** Takes an execution that comes back here, and weakens what its terms plainly contradict. */
  void revisit(Joint arrival, boolean spun) {
    mustEnd |= waits && spun;
    arrivals.add(arrival);
    boolean weakened =
        dropUnless(arrival.lifetimes().equals(entry.lifetimes()), UNCHANGED, "lifetimes");
    Set<Slot> mayChange = new HashSet<>(changing);
    for (Slot slot : Slot.allOf(entry)) {
      Scalar value = slot.in(arrival);
      weakened |=
          mayChange.contains(slot)
              ? weaken(slot, value)
              : dropUnless(value.equals(slot.in(entry)), UNCHANGED, slot);
    }
    context.hypotheses.weakenIf(weakened);
    memory.revisit(arrival);
  }

  /**
   * Drops the guesses that some arrival may break, and returns whether any of them stated a slot.
   */
  boolean dropBrokenGuesses() {
    for (Joint original : arrivals) {
      Joint arrival = original.copy();
      Map<Slot, Guesses.Guess> broken = new LinkedHashMap<>(definitions);
      broken
          .entrySet()
          .removeIf(
              definition -> restate(arrival, definition.getKey(), definition.getValue(), EFFORT));
      if (!broken.isEmpty()) {
        if (!broken.values().stream().allMatch(Guesses.Guess::isLikely)) {
          broken.values().removeIf(Guesses.Guess::isLikely);
        }
        broken.forEach((slot, guess) -> dropped.add(List.of(slot, guess.key())));
        context.hypotheses.weakenIf(true);
        return true;
      }
      for (Guesses.Guess condition : conditions) {
        if (!dropped.contains(condition.key()) && !holds(arrival, condition, EFFORT)) {
          dropped.add(condition.key());
          context.hypotheses.weakenIf(true);
        }
      }
    }
    return false;
  }

  /** Requires a ranking function, if the target lacks this loop and the source may spin in it. */
  void requireEnd() {
    context.require(
        () -> "a loop that the target lacks may never end",
        effort -> !mustEnd || measures.stream().anyMatch(this::falls));
  }

  private boolean falls(Guesses.Guess measure) {
    Optional<Scalar> before = measure.value().apply(state);
    for (Joint original : arrivals) {
      Joint arrival = original.copy();
      definitions.forEach(
          (slot, guess) -> slot.set(arrival, guess.value().apply(arrival).orElseThrow()));
      Optional<Scalar> after = measure.value().apply(arrival);
      if (before.isEmpty()
          || after.isEmpty()
          || !context.facts.entails(
              arrival.path(),
              terms.ult(after.get().bits(), before.get().bits()),
              Set.of(),
              EFFORT)) {
        return false;
      }
    }
    return true;
  }
}
