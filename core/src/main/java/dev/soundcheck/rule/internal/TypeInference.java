package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Opcode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Type inference by unification: merges the expressions of a rule that must have one type, and
 * collects the constraints on each type variable.
 */
final class TypeInference {
  /** Bounds the work for each typing, and the recursion depth of {@link TypingIterator}. */
  private static final int MOST_TYPES = 1000;

  /** A type variable, as a node of a union-find forest. */
  private static final class TypeNode {
    TypeNode parent = this;
    String label = "";
    int fixed;
    int least = 1;
    int step = 1;
    boolean inCode;
    int index = -1;

    TypeNode find() {
      TypeNode root = this;
      while (root.parent != root) {
        root.parent = root.parent.parent;
        root = root.parent;
      }
      return root;
    }
  }

  private record NarrowerThan(TypeNode narrow, TypeNode wide) {}

  private record Occurrence(Expr expr, TypeNode group) {}

  private final List<TypeNode> groups = new ArrayList<>();
  private final Map<String, TypeNode> named = new LinkedHashMap<>();
  private final List<Occurrence> occurrences = new ArrayList<>();
  private final Map<Precondition, Integer> atoms = new HashMap<>();
  private final List<NarrowerThan> orders = new ArrayList<>();
  private final Set<String> predicates = new LinkedHashSet<>();

  /**
   * The operands of the target's comparisons. Nothing in the source keeps a compiler from emitting
   * {@code icmp ult %a, 2} at i1, where the literal wraps, so such a literal does not rule out a
   * width.
   */
  private final Set<Expr> targetCompareOperands =
      Collections.newSetFromMap(new IdentityHashMap<>());

  private TypeInference() {}

  static Types infer(Precondition pre, List<RuleStatement> source, List<RuleStatement> target) {
    TypeInference inference = new TypeInference();
    source.forEach(statement -> inference.statement(statement, false));
    target.forEach(statement -> inference.statement(statement, true));
    pre.atoms().forEach(inference::atom);
    return inference.types(source.get(source.size() - 1));
  }

  private void statement(RuleStatement statement, boolean inTarget) {
    List<Expr> operands = statement.operands();
    List<TypeNode> types = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      types.add(expression(operands.get(i)));
      types.get(i).find().inCode = true;
      annotate(types.get(i), statement.operandTypes().get(i), operands.get(i));
    }
    TypeNode result = named("%" + statement.name());
    annotate(result, statement.resultType(), statement);
    TypeNode first = types.get(0);
    Operation operation = statement.operation();
    if (operation instanceof Operation.Compare compare) {
      unify(first, types.get(1), operands.get(1));
      unify(fixed(1), result, statement);
      if (inTarget) {
        targetCompareOperands.addAll(operands);
      }
      if (compare.fixed().isEmpty()) {
        predicates.add(compare.predicate());
      }
    } else if (operation instanceof Operation.Extract extract) {
      unify(extract.index() == 0 ? first : fixed(1), result, statement);
    } else if (operation instanceof Operation.Copy) {
      unify(first, result, statement);
    } else if (operation instanceof Operation.Apply apply) {
      switch (apply.opcode().shape()) {
        case EXTEND -> orders.add(new NarrowerThan(first, result));
        case TRUNCATE -> orders.add(new NarrowerThan(result, first));
        case THREE_WAY -> {
          unify(first, types.get(1), operands.get(1));
          result.find().least = Math.max(result.find().least, 2);
        }
        case SELECT -> {
          unify(fixed(1), first, operands.get(0));
          unify(types.get(1), types.get(2), operands.get(2));
          unify(types.get(1), result, statement);
        }
        default -> {
          for (int i = 1; i < operands.size(); i++) {
            unify(first, types.get(i), operands.get(i));
          }
          unify(first, result, statement);
        }
      }
      if (apply.opcode() == Opcode.BSWAP) {
        result.find().step = 16;
      }
    }
  }

  /**
   * A test that is written twice is one query to an analysis, so both occurrences get the same
   * types.
   */
  private void atom(Precondition atom) {
    int start = occurrences.size();
    same(atom.arguments());
    int first = atoms.computeIfAbsent(atom, unused -> start);
    for (int i = 0; start + i < occurrences.size(); i++) {
      Occurrence place = occurrences.get(start + i);
      unify(occurrences.get(first + i).group(), place.group(), place.expr());
    }
  }

  private TypeNode expression(Expr expr) {
    TypeNode group;
    if (expr instanceof Expr.Value || expr instanceof Expr.Symbol) {
      group = named(expr.toString());
    } else if (expr instanceof Expr.Call call) {
      group = call(call);
    } else {
      group = fixed(expr instanceof Expr.Bool ? 1 : 0);
    }
    occurrences.add(new Occurrence(expr, group));
    return group;
  }

  private TypeNode call(Expr.Call call) {
    TypeNode argument = same(call.arguments());
    Builtin function = call.function();
    if (function.isCount()) {
      return fixed(0);
    }
    if (function != Builtin.ZEXT && function != Builtin.SEXT && function != Builtin.TRUNC) {
      return argument;
    }
    TypeNode result = fixed(0);
    orders.add(
        function == Builtin.TRUNC
            ? new NarrowerThan(result, argument)
            : new NarrowerThan(argument, result));
    return result;
  }

  private TypeNode same(List<Expr> expressions) {
    TypeNode group = fixed(0);
    expressions.forEach(expr -> unify(group, expression(expr), expr));
    return group;
  }

  private void annotate(TypeNode group, String type, Object place) {
    if (type.matches("i[0-9]+")) {
      unify(fixed(Integer.parseInt(type.substring(1))), group, place);
    } else if (!type.isEmpty()) {
      unify(group, named.computeIfAbsent("type " + type, unused -> fixed(0)), place);
    }
  }

  private TypeNode named(String name) {
    return named.computeIfAbsent(
        name,
        unused -> {
          TypeNode group = fixed(0);
          group.label = name;
          group.inCode = true;
          return group;
        });
  }

  private TypeNode fixed(int width) {
    TypeNode group = new TypeNode();
    group.fixed = width;
    groups.add(group);
    return group;
  }

  private static void unify(TypeNode expected, TypeNode found, Object place) {
    TypeNode a = expected.find();
    TypeNode b = found.find();
    if (a.fixed != 0 && b.fixed != 0 && a.fixed != b.fixed) {
      String what = place instanceof RuleStatement statement ? "%" + statement.name() : "" + place;
      throw RuleError.at(
          place,
          what + " is i" + b.fixed + ", but must be i" + a.fixed + " here: the rule has no typing");
    }
    b.parent = a;
    a.fixed = Math.max(a.fixed, b.fixed);
    a.least = Math.max(a.least, b.least);
    a.step = Math.max(a.step, b.step);
    a.inCode |= b.inCode;
    a.label = a.label.isEmpty() ? b.label : a.label;
  }

  private void fitLiterals() {
    for (Occurrence place : occurrences) {
      if (place.expr() instanceof Expr.Literal literal) {
        TypeNode group = place.group().find();
        int bits = literal.bits();
        if (group.fixed != 0 && bits > group.fixed) {
          throw RuleError.at(
              literal, literal + " does not fit i" + group.fixed + ": the rule has no typing");
        }
        group.least = Math.max(group.least, targetCompareOperands.contains(literal) ? 1 : bits);
      }
    }
  }

  private Types types(RuleStatement last) {
    fitLiterals();
    List<TypeNode> roots = groups.stream().map(TypeNode::find).distinct().toList();
    if (roots.size() > MOST_TYPES) {
      throw RuleError.at(last, "a rule may have at most " + MOST_TYPES + " types");
    }
    for (int i = 0; i < roots.size(); i++) {
      roots.get(i).index = i;
    }
    List<Types.Variable> variables = new ArrayList<>();
    for (TypeNode root : roots) {
      List<Integer> narrower =
          orders.stream()
              .filter(order -> order.wide().find() == root)
              .map(order -> order.narrow().find().index)
              .toList();
      boolean bounded = orders.stream().anyMatch(order -> order.narrow().find() == root);
      variables.add(
          new Types.Variable(
              root.label.isEmpty() ? "type" + root.index : root.label,
              root.fixed,
              root.least,
              root.step,
              root.fixed == 0 && !root.inCode && !bounded,
              narrower));
    }
    Map<String, Integer> byName = new HashMap<>();
    named.forEach((name, group) -> byName.put(name, group.find().index));
    IdentityHashMap<Expr, Integer> byPlace = new IdentityHashMap<>();
    occurrences.forEach(place -> byPlace.put(place.expr(), place.group().find().index));
    return new Types(variables, byName, byPlace, List.copyOf(predicates));
  }
}
