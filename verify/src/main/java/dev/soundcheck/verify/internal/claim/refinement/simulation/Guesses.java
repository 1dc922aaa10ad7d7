package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.encode.LaneEncoder;
import dev.soundcheck.verify.internal.encode.memory.Distance;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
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
    Reach needed = inductions.factor() > 1 ? Reach.AFFINE : Reach.COPIES;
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
                        other.isSource() && !other.equals(slot) && !hasLeftTarget(other, slot)),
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

  /** Of two slots that the target has merged, the later is stated by the earlier. */
  private boolean hasLeftTarget(Slot other, Slot slot) {
    return slots.stream().noneMatch(kept -> !kept.isSource() && kept.isNamesakeOf(other))
        && changing.indexOf(other) > changing.indexOf(slot);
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
    List<Guess> guesses = new ArrayList<>();
    if (reach == Reach.COPIES) {
      return guesses;
    }
    for (Slot slot : changing) {
      guesses.add(
          new Guess(
              List.of("defined", slot),
              state ->
                  Optional.of(slot.in(state))
                      .map(
                          it ->
                              condition(terms.not(it.poison()), terms.bool(false), it.undefs()))));
      if (!slot.isSource()) {
        guesses.add(new Guess(List.of("as defined", slot), state -> noMorePoison(slot, state)));
      }
    }
    changing.stream()
        .filter(
            slot -> slot.isSource() && slot.type() instanceof Type.Int number && number.width() > 1)
        .forEach(
            slot ->
                guesses.add(
                    new Guess(
                        List.of(slot, "not negative"),
                        state ->
                            Optional.of(slot.in(state))
                                .map(
                                    it ->
                                        condition(
                                            terms.not(terms.isNegative(it.bits())),
                                            it.poison(),
                                            it.undefs())))));
    firstIterations(guesses);
    inductions.slots().stream()
        .filter(
            slot -> inductions.constantStep(slot) != 0 && !Type.isVector(slot.register().type()))
        .forEach(slot -> progress(slot, guesses));
    for (Evaluator side : List.of(source, target)) {
      Cursor cursor = entry.cursor(side.side().isSource());
      for (Instruction test : side.side().loopAround(cursor.label())) {
        if (test.opcode() == Opcode.ICMP && Scope.isNumber(test.operand(0).type())) {
          exitTest(side, test, guesses);
        } else if (test.opcode() == Opcode.BR
            && !test.operands().isEmpty()
            && side.side().isSource()) {
          for (boolean value : List.of(true, false)) {
            guesses.add(
                new Guess(
                    List.of(test.operand(0), value),
                    state ->
                        new Peek(context, side, state)
                            .valueOf(test.operand(0))
                            .map(lanes -> lanes.get(0))
                            .map(it -> it.withBits(terms.eq(it.bits(), terms.bool(value))))));
          }
        }
      }
    }
    return guesses;
  }

  /**
   * A loop that branches on an invariant condition may have no second iteration for one of its
   * values.
   */
  private void firstIterations(List<Guess> guesses) {
    Scope scope = source.side().scope();
    for (Instruction branch : source.side().loopAround(entry.source().label())) {
      if (branch.opcode() == Opcode.BR
          && !branch.operands().isEmpty()
          && branch.operand(0) instanceof Register flag
          && scope.isSetBefore(flag.name(), entry.source().label())
          && changing.stream().noneMatch(slot -> slot.register().equals(flag))) {
        Scalar value =
            new Peek(context, source, entry)
                .valueOf(flag)
                .map(lanes -> lanes.get(0))
                .orElse(context.stable(terms.bool(true), terms.bool(false)));
        for (Slot slot : inductions.slots().stream().filter(Slot::isSource).toList()) {
          for (Term excuse : List.of(value.bits(), terms.not(value.bits()))) {
            guesses.add(
                new Guess(
                    List.of(slot, flag, excuse.equals(value.bits())),
                    state ->
                        Optional.of(
                            condition(
                                terms.eq(slot.in(state).bits(), slot.in(entry).bits()),
                                excuse,
                                value.undefs()))));
          }
        }
      }
    }
  }

  private Optional<Scalar> noMorePoison(Slot slot, Joint state) {
    List<Scalar> ours =
        changing.stream()
            .filter(Slot::isSource)
            .map(other -> other.in(state))
            .filter(Scalar::isStable)
            .toList();
    return Optional.of(slot.in(state))
        .map(
            it ->
                condition(
                    terms.not(it.poison()),
                    terms.any(ours.stream().map(Scalar::poison).toList()),
                    it.undefs()));
  }

  /** A counter moves away from its start, and keeps the low bits that its stride does not touch. */
  private void progress(Slot slot, List<Guess> guesses) {
    boolean rises = inductions.constantStep(slot) > 0;
    Scalar start = slot.in(entry);

    for (Comparison order :
        List.of(rises ? Comparison.SGE : Comparison.SLE, rises ? Comparison.UGE : Comparison.ULE)) {
      guesses.add(
          new Guess(
              List.of(slot, order), state -> Optional.of(compare(order, slot.in(state), start))));
    }

    BigInteger stride = Bits.signed(inductions.stride(slot).value(), start.bits().width()).abs();
    if (stride.compareTo(BigInteger.ONE) > 0 && stride.bitLength() <= 8) {
      guesses.add(
          new Guess(
              List.of(slot, "remainder"),
              state -> {
                Scalar now = slot.in(state);
                Term gone =
                    rises
                        ? terms.sub(now.bits(), start.bits())
                        : terms.sub(start.bits(), now.bits());
                Term remainder = terms.binary(Op.UREM, gone, terms.constant(gone.width(), stride));
                return Optional.of(
                    condition(terms.is(remainder, 0), terms.bool(false), now.undefs()));
              }));
    }
  }

  /** What a comparison says of a counter, now or in the iteration before, bounds that counter. */
  private void exitTest(Evaluator side, Instruction test, List<Guess> guesses) {
    Function<Joint, Optional<List<Scalar>>> operands =
        state -> {
          Peek peek = new Peek(context, side, state);
          return peek.valueOf(test.operand(0))
              .flatMap(a -> peek.valueOf(test.operand(1)).map(b -> List.of(a.get(0), b.get(0))));
        };
    Optional<List<Scalar>> now = operands.apply(entry);
    Optional<List<Scalar>> before = operands.apply(stepBack(entry));
    if (now.isEmpty() || before.isEmpty() || now.equals(before)) {
      return;
    }
    int moving = now.get().get(0).equals(before.get().get(0)) ? 1 : 0;
    Term gain =
        Distance.between(terms, before.get().get(moving).bits(), now.get().get(moving).bits())
            .term(terms);
    Term excuse = side.side().isSource() ? terms.bool(false) : boundsArePoison();
    boolean falls = terms.isNegative(gain).isOnes();
    List<Comparison> orders =
        falls
            ? List.of(Comparison.SGT, Comparison.UGT, Comparison.SGE, Comparison.UGE)
            : List.of(Comparison.SLT, Comparison.ULT, Comparison.SLE, Comparison.ULE);
    for (boolean isBefore : List.of(true, false)) {
      for (Comparison order : orders) {
        guesses.add(
            new Guess(
                List.of(side.side().isSource(), test.name(), isBefore, order),
                state ->
                    operands
                        .apply(isBefore ? stepBack(state) : state)
                        .map(
                            both ->
                                compare(order, both.get(moving), both.get(1 - moving))
                                    .poisonIf(terms, excuse))));
      }
    }
  }

  /**
   * The target may freeze a bound, of which the source makes poison undefined only within the first
   * iteration.
   */
  private Term boundsArePoison() {
    Set<Register> moving =
        changing.stream().filter(Slot::isSource).map(Slot::register).collect(Collectors.toSet());
    return terms.any(
        source.side().loopAround(entry.source().label()).stream()
            .filter(each -> each.opcode() == Opcode.ICMP)
            .flatMap(each -> each.operands().stream())
            .filter(
                bound ->
                    bound instanceof Register register
                        && !moving.contains(register)
                        && source
                            .side()
                            .scope()
                            .isSetBefore(register.name(), entry.source().label()))
            .flatMap(bound -> new Peek(context, source, entry).valueOf(bound).stream())
            .filter(lanes -> lanes.get(0).isStable())
            .map(lanes -> lanes.get(0).poison())
            .toList());
  }

  /**
   * Returns a state in which each counter with a constant step is as it was one iteration earlier.
   */
  private Joint stepBack(Joint state) {
    Joint earlier = state.copy();
    for (Slot slot : inductions.slots()) {
      Scalar now = slot.in(state);
      slot.set(
          earlier,
          now.withBits(
              terms.sub(
                  now.bits(), terms.constant(now.bits().width(), inductions.constantStep(slot)))));
    }
    return earlier;
  }

  /**
   * Returns unsigned numbers that may fall in each iteration: counters, and their distances to
   * bounds.
   */
  List<Guess> measures() {
    List<Guess> guesses = new ArrayList<>();
    for (Slot slot :
        changing.stream().filter(each -> each.isSource() && Scope.isNumber(each.type())).toList()) {
      int width = context.widthOf(slot.type());
      Term sign = terms.constant(width, Bits.signBit(width));
      List<UnaryOperator<Term>> forms =
          List.of(
              terms::not,
              bits -> terms.not(terms.xor(bits, sign)),
              bits -> bits,
              bits -> terms.xor(bits, sign));
      for (Instruction test : source.side().loopAround(entry.source().label())) {
        for (Operand bound :
            test.opcode() == Opcode.ICMP && test.operand(0).type().equals(slot.type())
                ? test.operands()
                : List.<Operand>of()) {
          boolean isInvariant =
              !(bound instanceof Register register)
                  || changing.stream().noneMatch(each -> each.register().equals(register));
          Optional<Scalar> limit =
              new Peek(context, source, entry).valueOf(bound).map(lanes -> lanes.get(0));
          for (int offset = -1; offset <= 0 && isInvariant && limit.isPresent(); offset++) {
            Term extra = terms.constant(width, offset);
            boolean rises = inductions.constantStep(slot) >= 0;
            guesses.add(
                measure(
                    List.of(slot, bound, offset),
                    slot,
                    bits ->
                        terms.add(
                            extra,
                            rises
                                ? terms.sub(limit.get().bits(), bits)
                                : terms.sub(bits, limit.get().bits()))));
          }
        }
      }
      forms.forEach(form -> guesses.add(measure(List.of(slot, forms.indexOf(form)), slot, form)));
    }
    return guesses;
  }

  private Guess measure(Object key, Slot slot, UnaryOperator<Term> form) {
    return new Guess(
        List.of("measure", key),
        state ->
            Optional.of(slot.in(state))
                .filter(Scalar::isStable)
                .map(it -> it.withBits(form.apply(it.bits()))));
  }

  private Scalar compare(Comparison order, Scalar a, Scalar b) {
    List<Scalar> read = context.undefs.apart(List.of(a, b));
    return condition(
        new LaneEncoder(terms).compare(order, read.get(0).bits(), read.get(1).bits()).bits(),
        terms.or(read.get(0).poison(), read.get(1).poison()),
        Scalar.undefsOf(read));
  }

  private Scalar condition(Term holds, Term excuse, Set<Term> undefs) {
    return new Scalar(holds, Provenance.none(terms), excuse, undefs);
  }
}
