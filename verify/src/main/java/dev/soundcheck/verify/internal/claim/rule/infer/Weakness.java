package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Lane;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleQuery;
import dev.soundcheck.verify.internal.claim.rule.WidthsText;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.eval.Projection;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/**
 * Whether a precondition is the weakest: whether it admits all constants for which the rule is
 * right and its source can yield a value.
 *
 * @param weakestAt the widths at which it was shown to be
 * @param missed constants that the precondition excludes needlessly, or empty if none were found
 */
public record Weakness(List<Integer> weakestAt, String missed) {
  private static final int WIDEST = 8;
  private static final int MOST_ROUNDS = 48;

  /**
   * The result at one typing. The precondition is weakest there if this is decided and nothing is
   * missed.
   */
  private record TypingResult(boolean decided, String missed) {}

  /** Returns whether it is the weakest at all widths checked, of which there are some. */
  public boolean isWeakest() {
    return missed.isEmpty() && !weakestAt.isEmpty();
  }

  /** Returns the finding in a few words. */
  public String describe() {
    if (!missed.isEmpty()) {
      return "not the weakest: it leaves out " + missed;
    }
    return weakestAt.isEmpty()
        ? "not known to be the weakest"
        : "the weakest, checked at " + WidthsText.describe(weakestAt);
  }

  /**
   * Checks the precondition of a right rule at the narrow typings.
   *
   * @param runTime whether to judge it on each value of the inputs too. If not, the clauses that
   *     ask analyses are taken as given.
   */
  static Weakness of(RuleProver prover, Rule rule, boolean runTime) {
    List<String> names = new ArrayList<>(rule.symbols());
    rule.inputs().stream().filter(input -> runTime).forEach(input -> names.add("%" + input));
    // Poison satisfies every analysis, and would make any values seem admitted.
    Options options =
        prover.options().toBuilder()
            .poisonInputs(prover.options().poisonInputs() && !runTime)
            .build();
    TreeSet<Integer> widths = new TreeSet<>();
    for (Typing typing : (Iterable<Typing>) prover.typings(rule)::iterator) {
      if (typing.widest() > WIDEST && !widths.isEmpty() && typing.widest() > widths.last()) {
        break;
      }
      RuleQuery query = new RuleQuery(rule, typing, options);
      TypingResult result =
          prover.solver().deadline().hasPassed() || !query.conditions().choices().isEmpty()
              ? new TypingResult(false, "")
              : check(prover.solver(), rule, query, names, runTime);
      if (!result.decided() || !result.missed().isEmpty()) {
        // The precondition may exclude these values because of poison, which was not tried.
        if (runTime && !result.missed().isEmpty()) {
          return new Weakness(List.of(), "");
        }
        String where = result.missed() + " at " + typing;
        return new Weakness(
            List.copyOf(widths.headSet(typing.widest())), result.decided() ? where : "");
      }
      widths.add(typing.widest());
    }
    return new Weakness(List.copyOf(widths), "");
  }

  /** Returns whether a clause asks an analysis, or about the program's text. */
  static boolean asksAnalysis(Precondition clause) {
    return clause
            .atoms()
            .anyMatch(atom -> atom instanceof Precondition.Test test && test.asksAnalysis())
        || clause
            .atoms()
            .flatMap(atom -> atom.arguments().stream())
            .flatMap(Expr::all)
            .anyMatch(expr -> expr instanceof Expr.Call call && call.asksAnalysis());
  }

  private static TypingResult check(
      Solver solver, Rule rule, RuleQuery query, List<String> names, boolean runTime) {
    Terms terms = query.terms();
    Term given = query.matches();
    Term admits = terms.bool(true);
    for (Precondition clause : rule.precondition().clauses()) {
      if (asksAnalysis(clause) && !runTime) {
        given = terms.and(given, query.holds(clause));
      } else {
        admits = terms.and(admits, query.holds(clause));
      }
    }
    Optional<TruthTable> table = TruthTable.of(query, given, names);
    if (table.isEmpty()) {
      return runTime ? new TypingResult(false, "") : search(solver, query, given, admits, names);
    }
    Projection admitted = new Projection(terms.and(given, admits), table.get().unknowns());
    if (!admitted.fits(24)) {
      return new TypingResult(false, "");
    }
    BitSet missed = table.get().good();
    missed.andNot(admitted.run());
    return new TypingResult(
        true,
        missed.isEmpty()
            ? ""
            : text(
                query,
                names,
                table.get().values(missed.nextSetBit(0)).stream()
                    .map(BigInteger::valueOf)
                    .toList()));
  }

  /**
   * A CEGIS loop that looks for excluded constants at which the rule is right. Each counterexample
   * input rules out all constants that fail on that input.
   */
  private static TypingResult search(
      Solver solver, RuleQuery query, Term given, Term admits, List<String> names) {
    Terms terms = query.terms();
    List<Term> symbols = names.stream().map(query::variable).toList();
    Term fails = terms.and(given, query.conditions().fails());
    List<Term> inputs = new ArrayList<>(Dag.variables(fails));
    inputs.removeAll(symbols);
    Term open = terms.and(terms.and(given, query.isLive()), terms.not(admits));
    for (int round = 0; round < MOST_ROUNDS; round++) {
      Answer proposed = solver.solve(terms, open);
      if (!(proposed instanceof Answer.Sat constants)) {
        return new TypingResult(proposed instanceof Answer.Unsat, "");
      }
      Answer failure = solver.solve(terms, fixed(terms, fails, symbols, constants.model()));
      if (!(failure instanceof Answer.Sat witness)) {
        return new TypingResult(
            failure instanceof Answer.Unsat,
            text(query, names, symbols.stream().map(constants.model()::value).toList()));
      }
      open = terms.and(open, terms.not(fixed(terms, fails, inputs, witness.model())));
    }
    return new TypingResult(false, "");
  }

  private static Term fixed(Terms terms, Term condition, List<Term> variables, Model model) {
    Map<Term, Term> values = new HashMap<>();
    variables.forEach(v -> values.put(v, terms.constant(v.width(), model.value(v))));
    return terms.substitute(condition, values);
  }

  private static String text(RuleQuery query, List<String> names, List<BigInteger> values) {
    List<String> parts = new ArrayList<>();
    for (String name : names) {
      parts.add(
          name
              + " = "
              + new Lane.Bits(values.get(parts.size())).text(query.variable(name).width()));
    }
    return parts.isEmpty() ? "the rule" : String.join(", ", parts);
  }
}
