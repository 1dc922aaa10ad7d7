package dev.soundcheck.analysis;

import dev.soundcheck.ir.Register;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Proves that a recurrence with a constant start does not wrap, from a recurrence with a nearby
 * start, as ScalarEvolution's {@code proveNoWrapByVaryingStart} does. Only recurrences that the
 * function already has are looked up, because building new ones would cost far more.
 */
final class VaryingStartProof {
  private static final List<Integer> DISTANCES = List.of(-2, -1, 1, 2);

  /** How many values that follow one recurrence are tried. */
  private static final int MAX_VALUES = 16;

  private final Definedness definedness;
  private final FunctionFacts knownFacts;
  private final VaryingStartRule rule;
  private final Map<Recurrence, Set<Register>> valuesByRecurrence = new HashMap<>();

  VaryingStartProof(Definedness definedness, FunctionFacts knownFacts, VaryingStartRule rule) {
    this.definedness = definedness;
    this.knownFacts = knownFacts;
    this.rule = rule;
  }

  void add(Register value, AddRecFacts addRec) {
    // With undef, two uses of one step need not be equal.
    if (addRec.start().expression() instanceof Invariant.Literal
        && !definedness.mayBeUndef(value)) {
      Set<Register> values =
          valuesByRecurrence.computeIfAbsent(addRec.recurrence(), key -> new LinkedHashSet<>());
      if (values.size() < MAX_VALUES) {
        values.add(value);
      }
    }
  }

  boolean prove(Register value, AddRecFacts addRec, boolean signed) {
    if (!(addRec.start().expression() instanceof Invariant.Literal start)
        || definedness.mayBeUndef(value)) {
      return false;
    }
    for (int distance : DISTANCES) {
      BigInteger first = start.value().subtract(BigInteger.valueOf(distance));
      Recurrence wanted =
          new Recurrence(
              Invariants.literal(start, first), addRec.step().expression(), addRec.loop().header());
      for (Register other : valuesByRecurrence.getOrDefault(wanted, Set.of())) {
        AddRecFacts neighbour = knownFacts.addRec(other).orElseThrow();
        // The neighbour's range may lack its start, if the first iteration skips or poisons it.
        Range range = knownFacts.boundsOf(other).range().union(Range.of(addRec.width(), first));
        if (neighbour.recurrence().equals(wanted)
            && rule.proves(signed, distance, neighbour.has(signed), range)
            && definedness.impliesNotPoison(other, value)) {
          return true;
        }
      }
    }
    return false;
  }
}
