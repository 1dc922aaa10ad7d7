package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.verify.internal.encode.State;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The loop policy that executes the first few iterations of each loop. */
final class Unrolling extends VcGenerator {
  /** The instructions after which no further iteration is begun. */
  private static final int MOST_INSTRUCTIONS = 4000;

  private final int iterations;

  private Term beyond;
  private boolean cramped;

  /** Executes the function. An iteration that surely follows the one before is not counted. */
  Unrolling(VcContext context, int iterations) {
    super(context, false);
    this.iterations = iterations;
    this.beyond = terms.bool(false);
    fromEntry();
  }

  /** Returns when the execution outlasts the unrolling. */
  Term beyond() {
    return beyond;
  }

  /** Returns whether some loop got fewer iterations than were asked for. */
  boolean isCramped() {
    return cramped;
  }

  /** Returns when a statement is false somewhere in the unrolled execution. */
  Term broken(Goal goal) {
    return terms.any(
        points.stream()
            .filter(point -> point.has(goal))
            .map(point -> terms.and(point.reach(), point.broken(goal)))
            .toList());
  }

  @Override
  List<State> pass(Region region, List<State> entries) {
    List<StateKey> defined = definedIn(region);
    Map<StateKey, ValueTerms> onLeaving = new HashMap<>();
    List<State> exits = new ArrayList<>();
    List<State> starts = entries;
    int counted = 0;
    while (!starts.isEmpty() && counted < iterations) {
      if (instructions() > MOST_INSTRUCTIONS) {
        cramped = true;
        break;
      }
      Flow flow = iterate(region, starts);
      exits.addAll(flow.exits());
      starts = flow.backs();
      Term left = State.selectorOf(terms, flow.exits());
      for (StateKey key : flow.exits().isEmpty() ? List.<StateKey>of() : defined) {
        ValueTerms value = (ValueTerms) executor.get(key);
        if (value != null) {
          onLeaving.merge(key, value, (earlier, now) -> now.orElse(terms, left, earlier));
        }
      }
      counted += flow.exits().isEmpty() && iterations > WitnessSuggester.SHALLOW ? 0 : 1;
    }
    beyond = terms.or(beyond, State.guardOf(terms, starts));
    onLeaving.forEach(executor::set);
    return exits;
  }

  private List<StateKey> definedIn(Region region) {
    List<StateKey> keys = new ArrayList<>();
    for (String label : region.blocks()) {
      keys.addAll(context.ghosts.of(label));
      for (Instruction instruction : context.scope.function().block(label).instructions()) {
        if (instruction.hasResult()) {
          keys.add(new StateKey.Named(instruction.name()));
        }
      }
    }
    return keys;
  }
}
