package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.State;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.SymbolicValue;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.encode.memory.MemoryState;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An arbitrary iteration of a loop. Its phis and ghost variables are havocked, that is, replaced by
 * new variables, and a placeholder stands for the induction hypothesis about them. Every iteration
 * of every execution is some assignment to those variables.
 */
final class HavockedIteration {
  private final VcContext context;
  private final Terms terms;
  private final Havoc generator;
  private final Region region;
  private final List<State> entries;
  private final int level;
  private final @Nullable Term count;
  private final Map<String, State> starts = new LinkedHashMap<>();
  private final VcGenerator.Flow flow;
  private @Nullable HavockedIteration previous;
  private @Nullable Term firstGoesOn;

  /**
   * Executes the iteration.
   *
   * @param entries a state for each header that can be entered
   * @param level how many iterations before the main execution's this iteration lies
   * @param given the iteration's number, or null for any
   */
  HavockedIteration(
      Havoc generator, Region region, List<State> entries, int level, @Nullable Term given) {
    this.context = generator.context;
    this.terms = context.terms;
    this.generator = generator;
    this.region = region;
    this.entries = entries;
    this.level = level;
    int firstNew = terms.variable("mark", 1).id();
    count =
        region.headers().size() > 1 || given != null ? given : newCounter(context, entries.get(0));
    Term reach = terms.and(State.guardOf(terms, entries), context.placeholder(this::known));
    Term remaining = terms.bool(true);
    MemoryState memory = context.memoryIn(region, entries);
    for (String header : region.headers()) {
      boolean isLast = starts.size() == region.headers().size() - 1;
      Term chosen = isLast ? remaining : terms.and(remaining, terms.variable("at " + header, 1));
      remaining = terms.and(remaining, terms.not(chosen));
      starts.put(
          header,
          new State(
              header,
              terms.and(reach, chosen),
              chosen,
              anyState(header, firstNew),
              entries.get(0).epoch(),
              memory));
    }
    flow = generator.iterate(region, List.copyOf(starts.values()));
    if (count != null) {
      findClosedForms(count, firstNew);
    }
    generator.iterations.add(this);
  }

  Region region() {
    return region;
  }

  List<State> entries() {
    return entries;
  }

  List<State> backs() {
    return flow.backs();
  }

  List<State> exits() {
    Term entered = State.selectorOf(terms, entries);
    return flow.exits().stream()
        .map(edge -> edge.withGuard(edge.guard(), terms.and(entered, edge.selector())))
        .toList();
  }

  /** Returns a new generator that inherits the registers defined before the loop. */
  Havoc fork(int forkLevel) {
    Havoc fork = new Havoc(context, forkLevel);
    fork.executor.inherit(generator.executor);
    return fork;
  }

  /** Returns the entry states, under the assumption that the loop has been entered. */
  List<State> entered() {
    return entries.stream()
        .map(
            edge ->
                edge.withGuard(
                    entries.size() == 1 ? terms.bool(true) : edge.selector(),
                    entries.size() == 1 ? terms.bool(true) : edge.selector()))
        .toList();
  }

  /** Returns a condition that holds if this iteration comes after {@code other} in one entry. */
  Term isAfter(HavockedIteration other) {
    return count == null || other.count == null
        ? terms.bool(true)
        : terms.or(
            overflowed(), terms.and(terms.not(other.overflowed()), terms.ult(other.count, count)));
  }

  /** Returns what the calls and loads of the previous iteration yield, if that was encoded. */
  List<VcGenerator.Input> previousInputs() {
    return previous == null ? List.of() : previous.generator.inputs;
  }

  /**
   * The induction hypothesis: the state is that of the loop's entry, or the previous iteration's
   * result.
   */
  private Term known(View view) {
    Term entering = terms.any(entered().stream().map(edge -> follows(edge, view)).toList());
    Term later =
        count == null ? terms.bool(true) : terms.or(overflowed(), terms.not(terms.is(count, 0)));
    if (level < view.effort().depth()) {
      later =
          terms.and(
              later,
              terms.any(previous().backs().stream().map(edge -> follows(edge, view)).toList()));
    }
    if (level == 0 && view.effort().looksFar()) {
      later = terms.and(later, firstGoesOn());
    }
    Term known = terms.or(entering, later);
    if (count != null && level == 0 && view.effort().looksFar()) {
      State start = start(region.headers().get(0));

      known = terms.and(known, context.ghosts.atLandmarks(start.label(), generator.at(start)));
    }
    if (count == null || view.mostIterations() == 0) {
      return known;
    }
    boolean fits = count.width() < Long.SIZE - Long.numberOfLeadingZeros(view.mostIterations());
    Term few =
        fits
            ? terms.bool(true)
            : terms.ule(count, terms.constant(count.width(), view.mostIterations()));
    return terms.and(known, terms.and(few, terms.not(overflowed())));
  }

  private HavockedIteration previous() {
    if (previous == null) {
      Term before = count == null ? null : terms.sub(count, terms.constant(count.width(), 1));
      previous = new HavockedIteration(fork(level + 1), region, entered(), level + 1, before);
    }
    return previous;
  }

  private Term firstGoesOn() {
    if (firstGoesOn == null) {
      firstGoesOn = State.guardOf(terms, fork(Effort.DEEPEST).iterate(region, entered()).backs());
    }
    return firstGoesOn;
  }

  private Term overflowed() {
    String header = region.headers().get(0);
    return start(header).value(new Ghost.Overflowed(header)).bits();
  }

  private State start(String header) {
    return Objects.requireNonNull(starts.get(header));
  }

  /** Returns when {@code edge} is taken and leads to this iteration's state. */
  private Term follows(State edge, View view) {
    State start = start(edge.label());
    List<Term> same = new ArrayList<>(List.of(edge.guard(), start.selector()));
    for (StateKey key : start.registers().keySet()) {
      List<LaneTerms> theirs = edge.value(key).lanes();
      for (int i = 0; view.includes(key) && i < theirs.size(); i++) {
        LaneTerms ours = start.value(key).lanes().get(i);
        same.add(terms.eq(ours.poison(), theirs.get(i).poison()));
        same.add(
            terms.or(
                theirs.get(i).poison(),
                sameBits(start.value(key).type(), ours.bits(), theirs.get(i).bits())));
      }
    }
    return terms.all(same);
  }

  /** A pointer is compared part by part, as engines are far slower on more than 64 bits. */
  private Term sameBits(Type type, Term a, Term b) {
    if (!type.equals(Type.POINTER)) {
      return terms.eq(a, b);
    }
    PointerTerms ours = context.encoder.parts(a);
    PointerTerms theirs = context.encoder.parts(b);
    return terms.all(
        List.of(
            terms.eq(ours.tag(), theirs.tag()),
            terms.eq(ours.block(), theirs.block()),
            terms.eq(ours.address(), theirs.address())));
  }

  private static Term newCounter(VcContext context, State entry) {
    int width = entry.value(new Ghost.Count(entry.label())).bits().width();
    Term counter = context.terms.variable("k " + entry.label(), width);
    context.counters.add(counter);
    return counter;
  }

  private Map<StateKey, SymbolicValue> anyState(String header, int firstNew) {
    Map<StateKey, ValueTerms> state = new LinkedHashMap<>();
    for (Instruction phi : context.scope.function().block(header).phis()) {
      state.put(new StateKey.Named(phi.name()), anyValue(phi));
    }
    for (StateKey ghost : context.ghosts.of(header)) {
      ValueTerms initial = context.ghosts.initial(ghost, generator);
      Term bits =
          ghost instanceof Ghost.Count && count != null
              ? count
              : terms.variable(ghost.getClass().getSimpleName(), initial.bits().width());
      state.put(ghost, ValueTerms.of(bits, initial.hasPoison(terms)));
    }
    for (Ghost.Previous remembered : context.ghosts.carriedInto(header).keySet()) {
      boolean untouched =
          count != null && !region.blocks().contains(context.scope.blockOf(remembered.name()));
      Type type = context.scope.register(remembered.name()).orElseThrow().type();
      state.put(
          remembered,
          untouched
              ? entries.get(0).value(remembered)
              : ValueTerms.fresh(terms, "last " + remembered.name(), type, true));
    }
    state.forEach(
        (key, value) ->
            (value.type().mayHoldPointer() ? Dag.variables(value.terms()) : value.terms())
                .stream()
                    .filter(term -> term.op() == Op.VARIABLE && term.id() > firstNew)
                    .forEach(term -> context.owners.put(term, key)));
    return new LinkedHashMap<>(state);
  }

  /**
   * If every back edge adds the same amount to a variable, and that amount was fixed before the
   * loop, the variable is its start plus the counter times the amount. The bits of a poison value
   * matter to nothing, so they may be taken to follow the same rule.
   */
  private void findClosedForms(Term counter, int firstNew) {
    State start = start(entries.get(0).label());
    for (StateKey key : start.registers().keySet()) {
      ValueTerms value = start.value(key);
      if (!Scope.isNumber(value.type())
          || key instanceof Ghost.Count
          || key instanceof Ghost.Previous) {
        continue;
      }
      List<Function<Term, Term>> parts =
          value.type() instanceof Type.Int
              ? List.of(bits -> bits)
              : List.of(
                  bits -> context.encoder.parts(bits).address(),
                  bits -> context.encoder.parts(bits).block(),
                  bits -> context.encoder.parts(bits).tag());
      for (Function<Term, Term> part : parts) {
        findClosedForm(state -> part.apply(state.value(key).bits()), counter, firstNew);
      }
    }
  }

  private void findClosedForm(Function<State, Term> in, Term counter, int firstNew) {
    State entry = entries.get(0);
    Term value = in.apply(start(entry.label()));
    if (value.op() != Op.VARIABLE || value.width() > counter.width()) {
      return;
    }
    List<Term> steps =
        backs().stream().map(back -> step(value, in.apply(back))).distinct().toList();
    List<Term> counting = Dag.variables(counter);
    if (steps.size() == 1
        && Dag.variables(steps).stream()
            .allMatch(variable -> variable.id() < firstNew && !counting.contains(variable))) {
      Term moved = terms.mul(terms.extract(counter, 0, value.width()), steps.get(0));
      context.closedForms.put(value, terms.add(in.apply(entry), moved));
    }
  }

  /** Returns {@code next - value}, in a form without the variable {@code value} if that cancels. */
  private Term step(Term value, Term next) {
    Term fromZero = terms.substitute(next, Map.of(value, terms.constant(value.width(), 0)));
    return terms.eq(next, terms.add(value, fromZero)).isOnes() ? fromZero : terms.sub(next, value);
  }

  /** Each part of a pointer is a variable of its own, so that it can have a closed form. */
  private ValueTerms anyValue(Instruction phi) {
    String name = phi.result().toString();
    return ValueTerms.fresh(terms, name, phi.type(), true)
        .mapPointers(
            lane ->
                new PointerTerms(
                        terms.variable(name + ".tag", Pointers.TAG_BITS),
                        terms.variable(name + ".block", Pointers.BLOCK_BITS),
                        terms.variable(name, context.scope.width(Type.POINTER)))
                    .pack(terms));
  }
}
