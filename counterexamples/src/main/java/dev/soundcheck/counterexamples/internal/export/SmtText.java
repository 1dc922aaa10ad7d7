package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.internal.claim.refinement.query.RefinementQuery;
import dev.soundcheck.verify.internal.claim.rule.RuleQuery;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.SmtLib;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.Collections;
import java.util.HashMap;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Writes a refinement query in SMT-LIB, as it is before the simplifier has seen it. */
final class SmtText {
  private SmtText() {}

  static String rule(Rule rule, Typing typing, Options options, Deadline deadline) {
    NotExported.unlessInTime(deadline);
    RuleQuery query = new RuleQuery(new Terms().verbatim(), rule, typing, options);
    RefinementQuery.Conditions conditions = query.conditions();
    return script(
        query.terms(),
        query.terms().and(query.applies(), conditions.fails()),
        conditions.choices());
  }

  static String pair(Refinement pair, Options options) {
    Terms terms = new Terms().verbatim();
    if (!new CutPoints(pair.source()).labels().isEmpty()
        || !new CutPoints(pair.target()).labels().isEmpty()) {
      throw new NotExported("a pair with a loop is not one query");
    }
    List<Argument> arguments =
        RefinementQuery.arguments(terms, pair.source(), options.poisonInputs(), false);
    RefinementQuery query =
        new RefinementQuery(terms, pair.source(), pair.target(), arguments, terms.bool(true));
    RefinementQuery.Conditions conditions = query.conditions();
    if (!query.hasExactConditions()) {
      throw new NotExported("a source whose choices decide its calls is not one query");
    }
    return script(terms, conditions.fails(), conditions.choices());
  }

  private static String script(Terms terms, Term condition, List<Term> bound) {
    Term portable = withoutOverflowOperators(terms, condition);
    List<Term> variables = Dag.variables(portable);
    StringBuilder text =
        new StringBuilder("; sat means wrong, and unsat right, where no argument is undef.\n");
    variables.forEach(v -> text.append(IrText.comment(SmtLib.name(v) + " is " + v.name())));
    return text
        + "(set-logic "
        + (Collections.disjoint(variables, bound) ? "QF_BV" : "BV")
        + ")\n"
        + SmtLib.assertion(portable, bound)
        + "(check-sat)\n";
  }

  /** Solvers from before SMT-LIB 2.7 lack the operators that test a product for overflow. */
  private static Term withoutOverflowOperators(Terms terms, Term condition) {
    Map<Term, Term> done = new HashMap<>();
    for (Term term : Dag.postOrder(condition)) {
      List<Term> operands = term.operands().stream().map(done::get).toList();
      if (term.op() == Op.UMUL_OVERFLOW || term.op() == Op.SMUL_OVERFLOW) {
        int width = operands.get(0).width();
        UnaryOperator<Term> widen =
            t ->
                term.op() == Op.UMUL_OVERFLOW ? terms.zext(t, 2 * width) : terms.sext(t, 2 * width);
        Term product = terms.mul(widen.apply(operands.get(0)), widen.apply(operands.get(1)));
        done.put(term, terms.ne(product, widen.apply(terms.extract(product, 0, width))));
      } else {
        done.put(term, terms.rebuild(term, operands));
      }
    }
    return Objects.requireNonNull(done.get(condition));
  }
}
