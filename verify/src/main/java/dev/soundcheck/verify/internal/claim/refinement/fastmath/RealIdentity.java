package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.verify.internal.claim.refinement.fastmath.RealAlgebra.Condition;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.RealAlgebra.NonNegative;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.RealPolynomial.NoNormalForm;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** How two expressions compare as functions on the real numbers. */
enum RealIdentity {
  /** They are not known to be equal, or the target may be undefined where the source is not. */
  NONE,
  /** They are equal where the source is defined, and the target is defined on more. */
  DROPS_DOMAIN_ERROR,
  /** They are equal, with the same domain errors. */
  HOLDS;

  /** Compares two trees. A constant of the target may be a rounded fold of the source's. */
  static RealIdentity of(FloatTree source, FloatTree target, ConstantFolds folds) {
    RealIdentity found = of(source, target, Map.of());
    Iterator<Map<Integer, ConstantFolds.Unrounded>> readings =
        found == NONE ? folds.readings(target).iterator() : Collections.emptyIterator();
    while (found == NONE && readings.hasNext()) {
      found = of(source, target, readings.next());
    }
    return found;
  }

  private static RealIdentity of(
      FloatTree source, FloatTree target, Map<Integer, ConstantFolds.Unrounded> unrounded) {
    try {
      RealAtoms atoms = new RealAtoms();
      Map<Integer, RealPolynomial> constants = new HashMap<>();
      unrounded.forEach(
          (number, exact) -> constants.put(number, exact.in(new RealAlgebra(atoms, Map.of()))));
      Sides sides = Sides.of(source, target, atoms, constants);
      boolean drops = hasMoreErrors(sides.source, sides.target);
      // Where the source is defined, what stands under its roots and logarithms has a known sign.
      boolean learned = false;
      for (Condition error : source.mayAbsorbNaN() ? Set.<Condition>of() : sides.source.errors()) {
        if (error instanceof NonNegative condition
            && condition.atoms().size() == 1
            && condition.signs().equals(condition.atoms())) {
          atoms.assumeSign(condition.signs().iterator().next(), condition.negated());
          learned = true;
        }
      }
      if (learned) {
        sides = Sides.of(source, target, atoms, constants);
      }
      if (hasMoreErrors(sides.target, sides.source) || !atoms.isZero(sides.difference)) {
        return NONE;
      }
      return drops ? DROPS_DOMAIN_ERROR : HOLDS;
    } catch (NoNormalForm e) {
      return NONE;
    }
  }

  /** Returns whether the target may divide by zero where the source has no pole or error. */
  static boolean addsPole(FloatTree source, FloatTree target) {
    return holdsOrUnknown(
        source,
        target,
        sides ->
            sides.target.poles().stream()
                .anyMatch(
                    p -> !sides.source.poles().contains(p) && !sides.source.errors().contains(p)));
  }

  /** Returns whether the target may be NaN where the source only divides by zero. */
  static boolean turnsPoleIntoError(FloatTree source, FloatTree target) {
    return holdsOrUnknown(
        source,
        target,
        sides ->
            sides.target.errors().stream()
                .anyMatch(
                    e -> sides.source.poles().contains(e) && !sides.source.errors().contains(e)));
  }

  private static boolean holdsOrUnknown(FloatTree source, FloatTree target, Predicate<Sides> test) {
    try {
      return test.test(Sides.of(source, target, new RealAtoms(), Map.of()));
    } catch (NoNormalForm e) {
      return true;
    }
  }

  private static boolean hasMoreErrors(RealAlgebra one, RealAlgebra other) {
    return one.errors().stream()
        .anyMatch(error -> !other.errors().contains(error) && !other.poles().contains(error));
  }

  private record Sides(RealAlgebra source, RealAlgebra target, RealPolynomial difference) {
    static Sides of(
        FloatTree source,
        FloatTree target,
        RealAtoms atoms,
        Map<Integer, RealPolynomial> constants) {
      RealAlgebra ours = new RealAlgebra(atoms, Map.of());
      RealPolynomial before = ours.evaluate(source);
      RealAlgebra theirs = new RealAlgebra(atoms, constants).after(ours);
      return new Sides(ours, theirs, before.plus(theirs.evaluate(target).negate()));
    }
  }
}
