package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Substitution;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Decides a goal from the terms and facts near it, so that the cost follows the change and not the
 * function. A term that is too far away becomes a free variable, as at a cut point in the
 * equivalence checking of circuits. That only adds models, so an unsatisfiable query is a proof. A
 * satisfiable one is asked again over a wider window.
 */
final class LocalSolver {
  /** How far a query may be widened. */
  enum Effort {
    /** The goal alone, without the meaning of the conditions by which it chooses. */
    SKELETON(16, 0, 0, 50),
    /** The goal alone. */
    GOAL(8, 0, 0, 100),
    /** Also the facts that share a term with it. */
    NEAR(10, 1, 24, 150),
    /** Also what those lead to, and the meaning of loads and bounds. */
    WIDE(14, 2, 60, 400),
    /** Much deeper terms. */
    DEEP(30, 2, 60, 1000),
    /** Nearly everything, with all that is known of addresses. */
    ALL(40, 3, 200, 5000);

    final int depth;
    final int rounds;
    final int facts;
    final long millis;

    Effort(int depth, int rounds, int facts, long millis) {
      this.depth = depth;
      this.rounds = rounds;
      this.facts = facts;
      this.millis = millis;
    }
  }

  /** How deep a fact is searched for the terms that make it relevant. */
  private static final int FACT_DEPTH = 8;

  private static final int MOST_CONGRUENT = 12;

  /** The most of the remaining time that one query may take, if the proof fails without it. */
  private static final double GOAL_SHARE = 0.4;

  /** The same for a guess. Most that are right are proved at once. */
  private static final double GUESS_SHARE = 0.08;

  private final Terms terms;
  private final Symbols symbols;
  private final Solver solver;
  private final Map<Term, Term> cutPoints = new HashMap<>();
  private final Map<Term, Boolean> answers = new HashMap<>();
  private final Map<Term, Set<Term>> neighbours = new HashMap<>();

  /** The questions that were not worth all effort, and that a later round is not to ask again. */
  private final Set<List<Object>> failedGuesses = new HashSet<>();

  private boolean isGuessing;

  LocalSolver(Symbols symbols, Solver solver) {
    this.terms = symbols.terms();
    this.symbols = symbols;
    this.solver = solver;
  }

  /**
   * @param undefs the leaves that the target reads to compute the condition
   */
  boolean isImpossible(Facts facts, Path path, Term condition, Set<Term> undefs, Effort most) {
    if (solver.deadline().hasPassed()) {
      throw new Unprovable(TimeLimit.RAN_OUT);
    }
    List<Object> guess = List.of(path, condition, most);
    if (failedGuesses.contains(guess)) {
      return false;
    }
    boolean tiesLoads = Undefs.mayTieLoads(symbols, undefs);
    for (Effort effort : Effort.values()) {
      if (effort.compareTo(most) > 0
          || (effort == Effort.SKELETON
              && neighbours(condition).stream().noneMatch(term -> term.op() == Op.ITE))) {
        continue;
      }
      Term query = new Window(facts, path, effort, tiesLoads).query(condition);
      if (isUnsatisfiable(query, effort)) {
        return true;
      }
      if (isGuessing && effort == Effort.NEAR && !answers.containsKey(query)) {
        break; // Time ran out, and a wider window would take longer still.
      }
    }
    if (most.compareTo(Effort.DEEP) < 0) {
      failedGuesses.add(guess);
    }
    return false;
  }

  /** Does work whose questions are guesses, which a proof may well do without. */
  <T> T guessing(Supplier<T> work) {
    isGuessing = true;
    try {
      return work.get();
    } finally {
      isGuessing = false;
    }
  }

  /** Lets each question be asked again, as there are more facts. */
  void forgetFailures() {
    failedGuesses.clear();
  }

  private boolean isUnsatisfiable(Term query, Effort effort) {
    Boolean known = answers.get(query);
    if (known != null) {
      return known;
    }
    Answer answer =
        solver
            .until(
                solver
                    .deadline()
                    .share(isGuessing ? GUESS_SHARE : GOAL_SHARE)
                    .atMost(effort.millis))
            .solve(terms, query);
    if (!(answer instanceof Answer.Unknown)) {
      answers.put(query, answer instanceof Answer.Unsat);
    }
    return answer instanceof Answer.Unsat;
  }

  /** Returns what it costs to look at a term's operands. */
  private static int cost(Term term) {
    if (term.op() == Op.NOT
        || term.op() == Op.ZEXT
        || term.op() == Op.SEXT
        || term.op() == Op.EXTRACT) {
      return 0;
    }
    boolean isHard = term.op().isFloat() || term.op().isMultiplicative();
    return isHard ? 4 : term.width() == 1 && term.operand(0).width() == 1 ? 1 : 2;
  }

  boolean speaksOfBounds(Term fact) {
    return neighbours(fact).stream()
        .anyMatch(term -> symbols.keyOf(term) instanceof Provenance.InBounds);
  }

  /** Returns the terms that a fact speaks of. */
  private Set<Term> neighbours(Term fact) {
    return neighbours.computeIfAbsent(
        fact,
        unused -> {
          Map<Term, Integer> reached = new HashMap<>();
          reach(
              fact,
              FACT_DEPTH,
              reached,
              term -> symbols.keyOf(term) instanceof Provenance.InBounds);
          return reached.keySet();
        });
  }

  /** Notes the terms within {@code depth} of a root, each with the depth that is left below it. */
  private static void reach(
      Term root, int depth, Map<Term, Integer> reached, Predicate<Term> opens) {
    Deque<Map.Entry<Term, Integer>> work = new ArrayDeque<>(List.of(Map.entry(root, depth)));
    while (!work.isEmpty()) {
      Term term = work.peek().getKey();
      int left = work.poll().getValue();
      if (term.isConstant() || reached.getOrDefault(term, -1) >= left) {
        continue;
      }
      reached.put(term, left);
      if (left > 0 && (term.op() != Op.UNINTERPRETED || opens.test(term))) {
        term.operands()
            .forEach(operand -> work.add(Map.entry(operand, Math.max(0, left - cost(term)))));
      }
    }
  }

  /** The part of the terms and facts that one query sees. */
  private final class Window {
    private final Facts facts;
    private final Path path;
    private final Effort effort;
    private final boolean tiesLoads;
    private final Map<Term, Integer> reached = new LinkedHashMap<>();
    private final Set<Term> conjuncts = new LinkedHashSet<>();
    private final Set<Term> defined = new HashSet<>();
    private final Map<Object, List<Term>> applications = new HashMap<>();
    private boolean needsBounds;

    Window(Facts facts, Path path, Effort effort, boolean tiesLoads) {
      this.facts = facts;
      this.path = path;
      this.effort = effort;
      this.tiesLoads = tiesLoads;
    }

    Term query(Term goal) {
      if (goal.isConstant()) {
        // The path itself is in question, and its latest conditions are the likeliest cause.
        path.conditions().stream()
            .limit(4 + effort.facts / 4)
            .forEach(each -> add(each, effort.depth));
      }
      add(goal, effort.depth);
      needsBounds = effort == Effort.ALL || speaksOfBounds(goal);
      for (int round = 0; round < effort.rounds; round++) {
        addDefinitions();
        addFacts();
      }
      addDefinitions();
      return abstracted();
    }

    private void add(Term condition, int depth) {
      if (conjuncts.add(condition)) {
        reach(condition, depth, reached, term -> false);
        if (effort == Effort.SKELETON) {
          cutSelectors();
        }
      }
    }

    private void cutSelectors() {
      List<Term> selectors =
          reached.keySet().stream()
              .filter(term -> term.op() == Op.ITE && term.width() > 1)
              .map(term -> term.operand(0))
              .toList();
      for (Term connective :
          Dag.postOrder(selectors, term -> term.width() > 1 || !reached.containsKey(term))) {
        if (connective.operands().stream().anyMatch(operand -> operand.width() > 1)) {
          reached.put(connective, 0);
        }
      }
    }

    private void addFacts() {
      List<Term> relevant = new ArrayList<>();
      path.conditions().stream()
          .filter(this::isRelevant)
          .limit(effort.facts)
          .forEach(relevant::add);
      List<Term> guarded = new ArrayList<>();
      for (int i = facts.all().size() - 1; i >= 0 && relevant.size() < effort.facts; i--) {
        Facts.Fact fact = facts.all().get(i);
        if ((needsBounds || !fact.isOfAccess())
            && (fact.condition().isConstant() || isRelevant(fact.condition()))) {
          Term guard = fact.path().given(path);
          if (!guard.isZero()) {
            (guard.isOnes() ? relevant : guarded).add(terms.implies(guard, fact.condition()));
          }
        }
      }
      guarded.sort(Comparator.comparingInt(fact -> neighbours(fact).size()));
      guarded.stream()
          .filter(fact -> !conjuncts.contains(fact))
          .limit(effort.facts / 2)
          .forEach(relevant::add);
      relevant.forEach(fact -> add(fact, Math.max(FACT_DEPTH, effort.depth - 4)));
    }

    private boolean isRelevant(Term fact) {
      return !conjuncts.contains(fact) && neighbours(fact).stream().anyMatch(reached::containsKey);
    }

    private void addDefinitions() {
      for (boolean grew = effort.compareTo(Effort.WIDE) >= 0; grew; ) {
        grew = false;
        for (Map.Entry<Term, Integer> entry : new ArrayList<>(reached.entrySet())) {
          Term term = entry.getKey();
          int left = entry.getValue();
          Object key = symbols.keyOf(term);
          boolean isFree =
              key instanceof Memories.Loaded loaded
                  ? !tiesLoads && loaded.mayBeUndef()
                  : key instanceof Provenance.InBounds && !needsBounds;
          if (key != null
              && left > 0
              && !isFree
              && defined.size() < 4 * effort.facts
              && defined.add(term)) {
            addLemma(facts.lemma(term, path), left);
            addCongruence(term, key);
            grew = true;
          }
        }
      }
    }

    /** The terms of a lemma get the depth of the term that it defines, after a few connectives. */
    private void addLemma(Term lemma, int left) {
      add(lemma, Math.min(effort.depth, left + 8));
    }

    /** Loads are compared only within one memory. */
    private void addCongruence(Term term, Object function) {
      if (term.op() != Op.UNINTERPRETED || function instanceof Provenance.InBounds) {
        return;
      }
      Object group =
          function instanceof Memories.Loaded ? List.of(function, term.operand(0)) : function;
      List<Term> earlier = applications.computeIfAbsent(group, unused -> new ArrayList<>());
      for (Term other : earlier.subList(0, Math.min(MOST_CONGRUENT, earlier.size()))) {
        List<Term> same = new ArrayList<>();
        for (int i = 0; i < term.operands().size(); i++) {
          same.add(terms.eq(term.operand(i), other.operand(i)));
        }
        add(terms.implies(terms.all(same), terms.eq(term, other)), effort.depth);
      }
      earlier.add(term);
    }

    private Term abstracted() {
      Map<Term, Term> cut = new HashMap<>();
      reached.forEach(
          (term, left) -> {
            if (term.op() == Op.UNINTERPRETED || (left == 0 && !term.operands().isEmpty())) {
              cut.put(term, cutPoint(term));
            }
          });
      Substitution abstraction = new Substitution(terms, cut);
      List<Term> parts = new ArrayList<>();
      for (Term term : reached.keySet()) {
        if (term.width() == 1 && term.op() != Op.NOT) {
          Stream.of(term, terms.not(term))
              .filter(each -> facts.isKnown(path, each))
              .forEach(parts::add);
        }
      }
      List<Term> rest = new ArrayList<>(conjuncts);
      Collections.reverse(rest);
      parts.addAll(rest);
      return terms.all(parts.stream().map(abstraction::apply).toList());
    }

    /** The variable keeps the bits that the term is known to have. */
    private Term cutPoint(Term term) {
      return cutPoints.computeIfAbsent(
          term,
          unused -> {
            int width = term.width();
            Term free =
                symbols.keyOf(term) instanceof Provenance.Bound
                    ? terms.address("bound", width)
                    : terms.variable("cut" + term.id(), width);
            return terms.or(
                terms.and(free, terms.constant(width, term.known().max(width))),
                terms.constant(width, term.known().ones()));
          });
    }
  }
}
