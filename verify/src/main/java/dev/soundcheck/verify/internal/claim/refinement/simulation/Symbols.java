package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes variables and uninterpreted functions by key. A key gives the same term in each round of a
 * proof, so that what the solver has answered is remembered.
 */
final class Symbols {
  private final Terms terms;
  private final Map<Object, Term> variables = new HashMap<>();
  private final Map<Object, Integer> numbers = new HashMap<>();
  private final List<Object> functions = new ArrayList<>();
  private final Map<Term, Object> keys = new HashMap<>();
  private final Map<Term, Integer> births = new HashMap<>();

  Symbols(Terms terms) {
    this.terms = terms;
  }

  Terms terms() {
    return terms;
  }

  Term variable(Object key, int width) {
    Term variable =
        variables.computeIfAbsent(
            List.of(key, width), unused -> terms.variable("v" + keys.size(), width));
    keys.put(variable, key);
    births.putIfAbsent(variable, now());
    return variable;
  }

  Term apply(Object function, int width, Term... operands) {
    Integer number = numbers.get(function);
    if (number == null) {
      number = functions.size();
      functions.add(function);
      numbers.put(function, number);
    }
    return terms.uninterpreted(number, width, List.of(operands));
  }

  /** Returns the key of a variable or of an application's function, if the term is either. */
  @Nullable Object keyOf(Term term) {
    return term.op() == Op.UNINTERPRETED ? functions.get(term.low()) : keys.get(term);
  }

  void startRound() {
    births.clear();
  }

  /** Returns a time that is later than each variable that this round has asked for. */
  int now() {
    return births.size();
  }

  Stream<Term> bornBefore(int time) {
    return births.entrySet().stream()
        .filter(birth -> birth.getValue() < time)
        .map(Map.Entry::getKey);
  }

  /** Returns whether this round had asked for each variable of a term before {@code time}. */
  boolean isOlder(Term term, int time) {
    return Dag.variables(term).stream().allMatch(each -> births.getOrDefault(each, time) < time);
  }
}
