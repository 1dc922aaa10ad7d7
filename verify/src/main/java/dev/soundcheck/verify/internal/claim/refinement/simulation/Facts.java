package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * What holds of each execution in which the source is defined, and what follows from that.
 *
 * <p>A fact may come from a later part of the source than the goal that uses it, since undefined
 * behaviour excuses everything. A path has a condition for each call that may not return and for
 * each loop, so no fact is used that the source might never come to.
 */
final class Facts {
  /**
   * A condition that holds wherever the path does.
   *
   * @param isOfAccess whether it only says that an address is fit to be accessed, which few goals
   *     need
   */
  record Fact(Path path, Term condition, boolean isOfAccess) {}

  private final Terms terms;
  private final List<Fact> all = new ArrayList<>();
  private final Map<Term, List<Path>> known = new HashMap<>();
  private final LocalSolver solver;
  private final BiFunction<Term, Path, Term> lemmas;

  Facts(Terms terms, LocalSolver solver, BiFunction<Term, Path, Term> lemmas) {
    this.lemmas = lemmas;
    this.terms = terms;
    this.solver = solver;
  }

  /**
   * Returns what holds, on a path, of a variable or an application that stands for something more.
   */
  Term lemma(Term term, Path path) {
    return lemmas.apply(term, path);
  }

  List<Fact> all() {
    return all;
  }

  void assume(Path path, Term condition) {
    assume(path, condition, false);
  }

  void assume(Path path, Term condition, boolean isOfAccess) {
    if (condition.isZero() && !path.up().equals(path)) {
      assume(path.up(), terms.not(path.lastCondition()));
      return;
    }
    for (Term part : unknownParts(path, condition)) {
      all.add(new Fact(path, part, isOfAccess || solver.speaksOfBounds(part)));
      note(path, part);
    }
    if (!isKnown(path, condition)) {
      note(path, condition);
    }
  }

  /** Returns whether a condition was assumed, in so many words, wherever the path holds. */
  boolean isKnown(Path path, Term condition) {
    if (path.has(condition)) {
      return true;
    }
    List<Path> places = known.getOrDefault(condition, List.of());
    for (int i = places.size() - 1; i >= 0; i--) {
      if (path.implies(places.get(i))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns whether a condition is proved to hold on a path.
   *
   * @param undefs the leaves that the target reads to compute the condition
   */
  boolean entails(Path path, Term condition, Set<Term> undefs, LocalSolver.Effort effort) {
    for (Term part : unknownParts(path, condition)) {
      if (!solver.isImpossible(this, path, terms.not(part), undefs, effort)) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether a condition is proved to hold on a path wherever {@code premise} does. */
  boolean entails(
      Path path, Term premise, Term condition, Set<Term> undefs, LocalSolver.Effort effort) {
    if (unknownParts(path, condition).isEmpty()) {
      return true;
    }
    return path.and(premise).map(both -> entails(both, condition, undefs, effort)).orElse(true);
  }

  boolean isImpossible(Path path, LocalSolver.Effort effort) {
    return solver.isImpossible(this, path, terms.bool(true), Set.of(), effort);
  }

  void forgetFailures() {
    solver.forgetFailures();
  }

  private void note(Path path, Term condition) {
    known.computeIfAbsent(condition, unused -> new ArrayList<>(1)).add(path);
  }

  /** Splits a conjunction, without entering the parts that are known. */
  private List<Term> unknownParts(Path path, Term condition) {
    List<Term> parts = new ArrayList<>();
    Set<Term> seen = new HashSet<>();
    for (Deque<Term> work = new ArrayDeque<>(List.of(condition)); !work.isEmpty(); ) {
      Term term = work.pop();
      if (!seen.add(term) || isKnown(path, term)) {
        continue;
      }
      if (term.op() == Op.AND) {
        term.operands().forEach(work::push);
      } else if (term.op() == Op.NOT && term.operand(0).op() == Op.OR) {
        term.operand(0).operands().forEach(operand -> work.push(terms.not(operand)));
      } else {
        parts.add(term);
      }
    }
    return parts;
  }
}
