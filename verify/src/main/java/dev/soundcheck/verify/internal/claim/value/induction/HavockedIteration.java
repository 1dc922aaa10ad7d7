package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One arbitrary iteration of a region: its state is made of new variables, and a placeholder says
 * what is known of them. Any iteration of any execution is one assignment to the variables.
 */
final class HavockedIteration {
  private final VcContext context;
  private final Terms terms;
  private final VcGenerator walker;
  private final Region region;
  private final List<Edge> entries;
  private final int level;
  private final @Nullable Term count;
  private final Map<String, Edge> starts = new LinkedHashMap<>();
  private final VcGenerator.Flow flow;
  private @Nullable HavockedIteration previous;
  private @Nullable Term firstGoesOn;

  /**
   * Walks the iteration.
   *
   * @param entries one for each header that can be entered
   * @param level how many iterations back from the main walk this one is
   * @param given the iteration's number, or null for any
   */
  HavockedIteration(
      VcGenerator walker, Region region, List<Edge> entries, int level, @Nullable Term given) {
    this.context = walker.context;
    this.terms = context.terms;
    this.walker = walker;
    this.region = region;
    this.entries = entries;
    this.level = level;
    int firstNew = terms.variable("mark", 1).id();
    count =
        region.headers().size() > 1 || given != null ? given : newCounter(context, entries.get(0));
    Term reach = terms.and(Edge.reachOf(terms, entries), context.placeholder(this::known));
    Term remaining = terms.bool(true);
    for (String header : region.headers()) {
      boolean isLast = starts.size() == region.headers().size() - 1;
      Term chosen = isLast ? remaining : terms.and(remaining, terms.variable("at " + header, 1));
      remaining = terms.and(remaining, terms.not(chosen));
      starts.put(
          header, new Edge(header, chosen, terms.and(reach, chosen), anyState(header, firstNew)));
    }
    flow = walker.iterate(region, List.copyOf(starts.values()));
    if (count != null) {
      findClosedForms(count, firstNew);
    }
    walker.visits.add(this);
  }

  /** Returns the policy that replaces each region by a visit. */
  static VcGenerator.Policy policy(int level) {
    return (walker, region, entries) ->
        new HavockedIteration(walker, region, entries, level, null).exits();
  }

  Region region() {
    return region;
  }

  List<Edge> entries() {
    return entries;
  }

  List<Edge> backs() {
    return flow.backs();
  }

  List<Edge> exits() {
    Term entered = Edge.guardOf(terms, entries);
    return flow.exits().stream()
        .map(edge -> edge.with(terms.and(entered, edge.guard()), edge.reach()))
        .toList();
  }

  /** Returns a new walker that knows the registers from before the region. */
  VcGenerator fork(int forkLevel) {
    return new VcGenerator(context, walker.table, policy(forkLevel), true);
  }

  /** Returns the entries, for a walk that takes it as given that one of them has been taken. */
  List<Edge> entered() {
    return entries.stream()
        .map(
            edge ->
                edge.with(
                    entries.size() == 1 ? terms.bool(true) : edge.guard(),
                    entries.size() == 1 ? terms.bool(true) : edge.guard()))
        .toList();
  }

  /** Returns a condition that holds if this iteration comes after {@code other} in one entry. */
  Term isAfter(HavockedIteration other) {
    return count == null || other.count == null
        ? terms.bool(true)
        : terms.or(
            overflowed(), terms.and(terms.not(other.overflowed()), terms.ult(other.count, count)));
  }

  /** Returns what the calls and loads of the iteration before yield, if it has been walked. */
  List<VcGenerator.Input> previousInputs() {
    return previous == null ? List.of() : previous.walker.inputs;
  }

  /** The state is one that enters the region, or one that the iteration before left behind. */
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
      Edge start = start(region.headers().get(0));
      Frame frame =
          key -> Objects.requireNonNull(start.values().getOrDefault(key, walker.table.get(key)));
      known = terms.and(known, context.ghosts.atLandmarks(start.to(), frame));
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
      firstGoesOn = Edge.reachOf(terms, fork(Effort.DEEPEST).iterate(region, entered()).backs());
    }
    return firstGoesOn;
  }

  private Term overflowed() {
    String header = region.headers().get(0);
    return Objects.requireNonNull(start(header).values().get(new Key.Overflowed(header))).bits();
  }

  private Edge start(String header) {
    return Objects.requireNonNull(starts.get(header));
  }

  /** Returns when {@code edge} is taken and leads to this iteration's state. */
  private Term follows(Edge edge, View view) {
    Edge start = start(edge.to());
    List<Term> same = new ArrayList<>(List.of(edge.reach(), start.guard()));
    start
        .values()
        .forEach(
            (key, value) -> {
              List<LaneTerms> theirs = Objects.requireNonNull(edge.values().get(key)).lanes();
              for (int i = 0; view.includes(key) && i < theirs.size(); i++) {
                LaneTerms ours = value.lanes().get(i);
                same.add(terms.eq(ours.poison(), theirs.get(i).poison()));
                same.add(
                    terms.or(theirs.get(i).poison(), terms.eq(ours.bits(), theirs.get(i).bits())));
              }
            });
    return terms.all(same);
  }

  private static Term newCounter(VcContext context, Edge entry) {
    int width =
        Objects.requireNonNull(entry.values().get(new Key.Count(entry.to()))).bits().width();
    Term counter = context.terms.variable("k " + entry.to(), width);
    context.counters.add(counter);
    return counter;
  }

  private Map<Key, ValueTerms> anyState(String header, int firstNew) {
    Map<Key, ValueTerms> state = new LinkedHashMap<>();
    for (Instruction phi : context.scope.function().block(header).phis()) {
      state.put(
          new Key.Named(phi.name()),
          ValueTerms.fresh(terms, phi.result().toString(), phi.type(), true));
    }
    for (Key ghost : context.ghosts.of(header)) {
      ValueTerms initial =
          context.ghosts.initial(ghost, key -> Objects.requireNonNull(walker.table.get(key)));
      Term bits =
          ghost instanceof Key.Count && count != null
              ? count
              : terms.variable(ghost.getClass().getSimpleName(), initial.bits().width());
      state.put(ghost, ValueTerms.of(bits, initial.hasPoison(terms)));
    }
    for (Key.Previous remembered : context.ghosts.carriedInto(header).keySet()) {
      boolean untouched =
          count != null && !region.blocks().contains(context.scope.blockOf(remembered.name()));
      Type type = context.scope.register(remembered.name()).orElseThrow().type();
      state.put(
          remembered,
          untouched
              ? Objects.requireNonNull(entries.get(0).values().get(remembered))
              : ValueTerms.fresh(terms, "last " + remembered.name(), type, true));
    }
    state.forEach(
        (key, value) ->
            value.terms().stream()
                .filter(term -> term.op() == Op.VARIABLE && term.id() > firstNew)
                .forEach(term -> context.owners.put(term, key)));
    return state;
  }

  /**
   * If every back edge adds the same amount to a variable, and that amount was fixed before the
   * loop, the variable is its start plus the counter times the amount. The bits of a poison value
   * matter to nothing, so they may be taken to follow the same rule.
   */
  private void findClosedForms(Term counter, int firstNew) {
    Edge entry = entries.get(0);
    start(entry.to())
        .values()
        .forEach(
            (key, value) -> {
              if (!(value.type() instanceof Type.Int type)
                  || key instanceof Key.Count
                  || key instanceof Key.Previous
                  || type.width() > counter.width()) {
                return;
              }
              List<Term> steps =
                  backs().stream()
                      .map(
                          back ->
                              terms.sub(
                                  Objects.requireNonNull(back.values().get(key)).bits(),
                                  value.bits()))
                      .distinct()
                      .toList();
              List<Term> counting = Dag.variables(counter);
              if (steps.size() == 1
                  && Dag.variables(steps).stream()
                      .allMatch(
                          variable -> variable.id() < firstNew && !counting.contains(variable))) {
                Term moved = terms.mul(terms.extract(counter, 0, type.width()), steps.get(0));
                context.closedForms.put(
                    value.bits(),
                    terms.add(Objects.requireNonNull(entry.values().get(key)).bits(), moved));
              }
            });
  }
}
