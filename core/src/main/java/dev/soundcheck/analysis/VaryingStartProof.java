package dev.soundcheck.analysis;

import dev.soundcheck.ir.Register;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Proves that a recurrence with a constant start does not wrap, by varying that start. Only values
 * that the function already has are looked up: making recurrences to try would cost far more.
 */
final class VaryingStartProof {
  private static final List<Integer> DISTANCES = List.of(-2, -1, 1, 2);

  /** How many values that follow one recurrence are tried. */
  private static final int MOST_TWINS = 16;

  private final Definedness definedness;
  private final FunctionFacts knowledge;
  private final VaryingStartRule rule;
  private final Map<Recurrence, Set<Register>> followers = new HashMap<>();

  VaryingStartProof(Definedness definedness, FunctionFacts knowledge, VaryingStartRule rule) {
    this.definedness = definedness;
    this.knowledge = knowledge;
    this.rule = rule;
  }

  void add(Register value, AddRecFacts affine) {
    // With undef, two uses of one step need not be equal.
    if (affine.start().expression() instanceof Invariant.Literal
        && !definedness.mayBeUndef(value)) {
      Set<Register> twins =
          followers.computeIfAbsent(affine.recurrence(), key -> new LinkedHashSet<>());
      if (twins.size() < MOST_TWINS) {
        twins.add(value);
      }
    }
  }

  boolean prove(Register value, AddRecFacts affine, boolean signed) {
    if (!(affine.start().expression() instanceof Invariant.Literal start)
        || definedness.mayBeUndef(value)) {
      return false;
    }
    for (int distance : DISTANCES) {
      BigInteger first = start.value().subtract(BigInteger.valueOf(distance));
      Recurrence wanted =
          new Recurrence(
              Invariants.literal(start, first), affine.step().expression(), affine.loop().header());
      for (Register other : followers.getOrDefault(wanted, Set.of())) {
        AddRecFacts neighbour = knowledge.affine(other).orElseThrow();
        // A range leaves out the start of a neighbour that begins as poison, or is skipped at
        // first.
        Range range = knowledge.everywhere(other).range().union(Range.of(affine.width(), first));
        if (neighbour.recurrence().equals(wanted)
            && rule.proves(signed, distance, neighbour.has(signed), range)
            && definedness.vouchesFor(other, value)) {
          return true;
        }
      }
    }
    return false;
  }
}
