package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.claim.refinement.simulation.Guesses.Guess;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.encode.LaneEncoder;
import dev.soundcheck.verify.internal.encode.memory.Distance;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Makes the candidate invariants of one head that are conditions, such as bounds on counters. */
final class ConditionGuesses {
  private final Terms terms;
  private final Context context;
  private final Evaluator source;
  private final Evaluator target;
  private final Joint entry;
  private final List<Slot> changing;
  private final Inductions inductions;

  ConditionGuesses(
      Context context,
      Evaluator source,
      Evaluator target,
      Joint entry,
      List<Slot> changing,
      Inductions inductions) {
    this.terms = context.terms;
    this.context = context;
    this.source = source;
    this.target = target;
    this.entry = entry;
    this.changing = changing;
    this.inductions = inductions;
  }

  /** Returns conditions that may always hold, or be poison. */
  List<Guess> all() {
    List<Guess> guesses = new ArrayList<>();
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
