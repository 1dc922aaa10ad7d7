package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.math3.fraction.BigFraction;

/**
 * The replacement of an expression of the source by an equal one of the target, over the same
 * leaves.
 *
 * @param flags the rewrite flags that this kind of rewrite needs
 * @param lacking for each flag that is needed and missing, the names of the instructions that lack
 *     it
 */
record FloatRewrite(FloatTree from, FloatTree to, Set<Flag> flags, Map<Flag, Set<String>> lacking) {
  /** Returns the rewrite between two trees, if they differ and some flags would license it. */
  static Optional<FloatRewrite> between(FloatTree from, FloatTree to, ConstantFolds folds) {
    List<LaneNode> rounding = from.rounding();
    if (rounding.isEmpty() || to.narrowsWithin() || StructuralForm.areEqual(from, to, Set.of())) {
      return Optional.empty();
    }
    List<LaneNode> both = Stream.concat(rounding.stream(), to.rounding().stream()).toList();
    boolean oneFormat =
        both.stream().allMatch(node -> node.opcode() != Opcode.FPTRUNC)
            && both.stream().map(LaneNode::type).distinct().count() == 1;
    boolean fuses = to.fusions() > from.fusions();
    if (oneFormat) {
      for (Set<Flag> flags : structuralFlags(fuses)) {
        if (StructuralForm.areEqual(from, to, flags)) {
          return Optional.of(needing(from, to, flags, rounding));
        }
      }
    }
    List<LaneNode> computing =
        rounding.stream()
            .filter(node -> !node.equals(from.node()) || node.opcode() != Opcode.FPTRUNC)
            .toList();
    boolean oneFunction = computing.size() == 1 && computing.get(0).isFunction();
    // Dropping a lone operation, as in x - x or x * 0, rearranges nothing.
    boolean rearranges = oneFormat && (rounding.size() > 1 || !to.rounding().isEmpty());
    RealIdentity identity =
        oneFunction || rearranges ? RealIdentity.of(from, to, folds) : RealIdentity.NONE;
    if (identity == RealIdentity.NONE) {
      return Optional.empty();
    }
    Set<Flag> flags = EnumSet.of(Flag.REASSOC);
    if (oneFunction
        && (!rearranges || computing.get(0).has(Flag.AFN) || !computing.get(0).has(Flag.REASSOC))) {
      // A sum may cancel every digit, which is no approximation.
      flags = to.hasSum() ? EnumSet.of(Flag.AFN, Flag.REASSOC) : EnumSet.of(Flag.AFN);
    } else {
      flags.addAll(fuses ? Set.of(Flag.CONTRACT) : Set.of());
      flags.addAll(
          takesReciprocal(from, to) || foldsReciprocal(from, to) ? Set.of(Flag.ARCP) : Set.of());
    }
    FloatRewrite rewrite = needing(from, to, flags, computing);
    if (identity == RealIdentity.DROPS_DOMAIN_ERROR || (from.annihilates() && !to.annihilates())) {
      rewrite.require(Flag.NNAN);
    }
    if (RealIdentity.turnsPoleIntoError(from, to)) {
      rewrite.require(Flag.NINF);
    }
    // A divisor that is added or removed may be the other zero, and 1 / -0.0 is far from 1 / 0.0.
    if (to.signSensitiveZerosNotIn(from).findAny().isPresent()
        || from.signSensitiveZerosNotIn(to).anyMatch(to::sharesVariableWith)) {
      rewrite.require(Flag.NSZ);
    }
    return Optional.of(rewrite);
  }

  /** Notes that the source's result must have {@code nnan}, {@code ninf} or {@code nsz}. */
  private void require(Flag flag) {
    if (!promises(flag)) {
      lacking.put(flag, Set.of(from.node().instruction().name()));
    }
  }

  /** Returns whether the target has the rounded reciprocal of a constant divisor of the source. */
  private static boolean foldsReciprocal(FloatTree from, FloatTree to) {
    Set<BigFraction> fresh = magnitudes(to.constants().stream());
    fresh.removeAll(magnitudes(from.constants().stream()));
    Stream<LaneNode> divisors =
        from.rounding().stream()
            .filter(node -> node.opcode() == Opcode.FDIV)
            .map(node -> node.operands().get(1));
    return magnitudes(divisors).stream()
        .filter(divisor -> Fractions.signum(divisor) != 0)
        .map(BigFraction::reciprocal)
        .flatMap(
            exact ->
                Fractions.roundToNormal(exact, from.node().type())
                    .filter(rounded -> !rounded.equals(exact))
                    .stream())
        .anyMatch(fresh::contains);
  }

  private static Set<BigFraction> magnitudes(Stream<LaneNode> nodes) {
    return nodes
        .flatMap(node -> node.floatConstant().stream())
        .map(value -> Fractions.of(value).abs())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static List<Set<Flag>> structuralFlags(boolean fuses) {
    return fuses
        ? List.of(EnumSet.of(Flag.CONTRACT), EnumSet.of(Flag.ARCP, Flag.CONTRACT))
        : List.of(EnumSet.of(Flag.ARCP));
  }

  /** Returns whether the target has a new {@code 1 / y} where the source divides by y. */
  private static boolean takesReciprocal(FloatTree from, FloatTree to) {
    Set<Integer> reciprocals = divisors(to, true);
    reciprocals.removeAll(divisors(from, true));
    return !Collections.disjoint(reciprocals, divisors(from, false))
        && !to.rounding().equals(List.of(to.node()));
  }

  private static Set<Integer> divisors(FloatTree tree, boolean ofOne) {
    Optional<BigFraction> one = Optional.of(BigFraction.ONE);
    return tree.rounding().stream()
        .filter(node -> node.opcode() == Opcode.FDIV)
        .map(LaneNode::operands)
        .filter(operands -> operands.get(0).floatConstant().map(Fractions::of).equals(one) == ofOne)
        .map(operands -> operands.get(1).number())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static FloatRewrite needing(
      FloatTree from, FloatTree to, Set<Flag> flags, List<LaneNode> involved) {
    Map<Flag, Set<String>> lacking = new EnumMap<>(Flag.class);
    for (Flag flag : flags) {
      for (LaneNode node : involved) {
        if (!node.has(flag)) {
          lacking.computeIfAbsent(flag, f -> new TreeSet<>()).add(node.instruction().name());
        }
      }
    }
    return new FloatRewrite(from, to, flags, lacking);
  }

  boolean isLicensed() {
    return lacking.isEmpty();
  }

  /** Returns whether {@code nnan}, {@code ninf} or {@code nsz} applies to the source's result. */
  boolean promises(Flag flag) {
    return from.top().stream().anyMatch(node -> node.has(flag)) && survivesNarrowing(flag);
  }

  /** A finite result may overflow in the {@code fptrunc}, which then needs its own {@code ninf}. */
  private boolean survivesNarrowing(Flag flag) {
    return flag != Flag.NINF || from.node().opcode() != Opcode.FPTRUNC || from.node().has(flag);
  }

  /** Returns those of {@code nnan}, {@code ninf} and {@code nsz} that a new operation may have. */
  Set<Flag> inherited() {
    Set<Flag> inherited = EnumSet.of(Flag.NNAN, Flag.NINF, Flag.NSZ);
    inherited.removeIf(flag -> !isCommon(flag) || !survivesNarrowing(flag));
    if (inherited.contains(Flag.NINF) && RealIdentity.addsPole(from, to)) {
      inherited.remove(Flag.NINF);
    }
    return inherited;
  }

  /** Returns whether one function is replaced, whose limits at infinity the rewrite must keep. */
  boolean replacesFunction() {
    List<LaneNode> rounding = from.rounding();
    return flags.contains(Flag.AFN) || (rounding.size() == 1 && rounding.get(0).isFunction());
  }

  /** Returns whether the rewrite could change the sign of a zero, and has no licence to. */
  boolean endangersZeroSign() {
    return (flags.contains(Flag.REASSOC) || flags.contains(Flag.AFN))
        && !(treatsZeroAsLimit(from) && treatsZeroAsLimit(to));
  }

  /**
   * Returns whether a zero result has the sign of the real function nearby, on which the two sides
   * agree. That is so for products and odd functions, but not for sums, roots or logarithms.
   */
  private static boolean treatsZeroAsLimit(FloatTree tree) {
    if (tree.isLeaf()) {
      return tree.node().floatConstant().filter(SoftFloat::isZero).isEmpty();
    }
    return switch (tree.node().opcode()) {
      case EXP, EXP2, EXP10, COS, COSH -> true;
      case FMUL, FDIV, FNEG, FABS, FPEXT, FPTRUNC, POWI, SIN, TAN, ASIN, ATAN, SINH, TANH ->
          tree.operands().stream().allMatch(FloatRewrite::treatsZeroAsLimit);
      case POW ->
          constant(tree.operand(0)).filter(base -> Fractions.signum(base) > 0).isPresent()
              || (constant(tree.operand(1)).filter(Fractions::isInteger).isPresent()
                  && treatsZeroAsLimit(tree.operand(0)));
      default -> false;
    };
  }

  private static Optional<BigFraction> constant(FloatTree tree) {
    return tree.node().floatConstant().map(Fractions::of);
  }

  /** Returns whether every operation that is replaced has {@code flag}. */
  boolean isCommon(Flag flag) {
    return from.rounding().stream()
        .allMatch(node -> node.has(flag) || node.opcode() == Opcode.FPTRUNC);
  }

  /** Returns the rewrite flags that the new operations may have: those of all the old ones. */
  Set<Flag> granted() {
    Set<Flag> granted = EnumSet.allOf(Flag.class);
    from.rounding().stream()
        .filter(node -> node.opcode() != Opcode.FPTRUNC)
        .forEach(node -> granted.retainAll(node.rewriteFlags()));
    return granted;
  }
}
