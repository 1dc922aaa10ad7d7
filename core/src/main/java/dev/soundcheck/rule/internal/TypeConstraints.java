package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.rule.internal.TypeNode.Sort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The type variables of a rule and the constraints between them, from which its {@link Types}
 * follow.
 */
final class TypeConstraints {
  /** Bounds the work for each typing, and the recursion depth of {@link TypingIterator}. */
  private static final int MOST_TYPES = 1000;

  /** Every choice of formats for the free float types is held at once. */
  private static final int MOST_FLOAT_TYPES = 5;

  /** An expression, and its type at one place in the rule. */
  record Occurrence(Expr expr, TypeNode group) {}

  private record NarrowerThan(TypeNode narrow, TypeNode wide) {}

  private record Bitcast(TypeNode from, TypeNode to, RuleStatement statement) {}

  private final List<TypeNode> groups = new ArrayList<>();
  private final Map<String, TypeNode> named = new LinkedHashMap<>();
  private final List<Occurrence> occurrences = new ArrayList<>();
  private final List<NarrowerThan> orders = new ArrayList<>();
  private final List<Bitcast> bitcasts = new ArrayList<>();

  /**
   * The operands of the target's comparisons. Nothing in the source keeps a compiler from emitting
   * {@code icmp ult %a, 2} at i1, where the literal wraps, so such a literal does not rule out a
   * width.
   */
  private final Set<Expr> targetCompareOperands =
      Collections.newSetFromMap(new IdentityHashMap<>());

  /** Returns the type of a register or a symbol. */
  TypeNode named(String name) {
    return named.computeIfAbsent(
        name,
        unused -> {
          TypeNode group = fixed(0);
          group.label = name;
          group.inCode = true;
          return group;
        });
  }

  /** As {@link #named}, for a name that messages do not show. */
  TypeNode unlabelled(String name) {
    return named.computeIfAbsent(name, unused -> fixed(0));
  }

  /** Returns a new variable for an integer of {@code width} bits, or for any type if that is 0. */
  TypeNode fixed(int width) {
    TypeNode group = new TypeNode();
    group.fixed = width;
    group.sort = width == 0 ? Sort.OPEN : Sort.INTEGER;
    groups.add(group);
    return group;
  }

  void occurs(Expr expr, TypeNode type) {
    occurrences.add(new Occurrence(expr, type));
  }

  /** Returns a view of the occurrences, which grows with them. */
  List<Occurrence> occurrences() {
    return Collections.unmodifiableList(occurrences);
  }

  void narrowerThan(TypeNode narrow, TypeNode wide) {
    orders.add(new NarrowerThan(narrow, wide));
  }

  void bitcast(TypeNode from, TypeNode to, RuleStatement statement) {
    bitcasts.add(new Bitcast(from, to, statement));
  }

  void mayWrap(List<Expr> operands) {
    targetCompareOperands.addAll(operands);
  }

  /** A bitcast with a pointer on one side has one on the other, and says nothing of widths. */
  void settlePointerCasts() {
    for (int before = -1; before != bitcasts.size(); ) {
      before = bitcasts.size();
      for (Bitcast cast : List.copyOf(bitcasts)) {
        if (cast.from().find().sort == Sort.POINTER || cast.to().find().sort == Sort.POINTER) {
          TypeNode.require(Sort.POINTER, cast.from(), cast.statement().operands().get(0));
          TypeNode.require(Sort.POINTER, cast.to(), cast.statement());
          bitcasts.remove(cast);
        }
      }
    }
  }

  /**
   * Numbers the type variables that unification has left, each with the widths or formats it can
   * have.
   *
   * @param last where an error about the whole rule is reported
   */
  Types solve(
      RuleStatement last,
      Map<String, List<String>> predicates,
      IdentityHashMap<RuleStatement, List<Precondition.Test>> flagTests) {
    fitLiterals();
    List<TypeNode> roots = groups.stream().map(TypeNode::find).distinct().toList();
    if (roots.size() > MOST_TYPES) {
      throw RuleError.at(last, "a rule may have at most " + MOST_TYPES + " types");
    }
    for (int i = 0; i < roots.size(); i++) {
      roots.get(i).index = i;
    }
    FloatTypes floats = floats(roots, last);
    List<Types.Variable> variables = new ArrayList<>();
    Set<Integer> pointers = new HashSet<>();
    for (TypeNode root : roots) {
      if (root.sort == Sort.POINTER) {
        pointers.add(root.index);
        root.fixed = Pointers.ADDRESS_BITS;
      }
      List<Integer> narrower =
          orders.stream()
              .filter(order -> order.wide().find() == root)
              .map(order -> order.narrow().find().index)
              .toList();
      boolean byFormat =
          root.sort == Sort.FLOAT
              || (root.fixed == 0
                  && floats.bitcasts().stream().anyMatch(cast -> cast.other() == root.index));
      variables.add(
          new Types.Variable(
              root.label.isEmpty() ? "type" + root.index : root.label,
              byFormat ? Types.Variable.BY_FORMAT : root.fixed,
              root.least,
              root.step,
              !byFormat && root.fixed == 0 && !root.inCode && !isBounded(root),
              narrower));
    }
    Map<String, Integer> byName = new HashMap<>();
    named.forEach((name, group) -> byName.put(name, group.find().index));
    IdentityHashMap<Expr, Integer> byPlace = new IdentityHashMap<>();
    occurrences.forEach(place -> byPlace.put(place.expr(), place.group().find().index));
    return new Types(variables, byName, byPlace, predicates, flagTests, floats, pointers);
  }

  private void fitLiterals() {
    for (Occurrence place : occurrences) {
      if (place.expr().isConstant() && place.group().find().sort == Sort.POINTER) {
        throw RuleError.at(
            place.expr(),
            place.expr() + " is a number, but must be a pointer here: use a register or null");
      }
      if (place.expr() instanceof Expr.Literal literal && place.group().find().sort != Sort.FLOAT) {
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

  private boolean isBounded(TypeNode root) {
    return orders.stream().anyMatch(order -> order.narrow().find() == root);
  }

  /** Collects the formats that each float type can have. The roots must have their indices. */
  private FloatTypes floats(List<TypeNode> roots, RuleStatement last) {
    Map<Integer, List<Type.Floating>> formats = new TreeMap<>();
    Set<Integer> free = new TreeSet<>();
    for (TypeNode root : roots) {
      if (root.format != null || (root.sort == Sort.FLOAT && !root.inCode && !isBounded(root))) {
        formats.put(
            root.index,
            new ArrayList<>(List.of(Objects.requireNonNullElse(root.format, Type.Floating.FP128))));
      } else if (root.sort == Sort.FLOAT) {
        formats.put(root.index, new ArrayList<>(FloatTypes.FORMATS));
        free.add(root.index);
      }
    }
    if (free.size() > MOST_FLOAT_TYPES) {
      throw RuleError.at(last, "a rule may have at most " + MOST_FLOAT_TYPES + " free float types");
    }
    for (Occurrence place : occurrences) {
      TypeNode root = place.group().find();
      List<Type.Floating> allowed = formats.get(root.index);
      if (allowed != null && place.expr().isLiteral()) {
        allowed.removeIf(format -> !FloatConstants.fits(place.expr(), format));
        if (allowed.isEmpty()) {
          throw RuleError.at(
              place.expr(),
              place.expr()
                  + " does not fit "
                  + TypeNode.describe(root)
                  + ": the rule has no typing");
        }
      }
    }
    List<FloatTypes.Bitcast> casts = new ArrayList<>();
    for (Bitcast cast : bitcasts) {
      int from = cast.from().find().index;
      int to = cast.to().find().index;
      if (!formats.containsKey(from) && !formats.containsKey(to)) {
        throw RuleError.unsupported(cast.statement(), "a bitcast of no float");
      }
      casts.add(
          formats.containsKey(from)
              ? new FloatTypes.Bitcast(from, to)
              : new FloatTypes.Bitcast(to, from));
      // Not every i80 is an ordinary x86_fp80.
      for (int side : List.of(from, to)) {
        List<Type.Floating> allowed = formats.get(side);
        if (allowed != null && allowed.remove(Type.Floating.X86_FP80) && allowed.isEmpty()) {
          throw RuleError.unsupported(cast.statement(), "a bitcast of x86_fp80");
        }
      }
    }
    return new FloatTypes(formats, free, casts);
  }
}
