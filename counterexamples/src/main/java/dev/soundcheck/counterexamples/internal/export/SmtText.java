package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.RewriteFlags;
import dev.soundcheck.rule.internal.Instance;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.Licence;
import dev.soundcheck.verify.internal.claim.refinement.query.FloatEnvironments;
import dev.soundcheck.verify.internal.claim.refinement.query.RefinementConditions;
import dev.soundcheck.verify.internal.claim.refinement.query.RefinementQuery;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleQuery;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.FloatBlaster;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.SmtLib;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a refinement query in SMT-LIB, as it is before the simplifier has seen it. */
final class SmtText {
  private static final String DECLARE = "(declare-const ";
  private static final String ASSERT = "(assert\n";

  private static final String UNDECIDED_LICENCE =
      "it is undecided, and no query states what its rewrite flags license";

  private SmtText() {}

  static String rule(Rule rule, Typing typing, RuleProver prover) {
    NotExported.unlessInTime(prover.solver().deadline());
    Set<Flag> licence = Set.of();
    if (new Instance(rule, typing).hasRewriteFlags()) {
      Proof proof = prover.prove(rule, Stream.of(typing));
      if (proof instanceof Proof.Open) {
        throw new NotExported(UNDECIDED_LICENCE);
      }
      licence = proof instanceof Proof.Proved proved ? proved.licensedBy() : licence;
    }
    Terms terms = new Terms().verbatim();
    RuleQuery query =
        licence.isEmpty()
            ? new RuleQuery(terms, rule, typing, prover.options())
            : RuleQuery.licensed(terms, rule, typing, prover.options());
    RefinementConditions conditions = query.conditions();
    return describe(licence)
        + script(terms, terms.and(query.applies(), conditions.fails()), conditions);
  }

  /** A query ignores rewrite flags, so a pair with any is written only as its verdict bears out. */
  static String pair(Refinement pair, Verifier verifier) {
    if (Pointers.occurIn(pair.source()) || Pointers.occurIn(pair.target())) {
      throw new NotExported(
          "a pair with pointers is not one query, since facts about memory are added as the solver needs them");
    }
    if (!RewriteFlags.occurIn(pair.source()) && !RewriteFlags.occurIn(pair.target())) {
      return exactly(pair, verifier.options());
    }
    Result result = verifier.check(pair);
    if (result.verdict() != Verdict.PROVED && result.verdict() != Verdict.REFUTED) {
      throw new NotExported(UNDECIDED_LICENCE);
    }
    IrFunction source =
        result.licensedBy().isEmpty()
            ? pair.source()
            : Licence.of(pair.source(), pair.target()).source();
    return describe(result.licensedBy())
        + exactly(new Refinement(source, pair.target()), verifier.options());
  }

  private static String describe(Set<Flag> licence) {
    return licence.isEmpty()
        ? ""
        : IrText.comment(
            "The source is as rewritten under "
                + String.join(" and ", Licence.keywords(licence))
                + ".");
  }

  private static String exactly(Refinement pair, Options options) {
    if (FloatEnvironments.isDynamic(pair.source())) {
      throw new NotExported("a pair with a dynamic denormal mode is not one query");
    }
    Terms terms = new Terms().verbatim();
    if (!new CutPoints(pair.source()).labels().isEmpty()
        || !new CutPoints(pair.target()).labels().isEmpty()) {
      throw new NotExported("a pair with a loop is not one query");
    }
    List<Argument> arguments =
        RefinementQuery.arguments(terms, pair.source(), options.poisonInputs(), false);
    RefinementQuery query =
        new RefinementQuery(terms, pair.source(), pair.target(), arguments, terms.bool(true));
    RefinementConditions conditions = query.conditions();
    if (!query.hasExactConditions()) {
      throw new NotExported("a source whose choices decide its calls is not one query");
    }
    if (alternates(conditions)
        && pair.target().instructions().stream()
            .anyMatch(i -> i.opcode() == Opcode.CALL && i.call().isPure())) {
      // The reply would have to be chosen with its argument, after the source's freeze.
      throw new NotExported(
          "a freeze against a pure call and undef in the target is not one query");
    }
    return script(terms, conditions.fails(), conditions);
  }

  private static String script(Terms terms, Term condition, RefinementConditions choices) {
    Term portable = withoutOverflowOperators(terms, FloatBlaster.lower(terms, condition));
    List<Term> variables = Dag.variables(portable);
    StringBuilder text =
        new StringBuilder("; sat means wrong, and unsat right, where no argument is undef.\n");
    if (Dag.postOrder(portable).stream().anyMatch(term -> term.op() == Op.UNINTERPRETED)) {
      text.append("; Functions such as sin are uninterpreted, so a model may be spurious.\n");
    }
    variables.forEach(v -> text.append(IrText.comment(SmtLib.name(v) + " is " + v.name())));
    return text
        + "(set-logic "
        + SmtLib.logic(
            portable,
            variables.stream()
                .filter(v -> alternates(choices) || choices.choices().contains(v))
                .toList())
        + ")\n"
        + (alternates(choices)
            ? alternating(portable, choices)
            : SmtLib.assertion(portable, choices.choices()))
        + "(check-sat)\n";
  }

  private static boolean alternates(RefinementConditions choices) {
    return !choices.frozenChoices().isEmpty() && !choices.targetUses().isEmpty();
  }

  /**
   * Asserts that for all of the source's freezes, there are values for the target's uses of undef
   * at which {@code condition} holds for all of the source's uses of undef. A freeze holds for
   * every later use, so its quantifier must come first. Arguments, replies and the target's freezes
   * stay free, and so outermost.
   */
  private static String alternating(Term condition, RefinementConditions choices) {
    Set<Term> frozen = new HashSet<>(choices.frozenChoices());
    List<Term> sourceUses = choices.choices().stream().filter(c -> !frozen.contains(c)).toList();
    String flat = SmtLib.assertion(condition);
    int body = flat.indexOf(ASSERT);
    Map<String, String> binders = new LinkedHashMap<>();
    StringBuilder functions = new StringBuilder();
    for (String declaration : flat.substring(0, body).lines().toList()) {
      if (!declaration.startsWith(DECLARE)) {
        functions.append(declaration).append('\n');
        continue;
      }
      String binder = declaration.substring(DECLARE.length());
      binders.put(binder.substring(0, binder.indexOf(' ')), binder);
    }
    StringBuilder prefix = new StringBuilder();
    int open = bind("forall", choices.frozenChoices(), binders, prefix);
    open += bind("exists", choices.targetUses(), binders, prefix);
    open += bind("forall", sourceUses, binders, prefix);
    return binders.values().stream()
            .map(free -> DECLARE + free + "\n")
            .collect(Collectors.joining())
        + functions
        + ASSERT
        + prefix
        + flat.substring(body + ASSERT.length()).stripTrailing()
        + ")".repeat(open)
        + "\n";
  }

  /** Moves the binders of {@code variables} into a quantifier, and returns how many it opened. */
  private static int bind(
      String quantifier, List<Term> variables, Map<String, String> binders, StringBuilder prefix) {
    StringBuilder bound = new StringBuilder();
    for (Term variable : variables) {
      String binder = binders.remove(SmtLib.name(variable));
      bound.append(binder == null ? "" : "(" + binder);
    }
    if (bound.isEmpty()) {
      return 0;
    }
    prefix.append('(').append(quantifier).append(" (").append(bound).append(")\n");
    return 1;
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
