package dev.soundcheck.verify.internal.term;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Applies the rules to each term as it is asked for. Its operands are already simple. */
final class Simplifier {
  private final Terms terms;
  private final TermTable table;
  private final Consumer<Simplification> listener;
  private final Map<TermRequest, Term> answers = new HashMap<>();
  private final LogicRules logic;
  private final ArithmeticRules arithmetic;
  private final WidthRules widths;
  private final Polynomials polynomials;

  Simplifier(Terms terms, TermTable table, Consumer<Simplification> listener) {
    this.terms = terms;
    this.table = table;
    this.listener = listener;
    this.logic = new LogicRules(terms, this);
    this.arithmetic = new ArithmeticRules(terms, this);
    this.widths = new WidthRules(terms, this);
    this.polynomials = new Polynomials(terms, table, this);
  }

  Term make(Op op, int width, int low, List<Term> operands) {
    if (width == 1 && (op == Op.AND || op == Op.OR)) {
      // Most of the conditions that an encoder joins are constants, so these skip the table.
      for (int i = 0; i < 2; i++) {
        if (operands.get(i).isConstant()) {
          boolean neutral = operands.get(i).isOnes() == (op == Op.AND);
          return by(Simplification.REDUNDANT_OPERAND, operands.get(neutral ? 1 - i : i));
        }
      }
    }
    boolean swap = op.isCommutative() && comesAfter(operands.get(0), operands.get(1));
    TermRequest node =
        new TermRequest(
            op, width, low, swap ? List.of(operands.get(1), operands.get(0)) : operands);
    Term answer = answers.get(node);
    if (answer == null) {
      answer = simplify(node);
      answers.put(node, answer);
    }
    return answer;
  }

  /** Records that {@code rule} gave {@code result}. */
  Term by(Simplification rule, Term result) {
    listener.accept(rule);
    return result;
  }

  /** Commutative operands are ordered by age, with a constant last. */
  private static boolean comesAfter(Term a, Term b) {
    return a.isConstant() != b.isConstant() ? a.isConstant() : a.id() > b.id();
  }

  private Term simplify(TermRequest node) {
    Term result = node.op() == Op.UNINTERPRETED ? null : fold(node);
    if (result == null && node.op().isBitVector()) {
      result =
          switch (node.op()) {
            case NOT, AND, OR, XOR, ITE -> logic.apply(node);
            case EXTRACT, CONCAT, ZEXT, SEXT -> widths.apply(node);
            default -> arithmetic.apply(node);
          };
    }
    if (result != null) {
      return result;
    }
    Term term = table.node(node);
    return term.known().isComplete(term.width())
        ? by(Simplification.ALL_BITS_KNOWN, table.constant(term.width(), term.value()))
        : polynomials.representative(term);
  }

  private @Nullable Term fold(TermRequest node) {
    List<Term> operands = node.operands();
    int open = -1;
    for (int i = 0; i < operands.size(); i++) {
      if (!operands.get(i).isConstant()) {
        if (open >= 0) {
          return null;
        }
        open = i;
      }
    }
    if (open < 0) {
      List<BigInteger> values = new ArrayList<>(3);
      for (Term operand : operands) {
        values.add(operand.value());
      }
      BigInteger value = Model.apply(node.op(), node.width(), node.low(), operands, values);
      return by(Simplification.FOLD_CONSTANTS, table.constant(node.width(), value));
    }
    Term choice = operands.get(open);
    if (node.op() == Op.ITE || !isChoiceOfConstants(choice)) {
      return null;
    }
    Term[] arms = new Term[2];
    for (int arm = 0; arm < 2; arm++) {
      List<Term> fixed = new ArrayList<>(operands);
      fixed.set(open, choice.operand(arm + 1));
      arms[arm] = make(node.op(), node.width(), node.low(), List.copyOf(fixed));
    }
    return by(Simplification.FOLD_INTO_ARMS, terms.ite(choice.operand(0), arms[0], arms[1]));
  }

  static boolean isChoiceOfConstants(Term term) {
    return term.op() == Op.ITE && term.operand(1).isConstant() && term.operand(2).isConstant();
  }
}
