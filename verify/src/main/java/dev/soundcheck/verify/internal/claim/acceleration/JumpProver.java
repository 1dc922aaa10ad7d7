package dev.soundcheck.verify.internal.claim.acceleration;

import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Proves jumps from one state: of one loop, or of two loops that run in lockstep. */
public final class JumpProver {
  /** A shorter jump is not worth its proof. */
  private static final BigInteger SHORTEST = BigInteger.valueOf(1000);

  /** How many lengths are tried before each further one is at most half the last. */
  private static final int PRECISE_ROUNDS = 6;

  /** An interpreter that has just entered the header of a loop. */
  public record Start(AcceleratedLoop loop, Interpreter interpreter) {}

  private final Terms terms;
  private final Term k;
  private final List<ClosedForm> forms;

  private JumpProver(Terms terms, Term k, List<ClosedForm> forms) {
    this.terms = terms;
    this.k = k;
    this.forms = forms;
  }

  /** Returns a prover, if a closed form can be guessed for each start. */
  public static Optional<JumpProver> from(List<Start> starts) {
    Terms terms = new Terms();
    int bits = starts.stream().mapToInt(start -> start.loop.periodBits()).max().orElseThrow();
    Term k = terms.variable("k", bits + 1);
    List<ClosedForm> forms = new ArrayList<>();
    try {
      for (Start start : starts) {
        ClosedForm.guess(terms, k, start.loop, start.interpreter).ifPresent(forms::add);
      }
    } catch (TooLarge e) {
      return Optional.empty();
    }
    return forms.size() < starts.size()
        ? Optional.empty()
        : Optional.of(new JumpProver(terms, k, forms));
  }

  /** Returns the factory for conditions on an iteration. */
  public Terms terms() {
    return terms;
  }

  /** Returns the closed forms, in the order of the starts. */
  public List<ClosedForm> forms() {
    return forms;
  }

  /** Returns the number of iterations after which every closed form repeats. */
  public BigInteger period() {
    return BigInteger.ONE.shiftLeft(k.width() - 1);
  }

  /**
   * Returns where each start is after n iterations, or nothing unless that is proved.
   *
   * @param barred a condition that must be false in each of the iterations
   */
  public Optional<List<Leap>> prove(BigInteger n, Term barred, Solver solver) {
    return n.signum() > 0
            && n.compareTo(period()) <= 0
            && solver.solve(terms, failsWithin(n, fails(barred))) instanceof Answer.Unsat
        ? Optional.of(after(n))
        : Optional.empty();
  }

  /** As {@link #prove}, for as great an n as can be found that is at most {@code most}. */
  public Optional<List<Leap>> longest(BigInteger most, Term barred, Solver solver) {
    Term fails = fails(barred);
    BigInteger n = most;
    for (int bit = most.bitLength() - 1; bit >= -1; bit--) {
      BigInteger probe = BigInteger.ONE.shiftLeft(bit);
      n = holdsAt(fails, probe) ? probe : n;
    }
    n = onset(fails, n);
    for (int round = 0; n.compareTo(SHORTEST) >= 0; round++) {
      Answer answer = solver.solve(terms, failsWithin(n, fails));
      if (!(answer instanceof Answer.Sat sat)) {
        return answer instanceof Answer.Unsat ? Optional.of(after(n)) : Optional.empty();
      }
      // A model is spurious if it gives a quadratic lane a value of another iteration.
      BigInteger found = sat.model().value(k);
      boolean real = holdsAt(fails, found);
      BigInteger shorter = real ? onset(fails, found) : n;
      n = real && round < PRECISE_ROUNDS ? shorter : shorter.min(n.shiftRight(1));
    }
    return Optional.empty();
  }

  /** Returns whether a condition is true in the iteration with this number. */
  public boolean holdsAt(Term condition, BigInteger number) {
    Map<Term, BigInteger> values = new HashMap<>();
    forms.forEach(form -> form.assign(number, values));
    return new Model(values).holds(condition);
  }

  /** Bisects for an iteration up to {@code last} that fails, where the one before it does not. */
  private BigInteger onset(Term fails, BigInteger last) {
    BigInteger passes = BigInteger.ZERO;
    BigInteger high = last;
    while (high.subtract(passes).compareTo(BigInteger.ONE) > 0) {
      BigInteger middle = high.add(passes).shiftRight(1);
      if (holdsAt(fails, middle)) {
        high = middle;
      } else {
        passes = middle;
      }
    }
    return high;
  }

  private Term fails(Term barred) {
    return terms.or(barred, terms.any(forms.stream().map(ClosedForm::departs).toList()));
  }

  private Term failsWithin(BigInteger n, Term fails) {
    Term bounds = terms.all(forms.stream().map(form -> form.boundsWithin(n)).toList());
    return terms.all(List.of(terms.ult(k, terms.constant(k.width(), n)), bounds, fails));
  }

  private List<Leap> after(BigInteger n) {
    return forms.stream().map(form -> form.after(n)).toList();
  }
}
