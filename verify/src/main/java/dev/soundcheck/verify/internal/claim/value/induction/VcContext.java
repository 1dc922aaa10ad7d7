package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.scope.Sites;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** What all verification conditions for one function and one list of statements share. */
final class VcContext {
  final Terms terms;
  final ClaimEncoder encoder;
  final Scope scope;
  final Region whole;
  final List<Statement> statements;
  final List<Goal> claims = new ArrayList<>();
  final Sites sites;
  final Ghosts ghosts;
  final Undefs undefs;
  final InvariantCandidates invariants;

  /** The arguments as they are passed, before their attributes apply. */
  final List<ValueTerms> arguments = new ArrayList<>();

  /** The loop that each header starts. */
  final Map<String, Region> loops = new HashMap<>();

  /** What each placeholder stands for, as a view decides. */
  final Map<Term, Function<View, Term>> placeholders = new HashMap<>();

  /** For a variable with a loop-invariant step, its value in terms of the iteration counter. */
  final Map<Term, Term> closedForms = new HashMap<>();

  /** The phi or ghost variable that each havocked variable stands for. */
  final Map<Term, StateKey> owners = new HashMap<>();

  final Set<Term> counters = new HashSet<>();

  VcContext(
      Terms terms,
      Scope scope,
      Region whole,
      List<Statement> statements,
      Rereads rereads,
      boolean poisonArguments) {
    this.terms = terms;
    this.encoder = new ClaimEncoder(terms);
    this.scope = scope;
    this.whole = whole;
    this.statements = statements;
    statements.forEach(statement -> claims.add(Goal.of(claims.size(), statement)));
    sites = new Sites(scope, statements);
    ghosts = new Ghosts(terms, encoder, scope, statements);
    undefs = new Undefs(terms, scope, rereads);
    invariants = new InvariantCandidates(terms, encoder, scope, whole, ghosts, statements);
    whole.descendants().forEach(loop -> loop.headers().forEach(header -> loops.put(header, loop)));
    for (Parameter parameter : scope.function().parameters()) {
      boolean poison = poisonArguments && !parameter.attributes().noundef();
      arguments.add(
          parameter.type().isModelled()
              ? ValueTerms.fresh(terms, parameter.register().toString(), parameter.type(), poison)
              : ValueTerms.of(terms, Constant.VOID));
    }
  }

  Term placeholder(Function<View, Term> inView) {
    Term variable = terms.variable("known", 1);
    placeholders.put(variable, inView);
    return variable;
  }
}
