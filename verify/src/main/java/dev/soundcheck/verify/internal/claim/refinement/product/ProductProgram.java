package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.verify.internal.claim.refinement.query.Obligations;
import dev.soundcheck.verify.internal.claim.refinement.query.SkolemCandidates;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.Encoder;
import dev.soundcheck.verify.internal.encode.Environment;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.State;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.SymbolicValue;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Substitution;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The product program: both functions as one transition system. In a step the source runs to its
 * next cut point, or ends. So does the target, unless the source has come to a loop that the target
 * lacks. The target then stutters, and runs its acyclic region in the step in which the source
 * leaves such loops.
 */
final class ProductProgram {
  private static final int MOST_NODES = 40;

  private final Terms terms;
  private final CutPoints source;
  private final CutPoints target;
  private final Set<String> removed;
  private final SharedState sharing;
  private final List<Argument> arguments;
  private final State sourceEntry;
  private final State targetEntry;
  private final Map<List<String>, ProductNode> byLabels = new HashMap<>();
  private final List<ProductNode> nodes = new ArrayList<>();
  private final Term premise;

  /**
   * @param removed the source's cut points at which the target waits
   * @param arguments none of which is undef
   */
  ProductProgram(
      Terms terms,
      CutPoints source,
      CutPoints target,
      Set<String> removed,
      SharedState sharing,
      List<Argument> arguments) {
    this.terms = terms;
    this.source = source;
    this.target = target;
    this.removed = removed;
    this.sharing = sharing;
    this.arguments = arguments;
    List<SymbolicValue> symbolicValues = arguments.stream().map(Argument::symbolic).toList();
    Encoder ours = new Encoder(terms, source, new Environment(terms));
    Encoder theirs = new Encoder(terms, target, new Environment(terms));
    sourceEntry = ours.enter(symbolicValues);
    targetEntry = theirs.enter(symbolicValues);
    premise = terms.not(ours.summary().isUndefined());
    ProductNode entry =
        new ProductNode(
            CutPointState.atEntry(sourceEntry), CutPointState.atEntry(targetEntry), Map.of());
    entry.failures().add(theirs.summary().isUndefined());
    nodes.add(entry);
    for (int i = 0; i < nodes.size() && isComplete(); i++) {
      step(nodes.get(i));
    }
  }

  /** Returns whether every node's step was encoded. */
  boolean isComplete() {
    return nodes.size() <= MOST_NODES;
  }

  /** Returns the nodes, the entry first. Nothing leads back to the entry. */
  List<ProductNode> nodes() {
    return nodes;
  }

  List<Argument> arguments() {
    return arguments;
  }

  /** Returns what the source's parameter attributes say of the arguments. */
  Term premise() {
    return premise;
  }

  /**
   * Returns whether a term mentions only a node's state and the arguments. Any other variable, such
   * as a callee's reply, stands for another value in each step, so it cannot be part of an
   * invariant.
   */
  boolean isAboutState(ProductNode node, Term term) {
    Set<Term> state = new HashSet<>();
    arguments.forEach(argument -> state.addAll(argument.base().terms()));
    node.lanes().forEach(lane -> state.addAll(List.of(lane.bits(), lane.poison())));
    return state.containsAll(Dag.variables(term));
  }

  CutPoints source() {
    return source;
  }

  CutPoints target() {
    return target;
  }

  private void step(ProductNode node) {
    Environment environment = new Environment(terms);

    Encoder theirs = new Encoder(terms, target, environment);
    List<State> theirArrivals = theirs.run(node.target().state());
    Encoder ours = new Encoder(terms, source, environment);
    FreezeSkolemization freezes = new FreezeSkolemization(terms, environment, ours.summary());
    List<State> ourArrivals = ours.run(node.source().state());
    Substitution chosen = freezes.fixedTo(guess(ours.summary(), theirs.summary()));

    Term waits =
        terms.any(
            ourArrivals.stream()
                .filter(state -> removed.contains(state.label()))
                .map(State::guard)
                .toList());
    for (Term failure : Obligations.of(terms, ours.summary(), theirs.summary())) {
      node.failures().add(chosen.apply(terms.and(terms.not(waits), failure)));
    }
    for (CallTerms call : ours.summary().calls()) {
      node.failures()
          .add(chosen.apply(call.isPure() ? terms.bool(false) : terms.and(waits, call.guard())));
    }
    ours.summary()
        .undefinedWhen()
        .forEach(condition -> node.undefined().add(chosen.apply(condition)));
    theirs.summary().choices().stream()
        .filter(choice -> choice.floating() != null)
        .forEach(choice -> node.targetFloatChoices().add(choice.variable()));
    node.sourcePath().addAll(ours.summary().decisions());
    for (FunctionSummary.Decision decision : theirs.summary().decisions()) {
      node.targetPath()
          .add(
              new FunctionSummary.Decision(
                  terms.and(terms.not(waits), decision.guard()), decision.value()));
    }
    Term defined = terms.not(ours.summary().isUndefined());
    for (State arrival : ourArrivals) {
      if (removed.contains(arrival.label())) {
        connect(node, arrival, node.target().state(), defined, chosen);
      } else {
        theirArrivals.forEach(other -> connect(node, arrival, other, defined, chosen));
      }
    }
  }

  private Map<Term, Term> guess(FunctionSummary ours, FunctionSummary theirs) {
    return new SkolemCandidates(terms, arguments, ours.choices(), theirs.choices(), theirs.values())
        .of(Set.of(), Set.of());
  }

  private void connect(
      ProductNode from, State ours, State theirs, Term defined, Substitution chosen) {
    Term guard = chosen.apply(terms.and(defined, terms.and(ours.guard(), theirs.guard())));
    Set<Term> parts = new HashSet<>(Dag.conjuncts(terms, guard));
    if (guard.isZero() || parts.stream().anyMatch(part -> parts.contains(terms.not(part)))) {
      return;
    }
    ProductNode to =
        byLabels.computeIfAbsent(
            List.of(ours.label(), theirs.label()), unused -> newNode(ours.label(), theirs.label()));
    // A shared variable takes the target's bits, which is right unless the source has other bits.
    to.twins()
        .forEach(
            (inTarget, inSource) -> {
              Term differ =
                  differ(
                      ours.value(new StateKey.Named(inSource)),
                      theirs.value(new StateKey.Named(inTarget)));
              from.failures().add(terms.and(guard, chosen.apply(differ)));
            });
    Map<Term, Term> next = new HashMap<>();
    to.source().bind(ours, next);
    to.target().bind(theirs, next);
    next.replaceAll((variable, value) -> chosen.apply(value));
    from.edges().add(new ProductNode.Edge(from, to, guard, next, removed.contains(ours.label())));
  }

  private ProductNode newNode(String inSource, String inTarget) {
    boolean waiting = inTarget.equals(targetEntry.label());
    CutPointState theirs =
        waiting
            ? CutPointState.atEntry(targetEntry)
            : CutPointState.at(terms, target, inTarget, targetEntry);
    CutPointState ours = CutPointState.at(terms, source, inSource, sourceEntry);
    Map<String, String> twins =
        waiting ? Map.of() : sharing.match(ours.live(source), theirs.live(target));
    if (!twins.isEmpty()) {
      Map<String, ValueTerms> shared = new HashMap<>();
      twins.forEach((name, twin) -> shared.put(name, ours.value(twin)));
      theirs = CutPointState.at(terms, target, inTarget, targetEntry, shared);
    }
    nodes.add(new ProductNode(ours, theirs, twins));
    return nodes.get(nodes.size() - 1);
  }

  /** Returns when a lane of the source is not poison, and the target's has other bits. */
  private Term differ(ValueTerms ours, ValueTerms theirs) {
    List<Term> lanes = new ArrayList<>();
    for (LaneTerms lane : ours.lanes()) {
      Term other = theirs.lanes().get(lanes.size()).bits();
      lanes.add(terms.and(terms.not(lane.poison()), terms.ne(lane.bits(), other)));
    }
    return terms.any(lanes);
  }
}
