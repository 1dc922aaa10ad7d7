package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.Environment;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Substitution;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Skolemizes the source's choices in one step of the product program. Only freezes and
 * floating-point operations choose here.
 *
 * <p>A choice may depend on the target's choices, and on the replies that the source has had. It
 * must not depend on a later reply: a real callee sees its arguments, so the source cannot pick the
 * argument for which a reply that was fixed beforehand makes it undefined.
 */
final class FreezeSkolemization {
  private final Terms terms;
  private final Environment environment;
  private final FunctionSummary source;

  FreezeSkolemization(Terms terms, Environment environment, FunctionSummary source) {
    this.terms = terms;
    this.environment = environment;
    this.source = source;
  }

  /** Returns the Skolem functions, with zero in place of each reply that comes after the choice. */
  Substitution fixedTo(Map<Term, Term> guesses) {
    Map<Term, Term> fixed = new HashMap<>();
    for (Choice choice : source.choices()) {
      List<CallTerms> earlier = source.callsBeforeChoice(fixed.size());
      Term guess = Objects.requireNonNull(guesses.get(choice.variable()));
      List<Term> variables = Dag.variables(guess);
      List<Integer> needed = environment.callsBehind(variables);
      Map<Term, Term> known = new HashMap<>();
      for (Term variable : variables) {
        Term given = terms.substitute(hasMade(earlier, needed.get(known.size())), fixed);
        known.put(variable, terms.ite(given, variable, terms.constant(variable.width(), 0)));
      }
      fixed.put(choice.variable(), terms.substitute(guess, known));
    }
    return new Substitution(terms, fixed);
  }

  /** Returns whether at least {@code count} of the calls have side effects and are made. */
  private Term hasMade(List<CallTerms> calls, int count) {
    Term made = terms.bool(count == 0);
    for (CallTerms call : calls) {
      if (!call.isPure()) {
        made = terms.or(made, terms.and(call.guard(), call.epoch().is(terms, count - 1)));
      }
    }
    return made;
  }
}
