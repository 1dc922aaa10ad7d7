package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.scope.Sites;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.encode.Abstraction;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.State;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.MemoryState;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What all verification conditions for one function and one list of statements share. */
final class VcContext {
  private static final int LARGE = 48;

  final Terms terms;
  final ClaimEncoder encoder;
  final Abstraction memory;

  /**
   * Whether the function is large and has pointers, so that most queries see only a slice of it.
   */
  final boolean slices;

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

  /** The register in whose value each variable first occurs, in whichever iteration. */
  final Map<Term, String> origins = new HashMap<>();

  private final Set<Term> seen = new HashSet<>();

  private final @Nullable LoopWrites writes;

  VcContext(
      Terms terms,
      Scope scope,
      Region whole,
      List<Statement> statements,
      Rereads rereads,
      boolean poisonArguments,
      boolean withContents) {
    this.terms = terms;
    this.memory = new Abstraction(terms, scope.function(), withContents);
    this.slices =
        !withContents
            && scope.function().instructions().size() >= LARGE
            && Pointers.occurIn(scope.function());
    this.writes = withContents ? new LoopWrites(scope) : null;
    this.encoder = new ClaimEncoder(terms, scope, memory);
    this.scope = scope;
    this.whole = whole;
    this.statements = statements;
    statements.forEach(statement -> claims.add(Goal.of(claims.size(), statement)));
    sites = new Sites(scope, statements);
    ghosts = new Ghosts(terms, encoder, scope, statements);
    undefs =
        new Undefs(
            terms,
            scope,
            rereads,
            withContents ? new Abstraction(terms, scope.function(), false) : memory);
    invariants = new InvariantCandidates(terms, encoder, scope, whole, ghosts, statements);
    whole.descendants().forEach(loop -> loop.headers().forEach(header -> loops.put(header, loop)));
    for (Parameter parameter : scope.function().parameters()) {
      boolean poison = poisonArguments && !parameter.attributes().noundef();
      arguments.add(
          parameter.type().isModelled()
              ? Argument.fresh(
                      terms, scope.function(), arguments.size(), poison, Argument.Undef.NEVER)
                  .base()
              : ValueTerms.of(terms, Constant.VOID));
      noteOrigin(parameter.name(), arguments.get(arguments.size() - 1), true);
    }
  }

  /** Returns what memory may be like in any iteration of a loop that has these entries. */
  MemoryState memoryIn(Region loop, List<State> entries) {
    MemoryState entered = entries.get(0).memory();
    MemoryFrame frame = memory.frame();
    if (writes == null || frame == null) {
      return entered;
    }
    for (State other : entries.subList(1, entries.size())) {
      entered = other.memory().orElse(terms, other.selector(), entered);
    }
    return writes.havoc(terms, frame, loop, entered);
  }

  /**
   * Notes the variables that first occur in a register's value. Those of an operation are only the
   * conditions that it leaves open, as it may also be the first to name a global.
   */
  void noteOrigin(String register, ValueTerms value, boolean isInput) {
    for (Term term : Dag.postOrder(value.terms(), seen::contains)) {
      seen.add(term);
      if (term.op() == Op.VARIABLE && (isInput || term.width() == 1)) {
        origins.put(term, register);
      }
    }
  }

  Term placeholder(Function<View, Term> inView) {
    Term variable = terms.variable("known", 1);
    placeholders.put(variable, inView);
    return variable;
  }
}
