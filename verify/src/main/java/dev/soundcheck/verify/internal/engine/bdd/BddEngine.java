package dev.soundcheck.verify.internal.engine.bdd;

import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Decides a formula, with or without universal variables, by building its BDD. */
public final class BddEngine {
  /** Operations recurse once for each level. */
  private static final int MOST_LEVELS = 2500;

  /**
   * What the BDD shows.
   *
   * @param model values of the free variables that satisfy the condition, if there are any
   */
  public record Decision(Optional<Model> model) {}

  private final BddManager bdds;
  private final BddBitBlaster blaster;
  private final VariableOrder order;
  private final DemandedBits demanded;
  private final Map<Term, int[]> words = new HashMap<>();

  private BddEngine(List<Term> postOrder, long budget, Deadline deadline) {
    this.bdds = new BddManager(budget, deadline);
    this.blaster = new BddBitBlaster(bdds);
    this.order = new VariableOrder(postOrder);
    this.demanded = new DemandedBits(postOrder);
  }

  /**
   * Decides whether some values make {@code condition} hold for all values of {@code bound}.
   *
   * @return nothing if that takes more than {@code budget} steps, or an operator is not a
   *     bit-vector one
   */
  public static Optional<Decision> decide(
      Terms terms, Term condition, Collection<Term> bound, long budget) {
    return decide(terms, condition, bound, budget, Deadline.never());
  }

  private static Optional<Decision> decide(
      Terms terms, Term condition, Collection<Term> bound, long budget, Deadline deadline) {
    List<Term> postOrder = Dag.postOrder(condition);
    if (!fits(postOrder)) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new BddEngine(postOrder, budget, deadline)
              .decide(Dag.conjuncts(terms, condition), new HashSet<>(bound)));
    } catch (BddManager.Overflow e) {
      return Optional.empty();
    }
  }

  /**
   * Finds the values of {@code kept} at which {@code some} holds for some values of the other
   * variables, and {@code none} for none.
   *
   * @return that set with its last {@code optional} variables projected away, then with one fewer,
   *     and so on to the whole set; or nothing if that takes more than {@code budget} steps
   */
  public static List<BddRelation> project(
      Term some, Term none, List<Term> kept, int optional, long budget) {
    List<Term> postOrder = Dag.postOrder(List.of(some, none), term -> false);
    if (!fits(postOrder)) {
      return List.of();
    }
    try {
      return new BddEngine(postOrder, budget, Deadline.never()).project(some, none, kept, optional);
    } catch (BddManager.Overflow e) {
      return List.of();
    }
  }

  private List<BddRelation> project(Term some, Term none, List<Term> kept, int optional) {
    BitSet others = levels(order.variables().stream().filter(v -> !kept.contains(v)).toList());
    int set =
        bdds.and(
            BddManager.not(bdds.forAll(BddManager.not(build(some)[0]), others)),
            bdds.forAll(BddManager.not(build(none)[0]), others));
    List<int[]> levels =
        kept.stream().map(v -> order.variables().contains(v) ? order.of(v) : new int[0]).toList();
    List<BddRelation> relations = new ArrayList<>(List.of(new BddRelation(bdds, set, levels)));
    for (int i = 1; i <= optional; i++) {
      set =
          BddManager.not(
              bdds.forAll(BddManager.not(set), levels(List.of(kept.get(kept.size() - i))), i));
      relations.add(0, new BddRelation(bdds, set, levels));
    }
    return relations;
  }

  private BitSet levels(Collection<Term> variables) {
    BitSet levels = new BitSet();
    for (Term variable : order.variables()) {
      if (variables.contains(variable)) {
        Arrays.stream(order.of(variable)).forEach(levels::set);
      }
    }
    return levels;
  }

  private static boolean fits(List<Term> postOrder) {
    return postOrder.stream().filter(term -> term.op() == Op.VARIABLE).mapToLong(Term::width).sum()
            <= MOST_LEVELS
        && postOrder.stream().allMatch(term -> term.op().isBitVector());
  }

  /** A universal quantifier passes through a conjunction, so each part is quantified by itself. */
  private Decision decide(List<Term> conjuncts, Set<Term> bound) {
    BitSet boundLevels = levels(bound);
    int all = BddManager.TRUE;
    for (Term conjunct : conjuncts) {
      int part = build(conjunct)[0];
      all = bdds.and(all, bound.isEmpty() ? part : bdds.forAll(part, boundLevels));
      if (all == BddManager.FALSE) {
        return new Decision(Optional.empty());
      }
    }
    BitSet set = bdds.satisfy(all);
    Map<Term, BigInteger> values = new HashMap<>();
    for (Term variable : order.variables()) {
      BigInteger value = BigInteger.ZERO;
      for (int i = 0; i < variable.width(); i++) {
        value = set.get(order.of(variable)[i]) ? value.setBit(i) : value;
      }
      values.put(variable, value);
    }
    return new Decision(Optional.of(new Model(values)));
  }

  private int[] build(Term root) {
    for (Term term : Dag.postOrder(List.of(root), words::containsKey)) {
      int[] word;
      if (term.isConstant()) {
        word = BddBitBlaster.constant(term.value(), term.width());
      } else if (term.op() == Op.VARIABLE) {
        word = Arrays.stream(order.of(term)).map(bdds::variable).toArray();
      } else if (term.op() == Op.MUL) {
        int count = demanded.of(term);
        int[] a = Arrays.copyOf(operand(term, 0), count);
        int[] b = Arrays.copyOf(operand(term, 1), count);
        word = Arrays.copyOf(blaster.multiply(a, b), term.width());
      } else {
        word = blaster.apply(term, operand(term, 0), operand(term, 1), operand(term, 2));
      }
      words.put(term, word);
    }
    return Objects.requireNonNull(words.get(root));
  }

  private int[] operand(Term term, int index) {
    return Objects.requireNonNull(
        words.get(term.operand(Math.min(index, term.operands().size() - 1))));
  }

  /** Decides as {@link #decide} does, and gives the outcome in the form that all engines share. */
  public static Answer solve(Terms terms, Term condition, List<Term> bound, long budget) {
    return solve(terms, condition, bound, budget, Deadline.never());
  }

  /** As the other {@code solve}, for a budget so large that time may run out first. */
  public static Answer solve(
      Terms terms, Term condition, List<Term> bound, long budget, Deadline deadline) {
    Optional<Decision> decision = decide(terms, condition, bound, budget, deadline);
    if (decision.isEmpty()) {
      return new Answer.Unknown("the diagram is too large");
    }
    Optional<Model> model = decision.get().model();
    return model.isPresent() ? new Answer.Sat(model.get(), "bdd") : new Answer.Unsat("bdd");
  }
}
