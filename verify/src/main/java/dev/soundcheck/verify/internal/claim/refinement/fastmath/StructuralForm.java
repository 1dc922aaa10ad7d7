package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.math3.fraction.BigFraction;

/**
 * A normal form for the rewrites that move no parentheses: fusion and reciprocals. Operands commute
 * and signs move out of products, which changes no result.
 *
 * @param negative whether the value is the negation of {@code term}
 */
record StructuralForm(boolean negative, Object term) {
  private static final Object ONE = BigFraction.ONE;

  private record Variable(int number) {}

  private record Sum(Set<StructuralForm> addends) {}

  private record Product(Set<Object> factors) {}

  private record Reciprocal(Object of) {}

  private record Other(Object operation, List<StructuralForm> operands) {}

  /** Returns whether two trees are equal, given the rewrites of {@code flags}. */
  static boolean areEqual(FloatTree a, FloatTree b, Set<Flag> flags) {
    return of(a, flags).equals(of(b, flags));
  }

  private static StructuralForm of(FloatTree tree, Set<Flag> flags) {
    LaneNode node = tree.node();
    if (tree.isLeaf()) {
      return node.floatConstant()
          .map(x -> new StructuralForm(x.isNegative(), Fractions.of(x).abs()))
          .orElse(new StructuralForm(false, new Variable(node.number())));
    }
    if (node.isNegation()) {
      return of(tree.lastOperand(), flags).negate();
    }
    List<StructuralForm> operands = tree.operands().stream().map(o -> of(o, flags)).toList();
    StructuralForm x = operands.get(0);
    StructuralForm y = operands.get(Math.min(1, operands.size() - 1));
    StructuralForm other =
        new StructuralForm(false, new Other(List.of(node.operation(), node.type()), operands));
    return switch (node.opcode()) {
      case FADD -> x.plus(y);
      case FSUB -> x.plus(y.negate());
      case FMUL -> x.times(y);
      case FMA, FMULADD -> flags.contains(Flag.CONTRACT) ? x.times(y).plus(operands.get(2)) : other;
      case FDIV ->
          flags.contains(Flag.ARCP)
              ? x.times(new StructuralForm(y.negative, reciprocal(y.term, node.type())))
              : new StructuralForm(
                  x.negative != y.negative, new Other(Opcode.FDIV, List.of(x.abs(), y.abs())));
      default -> other;
    };
  }

  /** The reciprocal of {@code b / c} is {@code c / b}, and that of a constant is folded. */
  private static Object reciprocal(Object term, Type format) {
    if (term instanceof Reciprocal inverse) {
      return inverse.of();
    }
    if (term instanceof BigFraction constant && !constant.equals(BigFraction.ZERO)) {
      Optional<BigFraction> folded = Fractions.roundToNormal(constant.reciprocal(), format);
      if (folded.isPresent()) {
        return folded.get();
      }
    }
    if (term instanceof Product product
        && product.factors().stream().filter(Reciprocal.class::isInstance).count() == 1
        && product.factors().size() == 2) {
      return new Product(
          product.factors().stream().map(f -> reciprocal(f, format)).collect(Collectors.toSet()));
    }
    return new Reciprocal(term);
  }

  private StructuralForm negate() {
    return new StructuralForm(!negative, term);
  }

  private StructuralForm abs() {
    return new StructuralForm(false, term);
  }

  private StructuralForm plus(StructuralForm other) {
    return new StructuralForm(false, new Sum(Set.copyOf(List.of(this, other))));
  }

  private StructuralForm times(StructuralForm other) {
    Object product =
        term.equals(ONE)
            ? other.term
            : other.term.equals(ONE) ? term : new Product(Set.copyOf(List.of(term, other.term)));
    return new StructuralForm(negative != other.negative, product);
  }
}
