package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.IrFunction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import org.apache.commons.math3.fraction.BigFraction;

/** The normal form against exact evaluation on fractions. */
class RealIdentityTest {
  /** An operation on operands, or without any a variable or a constant. */
  record Formula(String head, List<Formula> operands) {
    static Formula of(String head, Formula... operands) {
      return new Formula(head, List.of(operands));
    }

    Optional<BigFraction> at(List<BigFraction> point) {
      if (operands.isEmpty()) {
        int variable = "xyz".indexOf(head);
        return Optional.of(
            variable < 0 ? new BigFraction(Double.parseDouble(head)) : point.get(variable));
      }
      Optional<BigFraction> last = operands.get(operands.size() - 1).at(point);
      return operands.get(0).at(point).flatMap(a -> last.flatMap(b -> apply(a, b)));
    }

    private Optional<BigFraction> apply(BigFraction a, BigFraction b) {
      return switch (head) {
        case "fadd" -> Optional.of(a.add(b));
        case "fsub" -> Optional.of(a.subtract(b));
        case "fmul" -> Optional.of(a.multiply(b));
        case "fdiv" -> Fractions.signum(b) == 0 ? Optional.empty() : Optional.of(a.divide(b));
        case "fneg" -> Optional.of(a.negate());
        case "fabs" -> Optional.of(a.abs());
        default ->
            Optional.of(a.abs())
                .map(x -> new BigFraction(x.getNumerator().sqrt(), x.getDenominator().sqrt()))
                .filter(root -> root.multiply(root).equals(a));
      };
    }

    String emit(List<String> lines) {
      if (operands.isEmpty()) {
        return head;
      }
      List<String> names = operands.stream().map(operand -> operand.emit(lines)).toList();
      String name = "v" + lines.size();
      lines.add(name + " = " + head + " " + String.join(" ", names));
      return name;
    }

    FloatTree tree(ValueNumbering numbering) {
      List<String> lines = new ArrayList<>();
      String result = emit(lines);
      IrFunction function =
          LicenceTest.function(lines.isEmpty() ? result : String.join("; ", lines));
      LaneNode root = numbering.graph(function, node -> node).sinks().get(0).operands().get(0);
      return FloatTree.of(root, node -> true).orElseThrow();
    }
  }

  /** Squares and their negations, so that many roots are rational. */
  private static final List<BigFraction> VALUES =
      IntStream.of(-9, -4, 0, 1, 25).mapToObj(BigFraction::new).toList();

  @Provide
  Arbitrary<Formula> rational() {
    return formulas(2, List.of("fneg"), "x", "y", "z", "2.0", "-3.0");
  }

  @Provide
  Arbitrary<Formula> withRoots() {
    return formulas(3, List.of("fneg", "fabs", "sqrt", "sqrt"), "x", "x", "y", "4.0");
  }

  private static Arbitrary<Formula> formulas(int depth, List<String> unary, String... leaves) {
    Arbitrary<Formula> leaf = Arbitraries.of(leaves).map(Formula::of);
    if (depth == 0) {
      return leaf;
    }
    Arbitrary<Formula> below = formulas(depth - 1, unary, leaves);
    return Arbitraries.oneOf(
        leaf,
        Combinators.combine(Arbitraries.of(unary), below).as((head, a) -> Formula.of(head, a)),
        Combinators.combine(Arbitraries.of("fadd", "fsub", "fmul", "fdiv"), below, below)
            .as((head, a, b) -> Formula.of(head, a, b)));
  }

  /** The target is the source with one slip, which is sometimes harmless. */
  @Property(tries = 1500, seed = "17")
  void equalFormsHaveEqualValues(@ForAll("withRoots") Formula source, @ForAll Random random) {
    Formula target = slip(source, random);
    boolean equal = compare(source, target) != RealIdentity.NONE;
    Statistics.collect(equal && !source.equals(target));
    Statistics.coverage(coverage -> coverage.check(true).percentage(share -> share > 5));
    for (BigFraction x : equal ? VALUES : List.<BigFraction>of()) {
      for (BigFraction y : VALUES) {
        Optional<BigFraction> ours = source.at(List.of(x, y));
        Optional<BigFraction> theirs = target.at(List.of(x, y));
        if (ours.isPresent() && theirs.isPresent()) {
          assertEquals(ours, theirs, "at " + x + ", " + y);
        }
      }
    }
  }

  @Property(tries = 200, seed = "17")
  void theLawsOfARingHold(
      @ForAll("rational") Formula a, @ForAll("rational") Formula b, @ForAll("rational") Formula c) {
    Formula product = Formula.of("fmul", a, Formula.of("fsub", b, c));
    Formula spread = Formula.of("fsub", Formula.of("fmul", b, a), Formula.of("fmul", a, c));
    List<BigFraction> point = IntStream.of(101, 1009, 10007).mapToObj(BigFraction::new).toList();
    Assume.that(product.at(point).isPresent());
    ValueNumbering numbering = new ValueNumbering();
    RealAtoms atoms = new RealAtoms();
    RealAlgebra algebra = new RealAlgebra(atoms, Map.of());
    RealPolynomial difference =
        algebra
            .evaluate(product.tree(numbering))
            .plus(algebra.evaluate(spread.tree(numbering)).negate());
    assertTrue(atoms.isZero(difference));
    assertFalse(atoms.isZero(difference.plus(RealPolynomial.ONE)));
  }

  private static Formula slip(Formula formula, Random random) {
    List<Formula> operands = new ArrayList<>(formula.operands());
    if (!operands.isEmpty() && random.nextBoolean()) {
      int index = random.nextInt(operands.size());
      operands.set(index, slip(operands.get(index), random));
      return new Formula(formula.head(), operands);
    }
    Collections.reverse(operands);
    Formula root = Formula.of("sqrt", formula);
    return switch (random.nextInt(6)) {
      case 0 -> Formula.of("fabs", formula);
      case 1 -> Formula.of("fneg", formula);
      case 2 -> Formula.of("sqrt", Formula.of("fmul", formula, formula));
      case 3 -> Formula.of("fmul", root, root);
      case 4 -> operands.isEmpty() ? formula : operands.get(0);
      default -> new Formula(formula.head(), operands);
    };
  }

  private static RealIdentity compare(Formula source, Formula target) {
    ValueNumbering numbering = new ValueNumbering();
    FloatTree from = source.tree(numbering);
    return RealIdentity.of(from, target.tree(numbering), new ConstantFolds(from));
  }
}
