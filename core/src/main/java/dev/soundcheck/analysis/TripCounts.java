package dev.soundcheck.analysis;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.Effects;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.ir.internal.LoopForest;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Bounds a loop's backedge-taken count by the exit tests that dominate its latches. The operands of
 * a branch condition are not poison, so the no-wrap flags of a tested recurrence hold.
 */
final class TripCounts {
  private final Definitions definitions;
  private final Addresses addresses;
  private final Definedness definedness;
  private final FunctionFacts knownFacts;
  private final Map<String, Integer> exitCounts = new HashMap<>();

  TripCounts(
      Definitions definitions,
      Addresses addresses,
      Definedness definedness,
      FunctionFacts knownFacts) {
    this.addresses = addresses;
    this.definitions = definitions;
    this.definedness = definedness;
    this.knownFacts = knownFacts;
    countExits();
  }

  void visit(Block block, Map<String, List<KnownComparison>> edges, DominatingConditions context) {
    Loop loop = definitions.loops().loopOf(block.label()).orElse(null);
    if (loop == null || !definitions.dominatesLatches(block.label(), loop)) {
      return;
    }
    List<String> inside = edges.keySet().stream().filter(loop::contains).toList();
    if (inside.size() != 1) {
      return;
    }
    List<KnownComparison> conditions = edges.getOrDefault(inside.get(0), List.of());
    // A branch on a lone comparison gives two conditions: its truth, and the comparison.
    boolean isOnlyExitTest =
        exitCounts.getOrDefault(loop.header(), 0) == 1
            && block.terminator().opcode() == Opcode.BR
            && conditions.size() == 2
            && definitions.operation(conditions.get(0).left()).orElseThrow().opcode()
                == Opcode.ICMP;
    for (int i = 0; i < conditions.size(); i++) {
      for (KnownComparison side : List.of(conditions.get(i), conditions.get(i).swapped())) {
        AddRecFacts counter = knownFacts.addRec(side.left()).orElse(null);
        Range limit = context.of(side.right()).range();
        if (counter == null || !counter.loop().equals(loop) || limit.isEmpty()) {
          continue;
        }
        bound(counter, side, limit, context.of(side.left()).range());
        if (isOnlyExitTest && i == 1) {
          exact(counter, side, limit).ifPresent(n -> knownFacts.setExactBackedges(loop, n));
        }
      }
    }
  }

  /**
   * Counts each loop's exit edges in linear time. An edge leaves every loop from its source's
   * innermost loop up to, but without, the innermost loop that holds both ends. So the edge adds 1
   * at the former loop and -1 at the latter, and the counts are summed up the loop forest.
   */
  private void countExits() {
    LoopForest forest = definitions.loops();
    for (Block block : definitions.treeOrder()) {
      Loop from = forest.loopOf(block.label()).orElse(null);
      if (from == null) {
        continue;
      }
      for (String to : new LinkedHashSet<>(block.successors())) {
        exitCounts.merge(from.header(), 1, Integer::sum);
        // An edge enters at most one loop, by its header.
        forest
            .loopOf(to)
            .flatMap(loop -> loop.contains(block.label()) ? Optional.of(loop) : loop.parent())
            .ifPresent(common -> exitCounts.merge(common.header(), -1, Integer::sum));
      }
    }
    List<Loop> loops = forest.loops();
    for (int i = loops.size() - 1; i >= 0; i--) {
      int exits = exitCounts.getOrDefault(loops.get(i).header(), 0);
      loops.get(i).parent().ifPresent(p -> exitCounts.merge(p.header(), exits, Integer::sum));
    }
  }

  private void bound(AddRecFacts counter, KnownComparison condition, Range limit, Range values) {
    Loop loop = counter.loop();
    Consumer<BigInteger> atMost = count -> knownFacts.limitBackedges(loop, count);
    Range start = counter.start().range();
    Range step = counter.step().range();
    Range passing = Range.allowedBy(condition.comparison(), limit);
    for (Range allowed : List.of(passing, passing.intersect(values))) {
      if (allowed.complement().contains(start)) {
        atMost.accept(ZERO);
        return;
      }
      Progressions.firstOutside(start, step, allowed).ifPresent(atMost);
      Progressions.stepsToGap(start, step, allowed).ifPresent(atMost);
      Progressions.stepsToGap(start.negate(), step.negate(), allowed.negate()).ifPresent(atMost);
      for (boolean signed : new boolean[] {false, true}) {
        if (counter.has(signed)) {
          Progressions.stepsWithoutWrap(
                  start.bounds(signed), step.bounds(signed), allowed.bounds(signed))
              .ifPresent(atMost);
        }
      }
    }
    if (condition.comparison() == Comparison.NE
        && definitions.isInvariant(condition.right(), loop)) {
      if (step.equals(Range.of(step.width(), 1))) {
        atMost.accept(limit.subtract(start).unsignedMax());
      } else if (step.equals(Range.of(step.width(), -1))) {
        atMost.accept(start.subtract(limit).unsignedMax());
      }
    }
  }

  /** Returns the first iteration in which the loop's only exit test fails. */
  private Optional<Invariant> exact(AddRecFacts counter, KnownComparison condition, Range limits) {
    Invariant limit = Invariants.of(condition.right()).orElse(null);
    if (limit == null
        || !definitions.isInvariant(condition.right(), counter.loop())
        || definedness.mayBeUndef(condition.left())
        || definedness.mayBeUndef(condition.right())
        || !(counter.step().expression() instanceof Invariant.Literal step)) {
      return Optional.empty();
    }
    Invariant start = counter.start().expression();
    Comparison comparison = condition.comparison();
    int width = counter.width();
    if (start instanceof Invariant.Literal first && limit instanceof Invariant.Literal) {
      return Progressions.firstOutside(
              Range.of(width, first.value()),
              Range.of(width, step.value()),
              Range.allowedBy(comparison, limits))
          .map(count -> Invariants.literal(start, count));
    }
    boolean up = step.value().equals(ONE);
    if (!up && !Range.signed(width, step.value()).equals(ONE.negate())) {
      boolean walks =
          condition.left() instanceof Register tested
              && addresses.isAdded(tested.name())
              && counter.has(false)
              && step.value().signum() > 0;
      return walks ? elements(counter, comparison, limit) : Optional.empty();
    }
    return end(start, up, comparison, limit, limits)
        .map(end -> Invariants.apply(Opcode.SUB, up ? end : start, up ? start : end));
  }

  /**
   * Returns how many steps a pointer that rises without wrapping takes to reach its limit. One that
   * steps over a limit that it must equal is poison in the end, provided that nothing ends the
   * execution first.
   */
  private Optional<Invariant> elements(
      AddRecFacts pointer, Comparison comparison, Invariant limit) {
    Invariant start = pointer.start().expression();
    Invariant step = pointer.step().expression();
    if (comparison == Comparison.NE && alwaysGoesOn(pointer.loop())) {
      return Optional.of(
          new Invariant.Binary(Opcode.UDIV, Invariants.apply(Opcode.SUB, limit, start), step));
    }
    if (comparison != Comparison.ULT) {
      return Optional.empty();
    }
    // This rounds up with no sum that could overflow.
    Invariant distance =
        Invariants.apply(Opcode.SUB, new Invariant.Binary(Opcode.UMAX, start, limit), start);
    Invariant first = new Invariant.Binary(Opcode.UMIN, Invariants.literal(start, ONE), distance);
    return Optional.of(
        Invariants.apply(
            Opcode.ADD,
            first,
            new Invariant.Binary(
                Opcode.UDIV, Invariants.apply(Opcode.SUB, distance, first), step)));
  }

  /**
   * Returns whether each iteration comes to an exit or a back edge: it has no cycle, and cannot
   * stop.
   */
  private boolean alwaysGoesOn(Loop loop) {
    return definitions.treeOrder().stream()
        .filter(block -> loop.contains(block.label()))
        .allMatch(
            block ->
                block.instructions().stream().noneMatch(Effects::mayStop)
                    && block.successors().stream()
                        .noneMatch(
                            to ->
                                loop.contains(to)
                                    && !to.equals(loop.header())
                                    && definitions.flow().isRetreating(block.label(), to)));
  }

  /** Returns the value at which a counter that moves by one first fails the comparison. */
  private static Optional<Invariant> end(
      Invariant start, boolean up, Comparison comparison, Invariant limit, Range limits) {
    if (comparison == Comparison.NE) {
      return Optional.of(limit);
    }
    boolean signed = comparison.isSigned();
    Comparison ascending = up ? comparison : comparison.swapped();
    Invariant beyond = limit;
    if (ascending == Comparison.ULE || ascending == Comparison.SLE) {
      Span all = Span.all(limits.width(), signed);
      if (limits.contains(up ? all.max() : all.min())) {
        return Optional.empty();
      }
      beyond =
          Invariants.apply(up ? Opcode.ADD : Opcode.SUB, limit, Invariants.literal(limit, ONE));
    } else if (ascending != Comparison.ULT && ascending != Comparison.SLT) {
      return Optional.empty();
    }
    Opcode further =
        up ? (signed ? Opcode.SMAX : Opcode.UMAX) : (signed ? Opcode.SMIN : Opcode.UMIN);
    boolean startsLeast = further == Opcode.UMAX && start.equals(Invariants.literal(start, ZERO));
    return Optional.of(startsLeast ? beyond : new Invariant.Binary(further, start, beyond));
  }
}
