package dev.soundcheck.verify.internal.lockstep;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.Behaviour;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.Encoder;
import dev.soundcheck.verify.internal.encode.Slot;
import dev.soundcheck.verify.internal.encode.State;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.encode.World;
import dev.soundcheck.verify.internal.refine.Guess;
import dev.soundcheck.verify.internal.refine.Obligations;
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
 * Both functions as one system. In a step the source runs to its next cut point, or ends. So does
 * the target, unless the source has come to a loop that the target lacks; then the target waits,
 * and runs its stretch along with the step in which the source leaves such loops.
 */
final class Product {
  private static final int MOST_NODES = 40;

  private final Terms terms;
  private final CutPoints source;
  private final CutPoints target;
  private final Set<String> removed;
  private final List<Argument> arguments;
  private final State sourceEntry;
  private final State targetEntry;
  private final Map<List<String>, Node> byLabels = new HashMap<>();
  private final List<Node> nodes = new ArrayList<>();
  private final Term premise;

  /**
   * @param removed the source's cut points at which the target waits
   * @param arguments none of which is undef
   */
  Product(
      Terms terms,
      CutPoints source,
      CutPoints target,
      Set<String> removed,
      List<Argument> arguments) {
    this.terms = terms;
    this.source = source;
    this.target = target;
    this.removed = removed;
    this.arguments = arguments;
    List<Slot> slots = arguments.stream().map(Argument::slot).toList();
    Encoder ours = new Encoder(terms, source, new World(terms));
    Encoder theirs = new Encoder(terms, target, new World(terms));
    sourceEntry = ours.enter(slots);
    targetEntry = theirs.enter(slots);
    premise = terms.not(ours.behaviour().isUndefined());
    Node entry = new Node(Frame.atEntry(sourceEntry), Frame.atEntry(targetEntry));
    entry.failures().add(theirs.behaviour().isUndefined());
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
  List<Node> nodes() {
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
   * Returns whether a term speaks only of a node's state and the arguments. Any other variable,
   * such as a callee's reply, stands for another value in each step, so nothing about it carries
   * over.
   */
  boolean isAboutState(Node node, Term term) {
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

  private void step(Node node) {
    World world = new World(terms);
    List<ValueTerms> values = new ArrayList<>();
    Encoder theirs = new Encoder(terms, target, world).listening(recording(values));
    List<State> theirArrivals = theirs.run(node.target().state(terms));
    Encoder ours = new Encoder(terms, source, world);
    Freezes freezes = new Freezes(terms, world, ours.behaviour());
    List<State> ourArrivals = ours.listening(freezes).run(node.source().state(terms));
    Substitution chosen = freezes.fixedTo(guess(ours.behaviour(), theirs.behaviour(), values));

    Term waits =
        terms.any(
            ourArrivals.stream()
                .filter(state -> removed.contains(state.label()))
                .map(State::guard)
                .toList());
    for (Term failure : Obligations.of(terms, ours.behaviour(), theirs.behaviour())) {
      node.failures().add(chosen.apply(terms.and(terms.not(waits), failure)));
    }
    for (CallTerms call : ours.behaviour().calls()) {
      node.failures()
          .add(chosen.apply(call.isPure() ? terms.bool(false) : terms.and(waits, call.guard())));
    }
    ours.behaviour()
        .undefinedWhen()
        .forEach(condition -> node.undefined().add(chosen.apply(condition)));
    node.sourcePath().addAll(ours.behaviour().decisions());
    for (Behaviour.Decision decision : theirs.behaviour().decisions()) {
      node.targetPath()
          .add(
              new Behaviour.Decision(
                  terms.and(terms.not(waits), decision.guard()), decision.value()));
    }
    Term defined = terms.not(ours.behaviour().isUndefined());
    for (State arrival : ourArrivals) {
      if (removed.contains(arrival.label())) {
        connect(node, arrival, node.target().state(terms), defined, chosen);
      } else {
        theirArrivals.forEach(other -> connect(node, arrival, other, defined, chosen));
      }
    }
  }

  private Map<Term, Term> guess(Behaviour ours, Behaviour theirs, List<ValueTerms> values) {
    return new Guess(terms, arguments, ours.choices(), theirs.choices(), values)
        .of(Set.of(), Set.of());
  }

  private void connect(Node from, State ours, State theirs, Term defined, Substitution chosen) {
    Term guard = chosen.apply(terms.and(defined, terms.and(ours.guard(), theirs.guard())));
    Set<Term> parts = new HashSet<>(Dag.conjuncts(terms, guard));
    if (guard.isZero() || parts.stream().anyMatch(part -> parts.contains(terms.not(part)))) {
      return;
    }
    Node to =
        byLabels.computeIfAbsent(
            List.of(ours.label(), theirs.label()),
            labels -> {
              Frame other =
                  theirs.label().equals(targetEntry.label())
                      ? Frame.atEntry(targetEntry)
                      : Frame.at(terms, target, theirs.label(), targetEntry);
              nodes.add(new Node(Frame.at(terms, source, ours.label(), sourceEntry), other));
              return nodes.get(nodes.size() - 1);
            });
    Map<Term, Term> next = new HashMap<>();
    to.source().bind(ours.registers(), next);
    to.target().bind(theirs.registers(), next);
    next.replaceAll((variable, value) -> chosen.apply(value));
    from.edges().add(new Node.Edge(from, to, guard, next, removed.contains(ours.label())));
  }

  private static Encoder.Listener recording(List<ValueTerms> values) {
    return new Encoder.Listener() {
      @Override
      public void defined(Instruction instruction, Term guard, Slot value) {
        values.add((ValueTerms) value);
      }
    };
  }
}
