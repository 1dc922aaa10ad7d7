package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * The type variables of a rule: which expressions share each variable, and its constraints. A free
 * type is a variable whose width or format the rule does not fix. A type is an integer unless
 * something in the rule makes it a float or a pointer.
 *
 * <p>A type that only constant expressions have, and that nothing bounds from above, is not free.
 * Both sides of {@code log2(C) < width(C)} have such a type. It is i64, or as much wider as an
 * extension to it needs, so that counts compare as the numbers they are.
 */
public final class Types {
  /**
   * One type.
   *
   * @param fixed its width, or 0, or {@link #BY_FORMAT}
   * @param step what its width is a multiple of
   * @param defaulted whether only constant expressions have this type, which is then at least i64
   * @param narrower the variables that must be narrower
   */
  public record Variable(
      String label, int fixed, int least, int step, boolean defaulted, List<Integer> narrower) {
    /** The width of a float, and of an integer that is only known to be a float's bits. */
    static final int BY_FORMAT = -1;

    /** Returns whether this is an integer whose width is to be chosen. */
    public boolean isFree() {
      return fixed == 0 && !defaulted;
    }
  }

  private final List<Variable> variables;
  private final Map<String, Integer> byName;
  private final IdentityHashMap<Expr, Integer> byPlace;
  private final Map<String, List<String>> predicates;
  private final IdentityHashMap<RuleStatement, List<Precondition.Test>> flagTests;
  private final FloatTypes floats;
  private final Set<Integer> pointers;

  Types(
      List<Variable> variables,
      Map<String, Integer> byName,
      IdentityHashMap<Expr, Integer> byPlace,
      Map<String, List<String>> predicates,
      IdentityHashMap<RuleStatement, List<Precondition.Test>> flagTests,
      FloatTypes floats,
      Set<Integer> pointers) {
    this.pointers = pointers;
    this.flagTests = flagTests;
    this.floats = floats;
    this.variables = List.copyOf(variables);
    this.byName = byName;
    this.byPlace = byPlace;
    this.predicates = predicates;
  }

  /**
   * Returns each typing whose free integers are from {@code min} to {@code max} bits wide, in every
   * format. They are made on demand, in the order of {@link Typing#widest()}.
   */
  public Iterable<Typing> typings(int min, int max) {
    return () -> typings(min, min, max, Map.of(), Map.of(), Map.of());
  }

  /** Returns those of {@link #typings} whose widest free integer has {@code widest} bits. */
  public Stream<Typing> typingsAt(int min, int widest) {
    Iterable<Typing> typings = () -> typings(min, widest, widest, Map.of(), Map.of(), Map.of());
    return StreamSupport.stream(typings.spliterator(), false);
  }

  /**
   * Returns whether casts to written types keep every free integer at {@code max} bits or fewer.
   */
  public boolean isBoundedBy(int max) {
    Set<Integer> bounded = new HashSet<>();
    Deque<Variable> above = new ArrayDeque<>();
    variables.stream().filter(v -> v.fixed() > 0 && v.fixed() <= max + 1).forEach(above::add);
    while (!above.isEmpty()) {
      above.remove().narrower().stream()
          .filter(bounded::add)
          .map(variables::get)
          .forEach(above::add);
    }
    return IntStream.range(0, variables.size())
        .allMatch(v -> !variables.get(v).isFree() || bounded.contains(v));
  }

  /**
   * Returns each way to choose all of {@link #predicates()}, unless there are more than {@code
   * most}.
   */
  public Optional<List<Map<String, String>>> predicateChoices(int most) {
    List<Map<String, String>> choices = List.of(Map.of());
    for (Map.Entry<String, List<String>> variable : predicates.entrySet()) {
      List<Map<String, String>> more = new ArrayList<>();
      for (Map<String, String> earlier : choices) {
        for (String option : variable.getValue()) {
          more.add(new HashMap<>(earlier));
          more.get(more.size() - 1).put(variable.getKey(), option);
        }
      }
      if (more.size() > most) {
        return Optional.empty();
      }
      choices = more;
    }
    return Optional.of(choices);
  }

  private Iterator<Typing> typings(
      int min,
      int firstLevel,
      int max,
      Map<Integer, Integer> widths,
      Map<Integer, Type.Floating> formats,
      Map<String, String> pinned) {
    List<Iterator<Typing>> parts = new ArrayList<>();
    for (Map<Integer, Type.Floating> chosen : floats.assignments()) {
      Optional<Map<Integer, Integer>> sizes = floats.sizes(chosen);
      if (sizes.isPresent() && chosen.entrySet().containsAll(formats.entrySet())) {
        Map<Integer, Integer> known = new HashMap<>(widths);
        if (sizes.get().entrySet().stream()
            .allMatch(
                size ->
                    known
                        .computeIfAbsent(size.getKey(), unused -> size.getValue())
                        .equals(size.getValue()))) {
          parts.add(new TypingIterator(this, min, firstLevel, max, known, chosen, pinned));
        }
      }
    }
    return parts.size() == 1 ? parts.get(0) : new MergedTypings(parts);
  }

  /**
   * Returns each typing whose free integers all have one of {@code widths}. With two widths in
   * ascending order, they come in the order of {@link Typing#widest()}.
   */
  Stream<Typing> typingsAmong(List<Integer> widths) {
    return typingsAmong(widths, Map.of(), 0);
  }

  private Stream<Typing> typingsAmong(
      List<Integer> widths, Map<Integer, Integer> chosen, int next) {
    if (next == variables.size()) {
      int max = chosen.values().stream().reduce(1, Math::max);
      Iterable<Typing> all = () -> typings(1, 1, max, chosen, Map.of(), Map.of());
      return StreamSupport.stream(all.spliterator(), false);
    }
    if (!variables.get(next).isFree()) {
      return typingsAmong(widths, chosen, next + 1);
    }
    return widths.stream()
        .flatMap(
            width -> {
              Map<Integer, Integer> more = new HashMap<>(chosen);
              more.put(next, width);
              return typingsAmong(widths, more, next + 1);
            });
  }

  /** As {@link #solveTypes}, where only the widths of integers are known. */
  public Optional<Typing> solve(Map<String, Integer> widths, Map<String, String> chosen) {
    Map<String, Type> types = new HashMap<>();
    widths.forEach((name, width) -> types.put(name, new Type.Int(width)));
    return solveTypes(types, chosen);
  }

  /**
   * Returns the narrowest typing that agrees with what is known, if there is one.
   *
   * @param types by names such as {@code %x} and {@code C1}, or those of {@link Typing#free()}
   * @param chosen some of {@link Typing#predicates()}
   */
  public Optional<Typing> solveTypes(Map<String, Type> types, Map<String, String> chosen) {
    Map<Integer, Type> given = new HashMap<>();
    Map<Integer, Integer> known = new HashMap<>();
    Map<Integer, Type.Floating> formats = new HashMap<>();
    for (Map.Entry<String, Type> entry : types.entrySet()) {
      int variable = find(entry.getKey());
      Type type = entry.getValue();
      if (variable < 0
          || !given.computeIfAbsent(variable, unused -> type).equals(type)
          || floats.formats().containsKey(variable) != type instanceof Type.Floating) {
        return Optional.empty();
      }
      if (type instanceof Type.Floating format) {
        formats.put(variable, format);
      } else {
        known.put(variable, type.width());
      }
    }
    for (Map.Entry<String, String> choice : chosen.entrySet()) {
      List<String> options = predicates.get(choice.getKey());
      if (options != null && !options.contains(choice.getValue())) {
        return Optional.empty();
      }
    }
    int max =
        known.values().stream()
            .reduce(floats.bitcasts().isEmpty() ? 1 : Typing.size(Type.Floating.FP128), Math::max);
    for (Variable variable : variables) {
      max = Math.max(max, Math.max(variable.fixed(), variable.least()));
    }
    max += variables.stream().mapToInt(Variable::step).sum();
    Iterator<Typing> typings = typings(1, 1, max, known, formats, chosen);
    return typings.hasNext() ? Optional.of(typings.next()) : Optional.empty();
  }

  /** Returns whether some value or constant of the rule is a float. */
  public boolean hasFloats() {
    return !floats.formats().isEmpty();
  }

  /** Returns whether an expression of the rule, or any mention of a register, is a float. */
  public boolean isFloat(Expr expr) {
    return floats.formats().containsKey(variable(expr));
  }

  boolean hasPointers() {
    return !pointers.isEmpty();
  }

  boolean isPointer(int variable) {
    return pointers.contains(variable);
  }

  /** Returns the name of the type that an {@code alloca} or a {@code getelementptr} counts in. */
  static String elementOf(RuleStatement statement) {
    return "element of " + statement;
  }

  /** Returns the number of free integer types. */
  public int freeCount() {
    return (int) variables.stream().filter(Variable::isFree).count();
  }

  /** Returns whether two registers or symbolic constants, named as written, must have one type. */
  public boolean same(String first, String second) {
    return variable(first) == variable(second);
  }

  /** Returns the type variables, which refer to one another by position. */
  public List<Variable> variables() {
    return variables;
  }

  /** Returns what each of {@link Typing#predicates()} can be. */
  public Map<String, List<String>> predicates() {
    return Collections.unmodifiableMap(predicates);
  }

  /** Returns the tests that ask whether this very statement has a flag that is not written. */
  List<Precondition.Test> flagTests(RuleStatement statement) {
    return flagTests.getOrDefault(statement, List.of());
  }

  FloatTypes floats() {
    return floats;
  }

  int variable(String name) {
    int variable = find(name);
    if (variable < 0) {
      throw new IllegalArgumentException("the rule has no " + name);
    }
    return variable;
  }

  /** Returns the position in {@link #variables()} of the type of an expression of the rule. */
  public int variable(Expr expr) {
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
