package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Interval;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Reads;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads slots. Each undef lane read on the way gets a variable of its own, and the choices are
 * listed in the order in which the interpreter makes them.
 */
final class UndefExpander {
  private static final int MOST_LANES_READ = 30_000;
  private static final int DEEPEST = 300;

  private final Terms terms;
  private final boolean bigEndian;
  private final FunctionSummary behaviour;
  private final IdentityHashMap<SymbolicValue, ValueTerms> shared = new IdentityHashMap<>();
  private boolean sharing;
  private int lanesRead;
  private int depth;

  /** What one reading is for. A base reading takes each origin's base, and so has no variables. */
  private record Request(Choice.Site site, boolean base, Consumer<Term> undefined) {}

  UndefExpander(Terms terms, boolean bigEndian, FunctionSummary behaviour) {
    this.terms = terms;
    this.bigEndian = bigEndian;
    this.behaviour = behaviour;
  }

  void shareChoices() {
    sharing = true;
  }

  /**
   * Returns one of the values that {@code slot} may show.
   *
   * <p>A division met on the way reports nothing. Had it been undefined for some choice, it was so
   * already where it was executed.
   */
  ValueTerms read(SymbolicValue slot, Term guard, Choice.Site site) {
    return start(slot, guard, new Request(site, false, condition -> {}));
  }

  /** Reads a division where it is executed, and tells {@code undefined} when it is undefined. */
  ValueTerms execute(SymbolicValue.Deferred slot, Term guard, Consumer<Term> undefined) {
    return start(
        slot, guard, new Request(new Choice.Site(Choice.Purpose.CHECK, 0, 0), false, undefined));
  }

  /**
   * Reads a slot that must be neither poison nor undef, and tells {@code undefined} when it is.
   *
   * <p>The base reading is one of the slot's values, so the slot is undef exactly if some reading
   * differs from that one. If none does, the base reading is the value, and it has no choices.
   */
  ValueTerms readDefined(SymbolicValue slot, Term guard, Consumer<Term> undefined) {
    ValueTerms value =
        start(
            slot,
            guard,
            new Request(new Choice.Site(Choice.Purpose.CHECK, 0, 0), true, condition -> {}));
    undefined.accept(value.hasPoison(terms));
    if (!(slot instanceof ValueTerms)) {
      ValueTerms again = read(slot, guard, new Choice.Site(Choice.Purpose.CHECK, 0, 1));
      value.lanesNotRefinedBy(terms, again).forEach(undefined);
    }
    return value;
  }

  ValueTerms freeze(SymbolicValue slot, Term guard) {
    Choice.Site site = new Choice.Site(Choice.Purpose.FREEZE, 0, 0);
    List<LaneTerms> lanes = new ArrayList<>();
    ValueTerms value = read(slot, guard, site);
    for (LaneTerms lane : value.lanes()) {
      Term bits = lane.bits();
      if (!lane.poison().isZero()) {
        Term variable = terms.variable("frozen", bits.width());
        Choice.Context context = new Choice.Context(null);
        context.complete(ValueTerms.of(bits, lane.poison()));
        behaviour.chose(
            new Choice(variable, true, terms.and(guard, lane.poison()), null, site, context));
        bits = terms.ite(lane.poison(), variable, bits);
      }
      lanes.add(new LaneTerms(bits, terms.bool(false)));
    }
    return new ValueTerms(value.type(), lanes);
  }

  /** Returns the slot, bitcast to {@code type} and made poison outside the attributes' ranges. */
  SymbolicValue convert(SymbolicValue slot, Type type, List<ValueAttributes> attributes) {
    return slot instanceof ValueTerms value
        ? limit(value, type, attributes)
        : new SymbolicValue.Limited(slot, type, attributes);
  }

  private ValueTerms start(SymbolicValue slot, Term guard, Request request) {
    if (slot instanceof ValueTerms value) {
      return value;
    }
    if (!shared.isEmpty()) {
      shared.clear();
    }
    return expand(slot, Reads.ALL, guard, request, null);
  }

  private ValueTerms expand(
      SymbolicValue slot,
      BigInteger lanes,
      Term guard,
      Request request,
      Choice.@Nullable Context outer) {
    ValueTerms value = slot instanceof ValueTerms held ? held : shared.get(slot);
    if (value != null) {
      return value;
    }
    BigInteger wanted = sharing ? Reads.ALL : lanes;
    if (++depth > DEEPEST || lanesRead > MOST_LANES_READ) {
      throw new TooLarge();
    }
    Choice.Context context = new Choice.Context(outer);
    if (slot instanceof SymbolicValue.Open open) {
      value = choose(open, wanted, guard, request, context);
    } else if (slot instanceof SymbolicValue.Limited limited) {
      value =
          limit(
              expand(limited.value(), Reads.ALL, guard, request, context),
              limited.type(),
              limited.attributes());
    } else if (slot instanceof SymbolicValue.Merged merged) {
      Term condition = merged.condition();
      // A shared choice may serve both arms, so neither narrows its guard.
      Term taken = sharing ? guard : terms.and(guard, condition);
      Term passed = sharing ? guard : terms.and(guard, terms.not(condition));
      ValueTerms then = expand(merged.then(), wanted, taken, request, context);
      ValueTerms otherwise = expand(merged.otherwise(), wanted, passed, request, context);
      value = then.orElse(terms, condition, otherwise);
    } else {
      SymbolicValue.Deferred deferred = (SymbolicValue.Deferred) slot;
      Instruction instruction = deferred.instruction();
      List<ValueTerms> operands = new ArrayList<>();
      boolean open = false;
      for (Reads.Read read : Reads.of(instruction, wanted)) {
        SymbolicValue operand = deferred.operands().get(read.operand());
        open |= !(operand instanceof ValueTerms);
        operands.add(
            read.lanes().signum() == 0
                ? ValueTerms.of(terms, Constant.poison(instruction.operand(read.operand()).type()))
                : expand(operand, read.lanes(), guard, request, context));
      }
      Consumer<Term> undefined = outer == null ? request.undefined() : condition -> {};
      value = new OperationEncoder(terms, instruction, operands, undefined).result(bigEndian);
      value = limit(value, value.type(), instruction.resultAttributes());
      lanesRead += open ? 1 + value.lanes().size() / 8 : 0;
    }
    depth--;
    context.complete(value);
    if (sharing) {
      shared.put(slot, value);
    }
    return value;
  }

  private ValueTerms choose(
      SymbolicValue.Open open,
      BigInteger wanted,
      Term guard,
      Request request,
      Choice.Context context) {
    List<LaneTerms> lanes = new ArrayList<>(open.base().lanes());
    for (int i = 0; i < lanes.size(); i++) {
      UndefSource origin = open.origins().get(i);
      if (origin == null || !wanted.testBit(i)) {
        continue;
      }
      LaneTerms base = origin.base();
      Term variable =
          request.base()
              ? base.bits()
              : terms.variable(base.bits().name() + "'", base.bits().width());
      Term asked = terms.and(guard, terms.and(origin.isUndef(), terms.not(base.poison())));
      behaviour.chose(
          new Choice(variable, !request.base(), asked, origin, request.site(), context));
      // A choice outside a closed set stands for the base, which is in it.
      Term allowed = terms.bool(origin.members().isEmpty());
      for (Term member : origin.members()) {
        allowed = terms.or(allowed, terms.eq(variable, member));
      }
      lanes.set(
          i,
          new LaneTerms(
              terms.ite(terms.and(origin.isUndef(), allowed), variable, base.bits()),
              base.poison()));
      lanesRead++;
    }
    return new ValueTerms(open.base().type(), lanes);
  }

  private ValueTerms limit(ValueTerms value, Type type, List<ValueAttributes> attributes) {
    List<LaneTerms> lanes =
        new ArrayList<>(
            value.type().equals(type)
                ? value.lanes()
                : OperationEncoder.bitcast(terms, value, type, bigEndian));
    for (ValueAttributes limits : attributes) {
      if (!limits.ranges().isEmpty()) {
        lanes.replaceAll(
            lane ->
                new LaneTerms(
                    lane.bits(), terms.or(lane.poison(), outside(lane.bits(), limits.ranges()))));
      }
    }
    return new ValueTerms(type, lanes);
  }

  private Term outside(Term bits, List<Interval> ranges) {
    Term inside = terms.bool(false);
    for (Interval range : ranges) {
      Term offset = terms.sub(bits, terms.constant(bits.width(), range.lower()));
      inside =
          terms.or(
              inside,
              terms.ult(
                  offset, terms.constant(bits.width(), range.upper().subtract(range.lower()))));
    }
    return terms.not(inside);
  }
}
