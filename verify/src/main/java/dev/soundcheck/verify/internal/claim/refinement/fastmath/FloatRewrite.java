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
    if (rounding.isEmpty() || StructuralForm.areEqual(from, to, Set.of())) {
      return Optional.empty();
    }
    List<LaneNode> both = Stream.concat(rounding.stream(), to.rounding().stream()).toList();
    boolean oneFormat =
        both.stream().allMatch(node -> node.opcode() != Opcode.FPTRUNC)
            && both.stream().map(LaneNode::type).distinct().count() == 1;
    boolean fuses = to.isFused() && !from.isFused();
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
      flags = EnumSet.of(Flag.AFN);
    } else {
      flags.addAll(fuses ? Set.of(Flag.CONTRACT) : Set.of());
      flags.addAll(takesReciprocal(from, to) ? Set.of(Flag.ARCP) : Set.of());
    }
    FloatRewrite rewrite = needing(from, to, flags, computing);
    if (identity == RealIdentity.DROPS_DOMAIN_ERROR && !rewrite.promises(Flag.NNAN)) {
      rewrite.lacking.put(Flag.NNAN, Set.of(from.node().instruction().name()));
    }
    return Optional.of(rewrite);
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
    return from.top().stream().anyMatch(node -> node.has(flag));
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
