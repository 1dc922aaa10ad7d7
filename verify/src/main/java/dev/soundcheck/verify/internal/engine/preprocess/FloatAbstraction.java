package dev.soundcheck.verify.internal.engine.preprocess;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.FloatBlaster;
import dev.soundcheck.verify.internal.term.FloatSort;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A bit-vector formula that over-approximates one with floating-point or uninterpreted operators.
 * Each application of such an operator becomes its circuit, if it is to be exact, and otherwise a
 * variable that obeys the {@link FloatLaws}. Equal operands give equal results (Ackermann's
 * reduction). Every model of the original gives a model of this formula, but a model of this
 * formula may be spurious.
 */
public final class FloatAbstraction {
  /** How many pairs of applications are related. Leaving one out only loses proofs. */
  private static final int MOST_PAIRS = 600;

  /** An application in the original formula, and what stands for its operands and its result. */
  private record Application(Term original, List<Term> operands, Term result, boolean exact) {}

  private final Terms terms;
  private final List<Application> applications = new ArrayList<>();
  private final Term formula;

  /**
   * @param exact the applications that become circuits
   */
  public FloatAbstraction(Terms terms, Term condition, Set<Term> exact) {
    this.terms = terms;
    List<Term> laws = new ArrayList<>();
    Map<Term, Term> done = new HashMap<>();
    for (Term term : Dag.postOrder(condition)) {
      List<Term> operands = term.operands().stream().map(done::get).toList();
      if (term.op().isBitVector()) {
        done.put(term, operands.equals(term.operands()) ? term : terms.rebuild(term, operands));
        continue;
      }
      boolean circuit = exact.contains(term);
      Term result =
          circuit
              ? FloatBlaster.circuit(terms, term, operands)
              : terms.variable(term.op().name(), term.width());
      if (!circuit && term.op().isFloat()) {
        laws.add(FloatLaws.of(terms, term, operands, result));
      }
      applications.add(new Application(term, operands, result, circuit));
      done.put(term, result);
    }
    int pairs = 0;
    for (int i = 0; i < applications.size(); i++) {
      for (int j = 0; j < i && pairs < MOST_PAIRS; j++) {
        Term congruence = congruence(applications.get(i), applications.get(j));
        pairs += congruence.isOnes() ? 0 : 1;
        laws.add(congruence);
      }
    }
    formula = terms.and(terms.all(laws), Objects.requireNonNull(done.get(condition)));
  }

  /** Returns whether {@code condition} has bit-vector operators alone, and needs no abstraction. */
  public static boolean isBitVector(Term condition) {
    return Dag.postOrder(condition).stream().allMatch(term -> term.op().isBitVector());
  }

  public Term formula() {
    return formula;
  }

  /**
   * Returns the floating-point applications to which a model of the formula gives a wrong result.
   */
  public List<Term> misjudgedBy(Model model) {
    List<Term> wrong = new ArrayList<>();
    for (Application each : applications) {
      if (!each.exact()
          && each.original().op().isFloat()
          && !model
              .value(each.result())
              .equals(model.value(terms.verbatim().rebuild(each.original(), each.operands())))) {
        wrong.add(each.original());
      }
    }
    return wrong;
  }

  private Term congruence(Application p, Application q) {
    Op op = p.original().op();
    if ((op == Op.FSCALE) != (q.original().op() == Op.FSCALE)) {
      return op == Op.FSCALE ? asScaling(q, p) : asScaling(p, q);
    }
    if (op != q.original().op() || p.original().low() != q.original().low()) {
      return terms.bool(true);
    }
    Term x = p.operands().get(0);
    Term y = q.operands().get(0);
    if (op == Op.TO_UNSIGNED && x.width() == y.width()) {
      int width = Math.min(p.result().width(), q.result().width());
      Term fits =
          terms.ult(x, terms.constant(x.width(), FloatSort.ofOperand(p.original()).power(width)));
      return terms.implies(terms.and(terms.eq(x, y), fits), equalUnsigned(p.result(), q.result()));
    }
    if (p.result().width() != q.result().width()) {
      return terms.bool(true);
    }
    Term same = op == Op.FROM_UNSIGNED ? equalUnsigned(x, y) : equal(p.operands(), q.operands());
    if (op.isCommutative()) {
      same = terms.or(same, equal(p.operands(), List.of(q.operands().get(1), y)));
    }
    return terms.implies(same, terms.eq(p.result(), q.result()));
  }

  /** A product or a quotient is a scaling wherever its factor or divisor is that power of two. */
  private Term asScaling(Application p, Application scaling) {
    Op op = p.original().op();
    Term by = scaling.operands().get(1);
    FloatSort sort = FloatSort.ofResult(scaling.original());
    if ((op != Op.FMUL && op != Op.FDIV)
        || !sort.equals(FloatSort.ofResult(p.original()))
        || !by.isConstant()
        || Bits.signed(by.value(), by.width()).abs().compareTo(BigInteger.valueOf(sort.bias()))
            > 0) {
      return terms.bool(true);
    }
    int k = Bits.signed(by.value(), by.width()).intValue();
    Term power = terms.constant(p.result().width(), sort.power(op == Op.FMUL ? k : -k));
    Term scaled = scaling.operands().get(0);
    Term same = equal(p.operands(), List.of(scaled, power));
    if (op == Op.FMUL) {
      same = terms.or(same, equal(p.operands(), List.of(power, scaled)));
    }
    return terms.implies(same, terms.eq(p.result(), scaling.result()));
  }

  private Term equalUnsigned(Term x, Term y) {
    int width = Math.max(x.width(), y.width());
    return terms.eq(terms.zext(x, width), terms.zext(y, width));
  }

  private Term equal(List<Term> xs, List<Term> ys) {
    Term all = terms.bool(xs.size() == ys.size());
    for (int i = 0; i < xs.size() && !all.isZero(); i++) {
      all =
          xs.get(i).width() == ys.get(i).width()
              ? terms.and(all, terms.eq(xs.get(i), ys.get(i)))
              : terms.bool(false);
    }
    return all;
  }
}
