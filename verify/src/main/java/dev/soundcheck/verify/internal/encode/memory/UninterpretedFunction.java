package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A function of which nothing is known, by Ackermann's reduction: each application is a variable,
 * and {@link #congruence} says that equal arguments give equal results.
 */
final class UninterpretedFunction {
  private final Terms terms;
  private final Supplier<Term> variables;

  private final Map<List<Term>, Term> applications = new LinkedHashMap<>();

  UninterpretedFunction(Terms terms, String name, int width) {
    this(terms, () -> terms.variable(name, width));
  }

  UninterpretedFunction(Terms terms, Supplier<Term> variables) {
    this.terms = terms;
    this.variables = variables;
  }

  Term apply(List<Term> arguments) {
    return applications.computeIfAbsent(arguments, unused -> variables.get());
  }

  boolean isApplied(List<Term> arguments) {
    return applications.containsKey(arguments);
  }

  /** Gives a new application a term in place of a variable of its own. */
  void define(List<Term> arguments, Term result) {
    applications.put(arguments, result);
  }

  /** Returns each list of arguments with its result, oldest first. */
  Map<List<Term>, Term> applications() {
    return Collections.unmodifiableMap(applications);
  }

  /** Returns the function that {@code model} gives, at the arguments to which it is applied. */
  Map<List<BigInteger>, BigInteger> in(Model model) {
    Map<List<BigInteger>, BigInteger> table = new LinkedHashMap<>();
    applications.forEach(
        (arguments, result) -> table.put(values(arguments, model), model.value(result)));
    return table;
  }

  /**
   * Adds the congruence of each two applications that {@code model} gives equal arguments, or with
   * {@code all} of any two.
   *
   * @param matters which results to look at
   */
  void congruence(Model model, Predicate<Term> matters, boolean all, Collection<Term> lemmas) {
    Map<List<BigInteger>, List<List<Term>>> groups = new HashMap<>();
    applications.forEach(
        (arguments, result) -> {
          if (!matters.test(result)) {
            return;
          }
          List<List<Term>> group =
              groups.computeIfAbsent(
                  all ? List.of() : values(arguments, model), unused -> new ArrayList<>());
          for (List<Term> other : group) {
            Term same = terms.bool(true);
            for (int i = 0; i < arguments.size() && !same.isZero(); i++) {
              same =
                  terms.and(
                      same,
                      i > 0 && i == arguments.size() - 1
                          ? Distance.between(terms, other.get(i), arguments.get(i)).is(terms, 0)
                          : terms.eq(arguments.get(i), other.get(i)));
            }
            if (!same.isZero()) {
              lemmas.add(terms.implies(same, terms.eq(result, apply(other))));
            }
          }
          group.add(arguments);
        });
  }

  /**
   * Returns that each application is as {@code table} says, and {@code otherwise} at other
   * arguments.
   */
  List<Term> is(Map<List<Long>, Long> table, long otherwise) {
    List<Term> facts = new ArrayList<>();
    applications.forEach(
        (arguments, result) -> {
          Term value = terms.constant(result.width(), otherwise);
          for (Map.Entry<List<Long>, Long> row : table.entrySet()) {
            Term here =
                terms.all(
                    IntStream.range(0, arguments.size())
                        .mapToObj(i -> terms.is(arguments.get(i), row.getKey().get(i)))
                        .toList());
            value = terms.ite(here, terms.constant(result.width(), row.getValue()), value);
          }
          facts.add(terms.eq(result, value));
        });
    return facts;
  }

  private static List<BigInteger> values(List<Term> arguments, Model model) {
    return arguments.stream().map(model::value).toList();
  }
}
