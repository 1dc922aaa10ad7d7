package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Comparison;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The type variables of a rule: which expressions share each variable, and its constraints. A free
 * type is a variable whose width the rule does not fix.
 *
 * <p>A type that only constant expressions have, and that nothing bounds from above, is not free.
 * Both sides of {@code log2(C) < width(C)} have such a type. It is i64, or as much wider as an
 * extension to it needs, so that counts compare as the numbers they are.
 */
public final class Types {
  /**
   * One type.
   *
   * @param fixed its width, or 0
   * @param step what its width is a multiple of
   * @param defaulted whether only constant expressions have this type, which is then at least i64
   * @param narrower the variables that must be narrower
   */
  record Variable(
      String label, int fixed, int least, int step, boolean defaulted, List<Integer> narrower) {
    boolean isFree() {
      return fixed == 0 && !defaulted;
    }
  }

  private final List<Variable> variables;
  private final Map<String, Integer> byName;
  private final IdentityHashMap<Expr, Integer> byPlace;
  private final List<String> predicates;

  Types(
      List<Variable> variables,
      Map<String, Integer> byName,
      IdentityHashMap<Expr, Integer> byPlace,
      List<String> predicates) {
    this.variables = List.copyOf(variables);
    this.byName = byName;
    this.byPlace = byPlace;
    this.predicates = predicates;
  }

  /**
   * Returns each typing whose free types are from {@code min} to {@code max} bits wide. They are
   * made on demand, in the order of {@link Typing#widest()}.
   */
  public Iterable<Typing> typings(int min, int max) {
    return () -> new TypingIterator(this, min, max, Map.of(), Map.of());
  }

  /**
   * Returns the narrowest typing that agrees with what is known, if there is one.
   *
   * @param widths by names such as {@code %x} and {@code C1}, or those of {@link Typing#widths()}
   * @param comparisons by {@link Operation.Compare#predicate()}
   */
  public Optional<Typing> solve(Map<String, Integer> widths, Map<String, Comparison> comparisons) {
    Map<Integer, Integer> known = new HashMap<>();
    for (Map.Entry<String, Integer> entry : widths.entrySet()) {
      int variable = find(entry.getKey());
      Integer earlier = known.put(variable, entry.getValue());
      if (variable < 0 || (earlier != null && !earlier.equals(entry.getValue()))) {
        return Optional.empty();
      }
    }
    int max = known.values().stream().reduce(1, Math::max);
    for (Variable variable : variables) {
      max = Math.max(max, Math.max(variable.fixed(), variable.least()));
    }
    max += variables.stream().mapToInt(Variable::step).sum();
    Iterator<Typing> typings = new TypingIterator(this, 1, max, known, comparisons);
    return typings.hasNext() ? Optional.of(typings.next()) : Optional.empty();
  }

  /** Returns the number of free types. */
  public int freeCount() {
    return (int) variables.stream().filter(Variable::isFree).count();
  }

  /** Returns whether two registers or symbolic constants, named as written, must have one type. */
  public boolean same(String first, String second) {
    return variable(first) == variable(second);
  }

  List<Variable> variables() {
    return variables;
  }

  List<String> predicates() {
    return predicates;
  }

  int variable(String name) {
    int variable = find(name);
    if (variable < 0) {
      throw new IllegalArgumentException("the rule has no " + name);
    }
    return variable;
  }

  int variable(Expr expr) {
    Integer variable = byPlace.get(expr);
    return variable != null ? variable : variable(expr.toString());
  }

  private int find(String name) {
    Integer variable = byName.get(name);
    return variable != null
        ? variable
        : variables.stream().map(Variable::label).toList().indexOf(name);
  }
}
