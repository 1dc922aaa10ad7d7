package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.softfloat.internal.FloatClass;
import java.math.BigInteger;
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
import org.jspecify.annotations.Nullable;

/**
 * Type inference by unification: merges the expressions of a rule that must have one type, and
 * collects the constraints on each type variable.
 */
final class TypeInference {
  /** Bounds the work for each typing, and the recursion depth of {@link TypingIterator}. */
  private static final int MOST_TYPES = 1000;

  /** Every choice of formats for the free float types is held at once. */
  private static final int MOST_FLOAT_TYPES = 5;

  private enum Sort {
    /** Nothing has decided yet. Such a type ends up an integer. */
    OPEN,
    INTEGER,
    FLOAT,
    POINTER
  }

  /** A type variable, as a node of a union-find forest. */
  private static final class TypeNode {
    TypeNode parent = this;
    String label = "";
    Sort sort = Sort.OPEN;
    Type.@Nullable Floating format;

    /** What a pointer points to, once something has asked, as in the typed pointers of Alive. */
    @Nullable TypeNode pointee;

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

  private record Bitcast(TypeNode from, TypeNode to, RuleStatement statement) {}

  private record Occurrence(Expr expr, TypeNode group) {}

  private final List<TypeNode> groups = new ArrayList<>();
  private final Map<String, TypeNode> named = new LinkedHashMap<>();
  private final List<Occurrence> occurrences = new ArrayList<>();
  private final Map<Precondition, Integer> atoms = new HashMap<>();
  private final List<NarrowerThan> orders = new ArrayList<>();
  private final Map<String, Integer> secondWidths = new HashMap<>();
  private final List<Bitcast> bitcasts = new ArrayList<>();
  private final List<Occurrence> integersOrPointers = new ArrayList<>();
  private final List<RuleStatement> allocas = new ArrayList<>();
  private final Map<String, List<String>> predicates = new LinkedHashMap<>();
  private final IdentityHashMap<RuleStatement, List<Precondition.Test>> flagTests =
      new IdentityHashMap<>();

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
    inference.settlePointers();
    pre.atoms().forEach(inference::atom);
    pre.atoms().forEach(atom -> inference.flagTest(atom, source));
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
    TypeNode result = statement.hasResult() ? named("%" + statement.name()) : types.get(0);
    annotate(result, statement.resultType(), statement);
    if (statement.operation() instanceof Operation.Memory memory) {
      onMemory(statement, memory, types, result);
      return;
    }
    TypeNode first = types.get(0);
    Operation operation = statement.operation();
    if (operation instanceof Operation.Compare compare) {
      unify(first, types.get(1), operands.get(1));
      unify(fixed(1), result, statement);
      if (inTarget) {
        targetCompareOperands.addAll(operands);
      }
      if (compare.opcode() == Opcode.ICMP) {
        integersOrPointers.add(new Occurrence(operands.get(0), first));
      } else {
        require(Sort.FLOAT, first, operands.get(0));
      }
      List<String> keywords = Operation.Compare.keywords(compare.opcode());
      if (compare.isOpen()
          && !predicates
              .computeIfAbsent(compare.predicate(), unused -> keywords)
              .equals(keywords)) {
        throw RuleError.at(statement, "an icmp and an fcmp cannot share a predicate");
      }
    } else if (operation instanceof Operation.Extract extract) {
      int second = Objects.requireNonNull(secondWidths.get(operands.get(0).toString()));
      unify(extract.index() == 0 || second == 0 ? first : fixed(second), result, statement);
    } else if (operation instanceof Operation.Copy) {
      unify(first, result, statement);
    } else if (!(operation instanceof Operation.Apply apply)) {
      require(Sort.INTEGER, first, operands.get(0));
      require(Sort.INTEGER, result, statement);
    } else {
      sorts(statement, apply, types, result);
      int second = Mnemonics.secondWidth(apply.opcode());
      if (statement.isPair()
          && secondWidths.computeIfAbsent("%" + statement.name(), unused -> second) != second) {
        throw RuleError.at(
            statement, "%" + statement.name() + " is another kind of pair in the source");
      }
      switch (apply.opcode().shape()) {
        case FLOAT_CAST ->
            orders.add(
                apply.opcode() == Opcode.FPEXT
                    ? new NarrowerThan(first, result)
                    : new NarrowerThan(result, first));
        case FLOAT_TO_INT, INT_TO_FLOAT -> {}
        case FLOAT_SCALE -> unify(first, result, statement);
        case FLOAT_CLASS -> {
          if (!(operands.get(1) instanceof Expr.Literal mask)
              || mask.value().andNot(BigInteger.valueOf(FloatClass.ALL)).signum() != 0) {
            throw RuleError.at(
                operands.get(1), "a mask of classes is a number from 0 to " + FloatClass.ALL);
          }
          unify(fixed(Integer.SIZE), types.get(1), mask);
          unify(fixed(1), result, statement);
        }
        case BITCAST -> bitcasts.add(new Bitcast(first, result, statement));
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
   * An access has the type that its pointer points to, unless it is written with {@code ptr} or
   * names its own type, as LLVM's do today.
   */
  private void onMemory(
      RuleStatement statement, Operation.Memory memory, List<TypeNode> types, TypeNode result) {
    List<Expr> operands = statement.operands();
    boolean hasElement = !memory.element().isEmpty();
    switch (memory.opcode()) {
      case LOAD, STORE -> {
        int last = operands.size() - 1;
        require(Sort.POINTER, types.get(last), operands.get(last));
        annotate(result, memory.element(), statement);
        if (!hasElement && !statement.operandTypes().get(last).equals("ptr")) {
          unify(pointee(types.get(last)), result, last == 0 ? statement : operands.get(0));
        }
      }
      case ALLOCA, GEP -> {
        boolean isAlloca = memory.opcode() == Opcode.ALLOCA;
        require(Sort.POINTER, result, statement);
        TypeNode element = named.computeIfAbsent(Types.elementOf(statement), unused -> fixed(0));
        element.find().inCode = true;
        annotate(element, memory.element(), statement);
        if (isAlloca) {
          allocas.add(statement);
        } else {
          require(Sort.POINTER, types.get(0), operands.get(0));
          if (!hasElement) {
            unify(types.get(0), result, statement);
          }
        }
        if (!hasElement) {
          unify(pointee(result), element, statement);
        }
        for (int i = isAlloca ? 0 : 1; i < operands.size(); i++) {
          // An index is signed, so at i1 a literal 1 would step backwards.
          boolean bare =
              statement.operandTypes().get(i).isEmpty()
                  && operands
                      .get(i)
                      .all()
                      .noneMatch(part -> part instanceof Expr.Symbol || part instanceof Expr.Value);
          require(Sort.INTEGER, types.get(i), operands.get(i));
          unify(fixed(bare ? Pointers.ADDRESS_BITS : 0), types.get(i), operands.get(i));
        }
      }
      default -> {
        boolean toPointer = memory.opcode() == Opcode.INTTOPTR;
        require(toPointer ? Sort.INTEGER : Sort.POINTER, types.get(0), operands.get(0));
        require(toPointer ? Sort.POINTER : Sort.INTEGER, result, statement);
      }
    }
  }

  private TypeNode pointee(TypeNode pointer) {
    TypeNode root = pointer.find();
    if (root.pointee == null) {
      root.pointee = fixed(0);
      root.pointee.inCode = true;
      root.pointee.label = root.label.isEmpty() ? "" : "*" + root.label;
    }
    return root.pointee;
  }

  /**
   * Draws the conclusions that depend on which types are pointers, once all statements are seen.
   */
  private void settlePointers() {
    for (RuleStatement alloca : allocas) {
      TypeNode pointee = named("%" + alloca.name()).find().pointee;
      if (pointee != null) {
        unify(pointee, named(Types.elementOf(alloca)), alloca);
      }
    }
    for (int before = -1; before != bitcasts.size(); ) {
      before = bitcasts.size();
      for (Bitcast cast : List.copyOf(bitcasts)) {
        if (cast.from().find().sort == Sort.POINTER || cast.to().find().sort == Sort.POINTER) {
          require(Sort.POINTER, cast.from(), cast.statement().operands().get(0));
          require(Sort.POINTER, cast.to(), cast.statement());
          bitcasts.remove(cast);
        }
      }
    }
    for (Occurrence compared : integersOrPointers) {
      if (compared.group().find().sort != Sort.POINTER) {
        require(Sort.INTEGER, compared.group(), compared.expr());
      }
    }
  }

  /** Requires each operand and the result to be an integer or a float, where the opcode says. */
  private void sorts(
      RuleStatement statement, Operation.Apply apply, List<TypeNode> types, TypeNode result) {
    Shape shape = apply.opcode().shape();
    if (shape == Shape.SELECT || shape == Shape.FREEZE || shape == Shape.BITCAST) {
      require(apply.flags().isEmpty() ? Sort.OPEN : Sort.FLOAT, result, statement);
      return;
    }
    for (int i = 0; i < types.size(); i++) {
      boolean integer =
          !shape.isFloatingPoint()
              || shape == Shape.INT_TO_FLOAT
              || (i == 1 && (shape == Shape.FLOAT_SCALE || shape == Shape.FLOAT_CLASS));
      require(integer ? Sort.INTEGER : Sort.FLOAT, types.get(i), statement.operands().get(i));
    }
    boolean integer =
        !shape.isFloatingPoint() || shape == Shape.FLOAT_TO_INT || shape == Shape.FLOAT_CLASS;
    require(integer ? Sort.INTEGER : Sort.FLOAT, result, statement);
  }

  /** An instruction that a rule matches may have more flags, so a test for one has two answers. */
  private void flagTest(Precondition atom, List<RuleStatement> source) {
    if (!(atom instanceof Precondition.Test test) || test.predicate().flag().isEmpty()) {
      return;
    }
    Flag flag = test.predicate().flag().get();
    Expr subject = test.arguments().get(0);
    RuleStatement statement =
        source.stream()
            .filter(
                s ->
                    subject.equals(new Expr.Value(s.name()))
                        && s.operation().legalFlags().contains(flag))
            .findAny()
            .orElseThrow(
                () ->
                    RuleError.at(
                        subject,
                        subject
                            + " is no instruction of the source that can be "
                            + flag.keyword()));
    if (statement.operation() instanceof Operation.Apply) {
      require(Sort.FLOAT, named(subject.toString()), subject);
    }
    if (!statement.operation().flags().contains(flag)) {
      predicates.put(test.toString(), List.of("false", "true"));
      flagTests.computeIfAbsent(statement, unused -> new ArrayList<>()).add(test);
    }
  }

  /**
   * A test that is written twice is one query to an analysis, so both occurrences get the same
   * types.
   */
  private void atom(Precondition atom) {
    int start = occurrences.size();
    TypeNode type = same(atom.arguments());
    if (atom instanceof Precondition.Test test
        && !test.predicate().isSyntactic()
        && test.predicate().flag().isEmpty()) {
      require(
          test.predicate().isOfFloats() ? Sort.FLOAT : Sort.INTEGER, type, test.arguments().get(0));
    } else if (atom instanceof Precondition.Compare compare
        && RulePrinter.sign(compare.comparison()).startsWith("u")) {
      require(Sort.INTEGER, type, compare.left());
    }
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
      require(expr instanceof Expr.FloatLiteral ? Sort.FLOAT : Sort.OPEN, group, expr);
      require(expr instanceof Expr.Null ? Sort.POINTER : Sort.OPEN, group, expr);
    }
    occurrences.add(new Occurrence(expr, group));
    return group;
  }

  private TypeNode call(Expr.Call call) {
    TypeNode argument = same(call.arguments());
    Builtin function = call.function();
    Sort takes =
        switch (function) {
          case MANTISSA_WIDTH, FPEXT, FPTRUNC, FPTOSI, FPTOUI -> Sort.FLOAT;
          default ->
              function.isArithmetic() || function == Builtin.WIDTH ? Sort.OPEN : Sort.INTEGER;
        };
    require(takes, argument, call.arguments().get(0));
    Sort gives =
        switch (function) {
          case FPEXT, FPTRUNC, SITOFP, UITOFP -> Sort.FLOAT;
          case ZEXT, SEXT, TRUNC, FPTOSI, FPTOUI -> Sort.INTEGER;
          default -> function.isCount() ? Sort.INTEGER : Sort.OPEN;
        };
    if (gives == Sort.OPEN) {
      return argument;
    }
    TypeNode result = fixed(0);
    result.sort = gives;
    switch (function) {
      case ZEXT, SEXT, FPEXT -> orders.add(new NarrowerThan(argument, result));
      case TRUNC, FPTRUNC -> orders.add(new NarrowerThan(result, argument));
      default -> {}
    }
    return result;
  }

  private TypeNode same(List<Expr> expressions) {
    TypeNode group = fixed(0);
    expressions.forEach(expr -> unify(group, expression(expr), expr));
    return group;
  }

  private void annotate(TypeNode group, String type, Object place) {
    if (type.equals("ptr") || type.endsWith("*")) {
      require(Sort.POINTER, group, place);
      if (type.endsWith("*")) {
        annotate(pointee(group), type.substring(0, type.length() - 1), place);
      }
    } else if (type.matches("i[0-9]+")) {
      unify(fixed(Integer.parseInt(type.substring(1))), group, place);
    } else if (Mnemonics.format(type).isPresent()) {
      TypeNode written = fixed(0);
      written.sort = Sort.FLOAT;
      written.format = Mnemonics.format(type).get();
      unify(written, group, place);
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
    group.sort = width == 0 ? Sort.OPEN : Sort.INTEGER;
    groups.add(group);
    return group;
  }

  private static void require(Sort sort, TypeNode type, Object place) {
    TypeNode expected = new TypeNode();
    expected.sort = sort;
    TypeNode found = type.find();
    requireAgreement(expected, found, place);
    found.sort = sort == Sort.OPEN ? found.sort : sort;
  }

  private static void requireAgreement(TypeNode a, TypeNode b, Object place) {
    if ((a.sort != Sort.OPEN && b.sort != Sort.OPEN && a.sort != b.sort)
        || (a.fixed != 0 && b.fixed != 0 && a.fixed != b.fixed)
        || (a.format != null && b.format != null && !a.format.equals(b.format))) {
      String what = place instanceof RuleStatement statement ? "%" + statement.name() : "" + place;
      throw RuleError.at(
          place,
          what
              + " is "
              + describe(b)
              + ", but must be "
              + describe(a)
              + " here: the rule has no typing");
    }
  }

  private static String describe(TypeNode type) {
    if (type.sort == Sort.POINTER) {
      return "a pointer";
    }
    if (type.sort == Sort.FLOAT) {
      return type.format == null ? "a float" : type.format.toString();
    }
    return type.fixed == 0 ? "an integer" : "i" + type.fixed;
  }

  private static void unify(TypeNode expected, TypeNode found, Object place) {
    TypeNode a = expected.find();
    TypeNode b = found.find();
    if (a == b) {
      return;
    }
    requireAgreement(a, b, place);
    b.parent = a;
    a.sort = a.sort == Sort.OPEN ? b.sort : a.sort;
    a.format = a.format == null ? b.format : a.format;
    a.fixed = Math.max(a.fixed, b.fixed);
    a.least = Math.max(a.least, b.least);
    a.step = Math.max(a.step, b.step);
    a.inCode |= b.inCode;
    a.label =
        a.label.isEmpty() || (a.label.startsWith("*") && !b.label.isEmpty()) ? b.label : a.label;
    if (a.pointee == null) {
      a.pointee = b.pointee;
    } else if (b.pointee != null) {
      unify(a.pointee, b.pointee, place);
    }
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
              place.expr() + " does not fit " + describe(root) + ": the rule has no typing");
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

  private Types types(RuleStatement last) {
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
}
