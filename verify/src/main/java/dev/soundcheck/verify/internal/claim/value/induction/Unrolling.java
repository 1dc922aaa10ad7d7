package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A walk of the whole function in which each loop runs for its first few iterations. */
final class Unrolling implements VcGenerator.Policy {
  /** The instructions after which no further iteration is begun. */
  private static final int MOST_INSTRUCTIONS = 4000;

  private final Terms terms;
  private final int iterations;
  private final VcGenerator walker;
  private Term beyond;
  private boolean cramped;

  /** Walks the function. An iteration that surely follows the one before is not counted. */
  Unrolling(VcContext context, int iterations) {
    this.terms = context.terms;
    this.iterations = iterations;
    this.beyond = terms.bool(false);
    this.walker = new VcGenerator(context, Map.of(), this, false);
    walker.fromEntry();
  }

  VcGenerator walker() {
    return walker;
  }

  /** Returns when the execution goes on past what was walked. */
  Term beyond() {
    return beyond;
  }

  /** Returns whether some loop got fewer iterations than were asked for. */
  boolean isCramped() {
    return cramped;
  }

  /** Returns when a statement is false somewhere in the walk. */
  Term broken(Goal goal) {
    return terms.any(
        walker.points.stream()
            .filter(point -> point.has(goal))
            .map(point -> terms.and(point.reach(), point.broken(goal)))
            .toList());
  }

  @Override
  public List<Edge> pass(VcGenerator current, Region region, List<Edge> entries) {
    List<Key> defined = definedIn(current.context, region);
    Map<Key, ValueTerms> onLeaving = new HashMap<>();
    List<Edge> exits = new ArrayList<>();
    List<Edge> starts = entries;
    int counted = 0;
    while (!starts.isEmpty() && counted < iterations) {
      if (current.instructions() > MOST_INSTRUCTIONS) {
        cramped = true;
        break;
      }
      VcGenerator.Flow flow = current.iterate(region, starts);
      exits.addAll(flow.exits());
      starts = flow.backs();
      Term left = Edge.guardOf(terms, flow.exits());
      for (Key key : flow.exits().isEmpty() ? List.<Key>of() : defined) {
        ValueTerms value = current.table.get(key);
        if (value != null) {
          onLeaving.merge(key, value, (earlier, now) -> now.orElse(terms, left, earlier));
        }
      }
      counted += flow.exits().isEmpty() && iterations > InductionProver.SHALLOW ? 0 : 1;
    }
    beyond = terms.or(beyond, Edge.reachOf(terms, starts));
    current.table.putAll(onLeaving);
    return exits;
  }

  private static List<Key> definedIn(VcContext context, Region region) {
    List<Key> keys = new ArrayList<>();
    for (String label : region.blocks()) {
      keys.addAll(context.ghosts.of(label));
      for (Instruction instruction : context.scope.function().block(label).instructions()) {
        if (instruction.hasResult()) {
          keys.add(new Key.Named(instruction.name()));
        }
      }
    }
    return keys;
  }
}
