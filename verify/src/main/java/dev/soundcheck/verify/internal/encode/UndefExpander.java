package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Interval;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.Reads;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Expands a {@link SymbolicValue} at a use. Each undef lane on the way gets a variable of its own,
 * and the choices are listed in the order in which the interpreter makes them.
 */
final class UndefExpander {
  private static final int MOST_LANES_READ = 30_000;
  private static final int DEEPEST = 300;

  private final Terms terms;
  private final IrFunction function;
  private final FunctionSummary summary;
  private final IdentityHashMap<SymbolicValue, ValueTerms> shared = new IdentityHashMap<>();
  private final Supplier<PointerEncoder> pointers;
  private boolean sharing;
  private int lanesRead;
  private int depth;

  /**
   * What one expansion is for. A base expansion takes each undef lane's base value, and so makes no
   * variables.
   */
  private record Request(
      Choice.Site site, boolean base, Consumer<Term> undefined, Consumer<Choice> chose) {}

  UndefExpander(
      Terms terms,
      IrFunction function,
      FunctionSummary summary,
      Supplier<PointerEncoder> pointers) {
    this.pointers = pointers;
    this.terms = terms;
    this.function = function;
    this.summary = summary;
  }

  void shareChoices() {
    sharing = true;
  }

  /**
   * Returns one of the values that a use may see.
   *
   * <p>A division on the way reports no undefined behaviour. If some choice made it undefined, that
   * was reported where the division was executed.
   */
  ValueTerms read(SymbolicValue symbolic, Term guard, Choice.Site site) {
    return start(symbolic, guard, new Request(site, false, condition -> {}, summary::chose));
  }

  /** Returns one of the values that a use may see, where the interpreter makes no use. */
  ValueTerms peek(SymbolicValue symbolic) {
    return start(
        symbolic,
        terms.bool(true),
        new Request(
            new Choice.Site(Choice.Purpose.CHECK, 0, 0), false, condition -> {}, choice -> {}));
  }

  /** Reads a division where it is executed, and tells {@code undefined} when it is undefined. */
  ValueTerms execute(SymbolicValue.Deferred symbolic, Term guard, Consumer<Term> undefined) {
    return start(
        symbolic,
        guard,
        new Request(new Choice.Site(Choice.Purpose.CHECK, 0, 0), false, undefined, summary::chose));
  }

  /**
   * Uses a value that must be neither poison nor undef, and tells {@code undefined} when it is
   * either.
   *
   * <p>The base is one of the values that a use may see, so the value is undef exactly if some use
   * differs from the base. If no use does, the base is the value, and it has no choices.
   */
  ValueTerms readDefined(SymbolicValue symbolic, Term guard, Consumer<Term> undefined) {
    ValueTerms value =
        start(
            symbolic,
            guard,
            new Request(
                new Choice.Site(Choice.Purpose.CHECK, 0, 0),
                true,
                condition -> {},
                summary::chose));
    undefined.accept(value.hasPoison(terms));
    if (!(symbolic instanceof ValueTerms)) {
      ValueTerms again = read(symbolic, guard, new Choice.Site(Choice.Purpose.CHECK, 0, 1));
      value.lanesNotRefinedBy(terms, again).forEach(undefined);
    }
    return value;
  }

  /**
   * Returns an instruction's result, to be computed at each use. If its operands may depend on
   * undef, the floating-point choices that hold where they do not are made now, on the base values.
   */
  SymbolicValue.Deferred defer(Instruction instruction, List<SymbolicValue> operands, Term guard) {
    SymbolicValue.Deferred plain = new SymbolicValue.Deferred(instruction, operands, List.of());
    if (plain.isStable() || !Floats.isNondeterministic(instruction)) {
      return plain;
    }
    List<SymbolicValue.Part> parts = new ArrayList<>();
    for (BigInteger lanes : Reads.parts(instruction)) {
      List<Term> undefReads = new ArrayList<>();
      Request trial =
          new Request(
              new Choice.Site(Choice.Purpose.CHECK, 0, 0),
              true,
              condition -> {},
              choice -> undefReads.add(choice.guard()));
      shared.clear();
      List<ValueTerms> values =
          operands(plain, lanes, terms.bool(true), trial, new Choice.Context(null));
      // Sharing may leave behaviours out, and so need not choose anew.
      Term readsUndef = sharing ? terms.bool(false) : terms.any(undefReads);
      Term once = terms.and(guard, terms.not(readsUndef));
      List<Term> chosen = new ArrayList<>();
      FloatLaneEncoder.Chooser recording =
          (width, choice) -> {
            chosen.add(chooseOnce(width, choice, once));
            return chosen.get(chosen.size() - 1);
          };
      apply(instruction, values, lanes, condition -> {}, part -> recording);
      parts.add(new SymbolicValue.Part(readsUndef, chosen));
    }
    return new SymbolicValue.Deferred(instruction, operands, parts);
  }

  ValueTerms freeze(SymbolicValue symbolic, Term guard) {
    Choice.Site site = new Choice.Site(Choice.Purpose.FREEZE, 0, 0);
    List<LaneTerms> lanes = new ArrayList<>();
    ValueTerms value = read(symbolic, guard, site);
    for (LaneTerms lane : value.lanes()) {
      Term bits = lane.bits();
      if (!lane.poison().isZero()) {
        Term variable = variable("frozen", value.type(), lanes.size());
        Choice.Context context = new Choice.Context(null);
        context.complete(ValueTerms.of(bits, lane.poison()));
        summary.chose(
            new Choice(variable, true, terms.and(guard, lane.poison()), null, site, context, null));
        bits = terms.ite(lane.poison(), chosen(variable, value.type(), lanes.size()), bits);
      }
      lanes.add(new LaneTerms(bits, terms.bool(false)));
    }
    return new ValueTerms(value.type(), lanes);
  }

  /** Returns the value bitcast to {@code type}, and poison wherever the attributes exclude it. */
  SymbolicValue convert(SymbolicValue symbolic, Type type, List<ValueAttributes> attributes) {
    return symbolic instanceof ValueTerms value
        ? limit(value, type, attributes)
        : new SymbolicValue.Limited(symbolic, type, attributes);
  }

  private ValueTerms start(SymbolicValue symbolic, Term guard, Request request) {
    if (symbolic instanceof ValueTerms value) {
      return value;
    }
    if (!shared.isEmpty()) {
      shared.clear();
    }
    return expand(symbolic, Reads.ALL, guard, request, null);
  }

  private ValueTerms expand(
      SymbolicValue symbolic,
      BigInteger lanes,
      Term guard,
      Request request,
      Choice.@Nullable Context outer) {
    ValueTerms value = symbolic instanceof ValueTerms held ? held : shared.get(symbolic);
    if (value != null) {
      return value;
    }
    BigInteger wanted = sharing ? Reads.ALL : lanes;
    if (++depth > DEEPEST || lanesRead > MOST_LANES_READ) {
      throw new TooLarge();
    }
    Choice.Context context = new Choice.Context(outer);
    if (symbolic instanceof SymbolicValue.Open open) {
      value = choose(open, wanted, guard, request, context);
    } else if (symbolic instanceof SymbolicValue.Limited limited) {
      value =
          limit(
              expand(limited.value(), Reads.ALL, guard, request, context),
              limited.type(),
              limited.attributes());
    } else if (symbolic instanceof SymbolicValue.Combined combined) {
      List<ValueTerms> parts = new ArrayList<>();
      for (SymbolicValue part : combined.parts()) {
        Term read = sharing ? guard : terms.and(guard, combined.whens().get(parts.size()));
        parts.add(expand(part, Reads.ALL, read, request, context));
      }
      value = combined.combiner().apply(parts);
      lanesRead += parts.size();
    } else if (symbolic instanceof SymbolicValue.Merged merged) {
      Term condition = merged.condition();
      // A shared choice may serve both arms, so neither narrows its guard.
      Term taken = sharing ? guard : terms.and(guard, condition);
      Term passed = sharing ? guard : terms.and(guard, terms.not(condition));
      ValueTerms then = expand(merged.then(), wanted, taken, request, context);
      ValueTerms otherwise = expand(merged.otherwise(), wanted, passed, request, context);
      value = then.orElse(terms, condition, otherwise);
    } else {
      SymbolicValue.Deferred deferred = (SymbolicValue.Deferred) symbolic;
      value =
          apply(
              deferred.instruction(),
              operands(deferred, wanted, guard, request, context),
              wanted,
              outer == null ? request.undefined() : condition -> {},
              part -> chooser(deferred, part, guard, request, context));
      lanesRead += deferred.isStable() ? 0 : 1 + value.lanes().size() / 8;
    }
    depth--;
    context.complete(value);
    if (sharing) {
      shared.put(symbolic, value);
    }
    return value;
  }

  private List<ValueTerms> operands(
      SymbolicValue.Deferred deferred,
      BigInteger wanted,
      Term guard,
      Request request,
      Choice.Context context) {
    List<ValueTerms> operands = new ArrayList<>();
    for (Reads.Read read : Reads.of(deferred.instruction(), wanted)) {
      Term reached = guard;
      if (read.operand() > 0 && !sharing && Floats.readsOneArm(deferred.instruction())) {
        LaneTerms condition = operands.get(0).lanes().get(0);
        Term taken = read.operand() == 1 ? condition.bits() : terms.not(condition.bits());
        reached = terms.all(List.of(guard, terms.not(condition.poison()), taken));
      }
      operands.add(
          read.lanes().signum() == 0
              ? ValueTerms.of(
                  terms, Constant.poison(deferred.instruction().operand(read.operand()).type()))
              : expand(
                  deferred.operands().get(read.operand()),
                  read.lanes(),
                  reached,
                  request,
                  context));
    }
    return operands;
  }

  private ValueTerms apply(
      Instruction instruction,
      List<ValueTerms> operands,
      BigInteger wanted,
      Consumer<Term> undefined,
      IntFunction<FloatLaneEncoder.Chooser> choosers) {
    ValueTerms value =
        new OperationEncoder(terms, instruction, operands, undefined, pointers)
            .result(
                function.bigEndian(),
                new FloatOperationEncoder(
                    terms, instruction, function, operands, wanted, choosers));
    return limit(value, value.type(), instruction.resultAttributes());
  }

  /** Makes the floating-point choices of one use: new ones where the part reads undef. */
  private FloatLaneEncoder.Chooser chooser(
      SymbolicValue.Deferred deferred,
      int index,
      Term guard,
      Request request,
      Choice.Context context) {
    if (deferred.isStable()) {
      return (width, choice) -> chooseOnce(width, choice, guard);
    }
    SymbolicValue.Part part = deferred.parts().isEmpty() ? null : deferred.parts().get(index);
    Iterator<Term> chosen = (part == null ? List.<Term>of() : part.chosen()).iterator();
    return (width, choice) -> {
      Term once = chosen.next();
      Term anew = Objects.requireNonNull(part).readsUndef();
      Term asked = terms.all(List.of(guard, anew, choice.applies()));
      if (asked.isZero()) {
        return once;
      }
      Term variable = request.base() ? once : terms.variable(choice.kind().name(), width);
      request
          .chose()
          .accept(
              new Choice(variable, !request.base(), asked, null, request.site(), context, choice));
      return terms.ite(anew, variable, once);
    };
  }

  private Term chooseOnce(int width, FloatChoice choice, Term guard) {
    if (choice.applies().isZero()) {
      return terms.constant(width, 0);
    }
    Term variable = terms.variable(choice.kind().name(), width);
    Choice.Site site = new Choice.Site(Choice.Purpose.FREEZE, 0, 0);
    summary.chose(
        new Choice(
            variable,
            true,
            terms.and(guard, choice.applies()),
            null,
            site,
            new Choice.Context(null),
            choice));
    return variable;
  }

  /** Returns a new variable for one lane of {@code type}. */
  private Term variable(String name, Type type, int lane) {
    return ValueTerms.variable(terms, name, Aggregates.laneType(type, lane));
  }

  /** Returns what a lane holds when {@code variable} is chosen for it. */
  private Term chosen(Term variable, Type type, int lane) {
    return type.mayHoldPointer() && Aggregates.laneType(type, lane).equals(Type.POINTER)
        ? pointers.get().chosen(variable)
        : variable;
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
          request.base() ? base.bits() : variable(base.bits().name() + "'", open.base().type(), i);
      Term asked = terms.and(guard, terms.and(origin.isUndef(), terms.not(base.poison())));
      request
          .chose()
          .accept(
              new Choice(variable, !request.base(), asked, origin, request.site(), context, null));
      // A choice outside a closed set stands for the base, which is in it.
      Term allowed = terms.bool(origin.members().isEmpty());
      for (Term member : origin.members()) {
        allowed = terms.or(allowed, terms.eq(variable, member));
      }
      lanes.set(
          i,
          new LaneTerms(
              terms.ite(
                  terms.and(origin.isUndef(), allowed),
                  chosen(variable, open.base().type(), i),
                  base.bits()),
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
                : OperationEncoder.bitcast(terms, value, type, function.bigEndian()));
    if (Pointers.isPointers(type) && PointerAttributes.of(attributes).excludesAddresses()) {
      lanes.replaceAll(
          lane ->
              new LaneTerms(
                  lane.bits(),
                  terms.or(
                      lane.poison(),
                      pointers.get().isExcluded(lane.bits(), PointerAttributes.of(attributes)))));
    }
    for (ValueAttributes limits : attributes) {
      if (limits.excludesValues()) {
        lanes.replaceAll(
            lane ->
                new LaneTerms(
                    lane.bits(), terms.or(lane.poison(), excluded(lane.bits(), type, limits))));
      }
    }
    return new ValueTerms(type, lanes);
  }

  private Term excluded(Term bits, Type type, ValueAttributes limits) {
    return limits.nofpclass() == 0
        ? outside(bits, limits.ranges())
        : FloatLaneEncoder.isClass(
            terms, FloatLaneEncoder.floats(terms, Floats.format(type)), bits, limits.nofpclass());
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
