package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.encode.LaneEncoder;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes the candidate invariants of one head. Each is a function of the state, and need not be
 * true: {@link LoopHead} drops the false ones.
 */
final class Guesses {
  /** How many kinds of candidate are tried. Each plan has those of the plans before it. */
  enum Reach {
    /**
     * A register of the target is one of the source's, an extension of one, or what the source is
     * about to compute.
     */
    COPIES,
    /** Counters have bounds, and values are not poison. */
    BOUNDS,
    /** Induction variables keep in step. */
    AFFINE
  }

  /**
   * A value that is computed from a state, under a key that is the same in each round.
   *
   * @param isLikely whether another guess is sooner to blame, if both fail
   */
  record Guess(Object key, boolean isLikely, Function<Joint, Optional<Scalar>> value) {
    Guess(Object key, Function<Joint, Optional<Scalar>> value) {
      this(key, false, value);
    }
  }

  private static final int MOST_PEEKS = 40;

  private final Context context;
  private final Terms terms;
  private final Evaluator source;
  private final Evaluator target;
  private final Joint entry;
  private final List<Slot> slots;
  private final List<Slot> changing;
  private final Inductions inductions;
  private final Reach reach;

  Guesses(
      Context context,
      Evaluator source,
      Evaluator target,
      Joint entry,
      List<Slot> changing,
      Inductions inductions,
      Reach reach) {
    this.context = context;
    this.terms = context.terms;
    this.source = source;
    this.target = target;
    this.entry = entry;
    this.slots = Slot.allOf(entry);
    this.changing = changing;
    this.inductions = inductions;
    this.reach = Collections.max(List.of(reach, needed()));
  }

  /** Returns the least that can explain the target's induction variables. */
  private Reach needed() {
    Reach needed =
        inductions.factor() > 1 ? Reach.AFFINE : usesBounds() ? Reach.BOUNDS : Reach.COPIES;
    for (Slot slot : inductions.slots().stream().filter(each -> !each.isSource()).toList()) {
      if (changing.stream()
          .anyMatch(
              other ->
                  other.isSource()
                      && other.isNamesakeOf(slot)
                      && other.type().equals(slot.type()))) {
        continue;
      }
      List<Slot> alike =
          inductions.slots().stream()
              .filter(
                  other ->
                      other.isSource()
                          && mayKeepUp(inductions.stride(slot), inductions.stride(other)))
              .toList();
      Reach own =
          alike.stream().anyMatch(other -> other.type().equals(slot.type()))
              ? Reach.COPIES
              : alike.isEmpty() ? Reach.AFFINE : Reach.BOUNDS;
      needed = Collections.max(List.of(needed, own));
    }
    return needed;
  }

  /**
   * Returns whether the target's loop tests for equality where the source's tests an order, or has
   * a sum that gains a flag.
   */
  private boolean usesBounds() {
    Scope before = source.side().scope();
    List<Instruction> ours = source.side().loopAround(entry.source().label());
    List<Instruction> theirs = target.side().loopAround(entry.target().label());
    return (tests(theirs, true) > tests(ours, true) && tests(theirs, false) < tests(ours, false))
        || theirs.stream()
            .filter(each -> each.opcode() == Opcode.ADD && !Names.isNumber(each.name()))
            .anyMatch(
                each ->
                    before
                        .definition(each.name())
                        .filter(old -> !old.flags().containsAll(each.flags()))
                        .isPresent());
  }

  private static long tests(List<Instruction> loop, boolean forEquality) {
    return loop.stream()
        .filter(each -> each.opcode() == Opcode.ICMP)
        .filter(
            each -> Set.of(Comparison.EQ, Comparison.NE).contains(each.comparison()) == forEquality)
        .count();
  }

  /** Returns whether the guesses go beyond what the terms show by themselves. */
  boolean needFacts() {
    return reach != Reach.COPIES;
  }

  /** Returns the slot in whose terms the induction variables are stated, which needs no guess. */
  Optional<Slot> leader() {
    return inductions.leader().filter(unused -> reach == Reach.AFFINE);
  }

  /** Returns what a slot may always equal, the likeliest first. */
  List<Guess> definitions(Slot slot) {
    List<Guess> guesses = new ArrayList<>();
    if (leader().equals(Optional.of(slot))) {
      // A counter of the target may still be what the source keeps in memory.
      peeks(slot, each -> !slot.isSource() && each.opcode() == Opcode.LOAD, guesses);
      return guesses;
    }
    if (slot.isSource()) {
      source
          .side()
          .scope()
          .definition(slot.register().name())
          .filter(definition -> definition.opcode() != Opcode.LOAD || reach != Reach.COPIES)
          .ifPresent(definition -> guesses.add(peeked(definition, slot.lane())));
      if (reach != Reach.COPIES
          && slots.stream().noneMatch(other -> !other.isSource() && other.isNamesakeOf(slot))) {
        copies(
            slot,
            changing.stream()
                .filter(
                    other ->
                        other.isSource()
                            && mayBeMerged(slot, other)
                            && !hasLeftTarget(other, slot)),
            guesses);
      }
      affine(slot, guesses);
      reductions(slot, guesses);
      return guesses;
    }
    if (Type.isVector(slot.register().type())
        && !inductions.slots().contains(slot)
        && inductions.factor() > 1
        && !slot.in(entry).poison().isOnes()
        && slot.lane() + 1 < Type.laneTypes(slot.register().type()).size()) {
      return guesses; // Only the last lane of a recurrence is a value of the source.
    }
    copies(slot, slots.stream().filter(Slot::isSource), guesses);
    peeks(slot, each -> each.opcode() == Opcode.LOAD, guesses);
    affine(slot, guesses);
    peeks(slot, each -> each.opcode().isPure(), guesses);

    return guesses;
  }

  /** Each wrong guess costs a round, and any value passes for the undef that a slot starts with. */
  private boolean mayBeMerged(Slot slot, Slot other) {
    return !other.equals(slot)
        && inductions.slots().contains(slot) == inductions.slots().contains(other)
        && (slot.in(entry).isStable() || slot.in(entry).equals(other.in(entry)));
  }

  /** Of two slots that the target has merged, the later is stated by the earlier. */
  private boolean hasLeftTarget(Slot other, Slot slot) {
    return slots.stream().noneMatch(kept -> !kept.isSource() && kept.isNamesakeOf(other))
        && changing.indexOf(other) > changing.indexOf(slot);
  }

  /**
   * Returns a slot's place among those of its side that have only a number, or a place far from all
   * of those. A pass renumbers such values, but seldom reorders them.
   */
  private int ordinal(Slot slot) {
    List<Slot> unnamed =
        changing.stream()
            .filter(
                each ->
                    each.isSource() == slot.isSource() && Names.isNumber(each.register().name()))
            .toList();
    return unnamed.contains(slot) ? unnamed.indexOf(slot) : 2 * changing.size();
  }

  private void copies(Slot slot, Stream<Slot> others, List<Guess> guesses) {
    List<Slot> ranked =
        others
            .sorted(
                Comparator.<Slot, Boolean>comparing(other -> !changing.contains(other))
                    .thenComparing(
                        other ->
                            inductions.slots().contains(other) != inductions.slots().contains(slot))
                    .thenComparing(other -> -slot.likeness(other))
                    .thenComparing(other -> !other.in(entry).equals(slot.in(entry)))
                    .thenComparing(other -> Math.abs(ordinal(other) - ordinal(slot)))
                    .thenComparing(other -> other.lane() != slot.lane()))
            .filter(other -> changing.contains(other) || other.isNamesakeOf(slot))
            .toList();
    List<Guess> casts = new ArrayList<>();
    for (Slot other : ranked) {
      if (inductions.slots().containsAll(List.of(slot, other))
          && !mayKeepUp(inductions.stride(slot), inductions.stride(other))) {
        continue;
      }
      if (other.type().equals(slot.type())) {
        guesses.add(
            new Guess(other, slot.isNamesakeOf(other), state -> Optional.of(other.in(state))));
      } else if (other.type() instanceof Type.Int from
          && slot.type() instanceof Type.Int to
          && (inductions.slots().contains(other) == inductions.slots().contains(slot)
              || slot.isNamesakeOf(other))) {
        casts.add(
            new Guess(
                List.of("sext", other),
                state ->
                    Optional.of(other.in(state))
                        .map(it -> it.withBits(terms.sext(it.bits(), to.width())))));
        if (from.width() < to.width()) {
          casts.add(
              new Guess(
                  List.of("zext", other),
                  state ->
                      Optional.of(other.in(state))
                          .map(it -> it.withBits(terms.zext(it.bits(), to.width())))));
        }
      }
    }
    guesses.addAll(casts);
    for (Slot other : ranked) {
      if (!slot.isSource()
          && inductions.slots().containsAll(List.of(slot, other))
          && other.type() instanceof Type.Int from
          && slot.type() instanceof Type.Int to
          && from.width() < to.width()
          && mayKeepUp(inductions.stride(slot), inductions.stride(other))) {
        UnaryOperator<Term> wide = bits -> terms.sext(bits, to.width());
        Term offset = terms.sub(slot.in(entry).bits(), wide.apply(other.in(entry).bits()));
        guesses.add(
            new Guess(
                List.of("shifted", other),
                state ->
                    Optional.of(other.in(state))
                        .map(it -> it.withBits(terms.add(wide.apply(it.bits()), offset)))));
      }
    }
  }

  /**
   * A vectorised or interleaved loop spreads a sum, or the like, over several lanes or registers.
   */
  private void reductions(Slot slot, List<Guess> guesses) {
    List<Slot> parts =
        changing.stream()
            .filter(
                other ->
                    !other.isSource()
                        && other.type().equals(slot.type())
                        && !inductions.slots().contains(other))
            .toList();
    if (inductions.factor() == 1
        || inductions.slots().contains(slot)
        || !(slot.type() instanceof Type.Int)
        || parts.size() < 2) {
      return;
    }
    Set<List<Slot>> groups = new LinkedHashSet<>(List.of(parts));
    groups.addAll(
        parts.stream()
            .collect(Collectors.groupingBy(Slot::register, LinkedHashMap::new, Collectors.toList()))
            .values());
    for (Opcode opcode : reducers(slot)) {
      for (List<Slot> group : groups) {
        guesses.add(
            new Guess(
                List.of(opcode, group),
                true,
                state -> {
                  List<Scalar> lanes =
                      context.undefs.apart(group.stream().map(part -> part.in(state)).toList());
                  Term bits =
                      lanes.stream()
                          .map(Scalar::bits)
                          .reduce((a, b) -> new LaneEncoder(terms).bits(opcode, a, b))
                          .orElseThrow();
                  return Optional.of(
                      new Scalar(
                          bits,
                          Provenance.none(terms),
                          terms.any(lanes.stream().map(Scalar::poison).toList()),
                          Scalar.undefsOf(lanes)));
                }));
      }
    }
  }

  /** Returns the operations by which the target may reduce values of a slot's type. */
  private Set<Opcode> reducers(Slot slot) {
    Set<Opcode> opcodes = new LinkedHashSet<>();
    for (Instruction each : target.side().function().instructions()) {
      if (each.opcode().shape() == Shape.REDUCE && each.type().equals(slot.type())) {
        opcodes.add(each.opcode().underlying());
      }
    }
    return opcodes.isEmpty() ? Set.of(Opcode.ADD) : opcodes;
  }

  private boolean mayKeepUp(Term a, Term b) {
    int width = Math.min(a.width(), b.width());
    return !terms.eq(terms.zext(a, width), terms.zext(b, width)).isZero();
  }

  private void peeks(Slot slot, Predicate<Instruction> which, List<Guess> guesses) {
    source.side().loopAround(entry.source().label()).stream()
        .filter(each -> each.type().equals(slot.register().type()) && which.test(each))
        .limit(MOST_PEEKS)
        .forEach(each -> guesses.add(peeked(each, slot.lane())));
  }

  private Guess peeked(Instruction instruction, int lane) {
    return new Guess(
        List.of("peek", instruction.name()),
        state ->
            new Peek(context, source, state).resultOf(instruction).map(lanes -> lanes.get(lane)));
  }

  /** The slot has gone as many steps from its start as the leader has. */
  private void affine(Slot slot, List<Guess> guesses) {
    Slot leader = leader().orElse(null);
    Term ratio =
        leader == null || !inductions.slots().contains(slot)
            ? null
            : inductions.ratio(slot, leader).orElse(null);
    if (leader == null || ratio == null) {
      return;
    }
    int width = ratio.width();
    List<UnaryOperator<Term>> extensions =
        List.of(term -> terms.zext(term, width), term -> terms.sext(term, width));
    for (UnaryOperator<Term> fit :
        extensions.subList(0, leader.in(entry).bits().width() < width ? 2 : 1)) {
      guesses.add(
          new Guess(
              List.of("affine", extensions.indexOf(fit)),
              state -> {
                Term gone =
                    terms.sub(
                        fit.apply(leader.in(state).bits()), fit.apply(leader.in(entry).bits()));
                return Optional.of(slot.in(state))
                    .filter(own -> own.isStable() && leader.in(state).isStable())
                    .map(
                        own ->
                            own.withBits(terms.add(slot.in(entry).bits(), terms.mul(gone, ratio))));
              }));
    }
  }

  /** Returns conditions that may always hold, or be poison. */
  List<Guess> conditions() {
    return needFacts()
        ? new ConditionGuesses(context, source, target, entry, changing, inductions).all()
        : List.of();
  }

  /** Returns unsigned numbers that may fall in each iteration. */
  List<Guess> measures() {
    return new RankingGuesses(context, source, entry, changing, inductions).all();
  }
}
