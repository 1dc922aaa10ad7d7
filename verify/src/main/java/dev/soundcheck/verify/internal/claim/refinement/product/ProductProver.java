package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.verify.internal.claim.value.scope.ForwardProgress;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.engine.Houdini;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Substitution;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Proves that a target refines a source for all iterations, by a stuttering simulation.
 *
 * <p>Each node of the {@link ProductProgram} gets an inductive invariant under which its step
 * cannot fail. So while the source is defined, the target makes the same calls, and ends when the
 * source does. {@link RankingFunctions} show that the target stutters only finitely, so neither
 * side runs for ever alone.
 *
 * <p>That proof is for arguments that are not undef. For the others, fix each at any one value:
 * call that a concretisation. A defined source takes one path on all concretisations. Suppose that
 * the target does too, and that each value which it shows or checks uses each such argument at most
 * once. That value is then what the target gives on some concretisation, where the proof applies.
 */
public final class ProductProver {
  private final Terms terms = new Terms();
  private final CutPoints source;
  private final CutPoints target;
  private final List<Argument> arguments = new ArrayList<>();
  private final Set<Integer> undef;
  private final UndefUseCounts sourceTaint;
  private final UndefUseCounts targetTaint;
  private final boolean sourceOwesProgress;
  private final boolean gainsProgress;
  private boolean ranOutOfTime;

  /**
   * Prepares a proof. The two functions must be comparable: see {@code PairCompatibility.obstacle}.
   *
   * @param poison whether arguments may be poison
   * @param undef the positions of the arguments that may be undef
   */
  public ProductProver(IrFunction source, IrFunction target, boolean poison, Set<Integer> undef) {
    PairNormalization prepared = new PairNormalization(source, target);
    this.source = new CutPoints(prepared.source());
    this.target = new CutPoints(prepared.target());
    this.undef = new TreeSet<>(undef);
    int original = source.parameters().size();
    IntStream.range(original, original + prepared.addedParameters()).forEach(this.undef::add);
    for (Parameter parameter : prepared.source().parameters()) {
      boolean mayBePoison =
          poison && arguments.size() < original && !parameter.attributes().noundef();
      arguments.add(Argument.fresh(terms, parameter, mayBePoison, Argument.Undef.NEVER));
    }
    sourceTaint = new UndefUseCounts(prepared.source(), this.undef);
    targetTaint = new UndefUseCounts(prepared.target(), this.undef);
    // Forward progress is judged on the loops as written. A loop whose latch was pruned still binds
    // the loops inside it.
    Scope before = new Scope(source);
    Scope after = new Scope(target);
    sourceOwesProgress = owesProgress(before, this.source);
    gainsProgress =
        !this.target.labels().isEmpty() && gainsProgress(before, after, sourceOwesProgress);
  }

  /** Returns whether refinement was proved. */
  public boolean prove(Solver solver) {
    if (hasUndefLane(source)
        || hasUndefLane(target)
        || !sourceTaint.isForgetful()
        || !targetTaint.isLinear()
        || !choosesNoMoreOften()
        || gainsProgress) {
      return false;
    }
    boolean proved = TimeLimit.within(solver.deadline(), terms, () -> search(solver), () -> false);
    ranOutOfTime |= solver.deadline().hasPassed();
    return proved;
  }

  /** A choice that the source makes once cannot follow one that the target makes at each use. */
  private boolean choosesNoMoreOften() {
    return targetTaint.choosingAtEachUse().isEmpty()
        || (targetTaint.choosingAtEachUse().equals(sourceTaint.choosingAtEachUse())
            && sourceTaint.alwaysChoosesAtEachUse());
  }

  /** Returns whether more time could have turned a failed attempt into a proof. */
  public boolean ranOutOfTime() {
    return ranOutOfTime;
  }

  private boolean search(Solver solver) {
    return SharedState.guessesFor(target.function()).stream()
        .anyMatch(sharing -> !solver.deadline().hasPassed() && search(solver, sharing));
  }

  private boolean search(Solver solver, SharedState sharing) {
    List<ProductProgram> products = new ArrayList<>();
    for (Set<String> removed : removals()) {
      products.add(new ProductProgram(terms, source, target, removed, sharing, arguments));
    }
    products.removeIf(product -> !product.isComplete());
    for (Function<InvariantTemplates, Set<Term>> kind :
        List.<Function<InvariantTemplates, Set<Term>>>of(
            InvariantTemplates::equalities, InvariantTemplates::all)) {
      for (ProductProgram product : products) {
        if (!solver.deadline().hasPassed() && prove(solver, product, kind)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Returns guesses at which of the source's loops the target lacks. */
  private Set<Set<String>> removals() {
    Set<Set<String>> removals = new LinkedHashSet<>();
    int lost = source.labels().size() - target.labels().size();
    Set<String> byName = new HashSet<>(source.labels());
    byName.removeAll(target.labels());
    if (lost <= 0) {
      removals.add(Set.of());
    } else if (byName.size() == lost) {
      removals.add(byName);
    } else if (lost == 1) {
      source.labels().forEach(label -> removals.add(Set.of(label)));
    } else {
      removals.add(byName);
    }
    return removals;
  }

  private boolean prove(
      Solver solver, ProductProgram product, Function<InvariantTemplates, Set<Term>> kind) {
    Set<CandidateInvariant> candidates = new LinkedHashSet<>();
    for (ProductNode node : product.nodes().subList(1, product.nodes().size())) {
      kind.apply(new InvariantTemplates(terms, product, node))
          .forEach(condition -> candidates.add(new CandidateInvariant(node, condition)));
    }
    RandomTesting.discardFalse(product, candidates, solver.seed());
    candidates.removeIf(
        candidate -> !product.isAboutState(candidate.node(), candidate.condition()));
    IdentityHashMap<ProductNode.Edge, Substitution> moves = new IdentityHashMap<>();
    Houdini<CandidateInvariant> houdini =
        new Houdini<>(terms, solver, Math.max(200, solver.deadline().millisLeft() / 8));
    Set<CandidateInvariant> inductive =
        houdini.solve(candidates, assumed -> failures(product, assumed, moves), live -> true);
    ranOutOfTime |= !houdini.undecided().isEmpty();
    Map<ProductNode, Term> invariants = invariants(product, inductive);
    for (ProductNode node : product.nodes()) {
      Term given =
          terms.and(
              Objects.requireNonNull(invariants.get(node)), terms.not(terms.any(node.undefined())));
      List<Term> failures = new ArrayList<>(node.failures());
      failures.add(pathDependsOnUndef(node, given));
      for (Term failure : failures) {
        if (!isImpossible(terms.and(given, failure), solver, 0.6)) {
          return false;
        }
      }
    }
    return sourceOwesProgress
        || new RankingFunctions(
                terms, condition -> isImpossible(condition, solver, 0.25), invariants::get)
            .holds(product);
  }

  /** Asks the solver, for at most {@code share} of the time that is left. */
  private boolean isImpossible(Term condition, Solver solver, double share) {
    if (solver.deadline().hasPassed()) {
      return condition.isZero();
    }
    Answer answer = solver.until(solver.deadline().share(share)).solve(terms, condition);
    ranOutOfTime |= TimeLimit.ranOut(answer);
    return answer instanceof Answer.Unsat;
  }

  private Map<CandidateInvariant, Term> failures(
      ProductProgram product,
      Set<CandidateInvariant> assumed,
      IdentityHashMap<ProductNode.Edge, Substitution> moves) {
    Map<ProductNode, Term> invariants = invariants(product, assumed);
    Map<CandidateInvariant, Term> failures = new LinkedHashMap<>();
    assumed.forEach(candidate -> failures.put(candidate, terms.bool(false)));
    for (ProductNode node : product.nodes()) {
      for (ProductNode.Edge edge : node.edges()) {
        Term taken = terms.and(Objects.requireNonNull(invariants.get(node)), edge.guard());
        Substitution move =
            moves.computeIfAbsent(edge, unused -> new Substitution(terms, edge.next()));
        failures.replaceAll(
            (candidate, sofar) ->
                candidate.node().equals(edge.to())
                    ? terms.or(
                        sofar, terms.and(taken, terms.not(move.apply(candidate.condition()))))
                    : sofar);
      }
    }
    return failures;
  }

  private Map<ProductNode, Term> invariants(
      ProductProgram product, Set<CandidateInvariant> assumed) {
    Map<ProductNode, Term> invariants = new HashMap<>();
    product.nodes().forEach(node -> invariants.put(node, product.premise()));
    assumed.forEach(
        candidate -> invariants.merge(candidate.node(), candidate.condition(), terms::and));
    return invariants;
  }

  /**
   * Returns when, on a second concretisation, the source takes the same branches and the target
   * does not.
   */
  private Term pathDependsOnUndef(ProductNode node, Term given) {
    List<Term> varying = new ArrayList<>();
    undef.forEach(
        position ->
            arguments.get(position).base().lanes().forEach(lane -> varying.add(lane.bits())));
    node.source()
        .held()
        .forEach(
            (name, value) -> varying.addAll(sourceTaint.reaches(name) ? value.terms() : List.of()));
    node.target()
        .held()
        .forEach(
            (name, value) -> varying.addAll(targetTaint.reaches(name) ? value.terms() : List.of()));
    if (!targetTaint.choosingAtEachUse().isEmpty()) {
      varying.addAll(node.targetFloatChoices());
    }
    Map<Term, Term> copies = new HashMap<>();
    varying.forEach(
        variable -> copies.put(variable, terms.variable(variable.name() + "'", variable.width())));
    Substitution second = new Substitution(terms, copies);
    Function<List<FunctionSummary.Decision>, Term> differs =
        path ->
            terms.any(
                path.stream()
                    .map(
                        at -> terms.and(at.guard(), terms.ne(at.value(), second.apply(at.value()))))
                    .toList());
    return terms.all(
        List.of(
            differs.apply(node.targetPath()),
            terms.not(differs.apply(node.sourcePath())),
            second.apply(given)));
  }

  /**
   * A target that must make progress is undefined where it spins, so the source must be as well.
   */
  private static boolean gainsProgress(Scope source, Scope target, boolean sourceOwes) {
    return (ForwardProgress.has(target, FunctionAttribute.WILLRETURN)
            && !ForwardProgress.has(source, FunctionAttribute.WILLRETURN))
        || (ForwardProgress.mayBeOwed(target) && !sourceOwes);
  }

  /**
   * Returns whether the function is undefined wherever it runs for ever without a side effect.
   *
   * <p>Among the blocks that such an execution visits infinitely often, the first in reverse
   * post-order is entered only by retreating edges. If each retreating edge lies in a mustprogress
   * loop, the execution never leaves the outermost of those loops.
   */
  private static boolean owesProgress(Scope written, CutPoints pruned) {
    ControlFlow flow = pruned.controlFlow();
    for (String to : pruned.labels()) {
      for (String from : flow.predecessors(to)) {
        if (flow.isRetreating(from, to)
            && !ForwardProgress.isOwedIn(written, List.of(from, to), true)) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean hasUndefLane(CutPoints cuts) {
    return cuts.function().instructions().stream()
        .flatMap(instruction -> instruction.operands().stream())
        .anyMatch(operand -> operand instanceof Constant constant && constant.hasUndef());
  }
}
