package dev.soundcheck.rule.internal;

import static dev.soundcheck.rule.internal.TypeNode.require;
import static dev.soundcheck.rule.internal.TypeNode.unify;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.rule.internal.TypeConstraints.Occurrence;
import dev.soundcheck.rule.internal.TypeNode.Sort;
import dev.soundcheck.softfloat.internal.FloatClass;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Type inference by unification: merges the expressions of a rule that must have one type, and
 * collects the other {@link TypeConstraints}.
 */
final class TypeInference {
  private final TypeConstraints constraints = new TypeConstraints();
  private final Map<Precondition, Integer> atoms = new HashMap<>();
  private final Map<String, Integer> secondWidths = new HashMap<>();
  private final List<Occurrence> integersOrPointers = new ArrayList<>();
  private final List<RuleStatement> allocas = new ArrayList<>();
  private final Map<String, List<String>> predicates = new LinkedHashMap<>();
  private final IdentityHashMap<RuleStatement, List<Precondition.Test>> flagTests =
      new IdentityHashMap<>();

  private TypeInference() {}

  static Types infer(Precondition pre, List<RuleStatement> source, List<RuleStatement> target) {
    TypeInference inference = new TypeInference();
    source.forEach(statement -> inference.statement(statement, false));
    target.forEach(statement -> inference.statement(statement, true));
    inference.settlePointers();
    pre.atoms().forEach(inference::atom);
    pre.atoms().forEach(atom -> inference.flagTest(atom, source));
    return inference.constraints.solve(
        source.get(source.size() - 1), inference.predicates, inference.flagTests);
  }

  private void statement(RuleStatement statement, boolean inTarget) {
    List<Expr> operands = statement.operands();
    List<TypeNode> types = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      types.add(expression(operands.get(i)));
      types.get(i).find().inCode = true;
      annotate(types.get(i), statement.operandTypes().get(i), operands.get(i));
    }
    TypeNode result =
        statement.hasResult() ? constraints.named("%" + statement.name()) : types.get(0);
    annotate(result, statement.resultType(), statement);
    if (statement.operation() instanceof Operation.Memory memory) {
      onMemory(statement, memory, types, result);
      return;
    }
    TypeNode first = types.get(0);
    Operation operation = statement.operation();
    if (operation instanceof Operation.Compare compare) {
      unify(first, types.get(1), operands.get(1));
      unify(constraints.fixed(1), result, statement);
      if (inTarget) {
        constraints.mayWrap(operands);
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
      unify(
          extract.index() == 0 || second == 0 ? first : constraints.fixed(second),
          result,
          statement);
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
        case FLOAT_CAST -> {
          boolean widens = apply.opcode() == Opcode.FPEXT;
          constraints.narrowerThan(widens ? first : result, widens ? result : first);
        }
        case FLOAT_TO_INT, INT_TO_FLOAT -> {}
        case FLOAT_SCALE -> unify(first, result, statement);
        case FLOAT_CLASS -> {
          if (!(operands.get(1) instanceof Expr.Literal mask)
              || mask.value().andNot(BigInteger.valueOf(FloatClass.ALL)).signum() != 0) {
            throw RuleError.at(
                operands.get(1), "a mask of classes is a number from 0 to " + FloatClass.ALL);
          }
          unify(constraints.fixed(Integer.SIZE), types.get(1), mask);
          unify(constraints.fixed(1), result, statement);
        }
        case BITCAST -> constraints.bitcast(first, result, statement);
        case EXTEND -> constraints.narrowerThan(first, result);
        case TRUNCATE -> constraints.narrowerThan(result, first);
        case THREE_WAY -> {
          unify(first, types.get(1), operands.get(1));
          result.find().least = Math.max(result.find().least, 2);
        }
        case SELECT -> {
          unify(constraints.fixed(1), first, operands.get(0));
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
        TypeNode element = constraints.unlabelled(Types.elementOf(statement));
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
          unify(constraints.fixed(bare ? Pointers.ADDRESS_BITS : 0), types.get(i), operands.get(i));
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
      root.pointee = constraints.fixed(0);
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
      TypeNode pointee = constraints.named("%" + alloca.name()).find().pointee;
      if (pointee != null) {
        unify(pointee, constraints.named(Types.elementOf(alloca)), alloca);
      }
    }
    constraints.settlePointerCasts();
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
      require(Sort.FLOAT, constraints.named(subject.toString()), subject);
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
    List<Occurrence> occurrences = constraints.occurrences();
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
      group = constraints.named(expr.toString());
    } else if (expr instanceof Expr.Call call) {
      group = call(call);
    } else {
      group = constraints.fixed(expr instanceof Expr.Bool ? 1 : 0);
      require(expr instanceof Expr.FloatLiteral ? Sort.FLOAT : Sort.OPEN, group, expr);
      require(expr instanceof Expr.Null ? Sort.POINTER : Sort.OPEN, group, expr);
    }
    constraints.occurs(expr, group);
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
    TypeNode result = constraints.fixed(0);
    result.sort = gives;
    switch (function) {
      case ZEXT, SEXT, FPEXT -> constraints.narrowerThan(argument, result);
      case TRUNC, FPTRUNC -> constraints.narrowerThan(result, argument);
      default -> {}
    }
    return result;
  }

  private TypeNode same(List<Expr> expressions) {
    TypeNode group = constraints.fixed(0);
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
      unify(constraints.fixed(Integer.parseInt(type.substring(1))), group, place);
    } else if (Mnemonics.format(type).isPresent()) {
      TypeNode written = constraints.fixed(0);
      written.sort = Sort.FLOAT;
      written.format = Mnemonics.format(type).get();
      unify(written, group, place);
    } else if (!type.isEmpty()) {
      unify(group, constraints.unlabelled("type " + type), place);
    }
  }
}
