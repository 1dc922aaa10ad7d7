package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Predicate;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.encode.LaneEncoder;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Turns constant expressions and preconditions into terms. Each answer of an analysis is a new
 * variable, tied to the value that it is about only by a fact.
 */
final class ConstantTerms {
  /** A condition's value, which means nothing where its evaluation divides by zero. */
  record Truth(Term holds, Term fault) {}

  private final Terms terms;
  private final LaneEncoder integers;
  private final FloatConstantTerms floats;
  private final Typing typing;
  private final Function<String, List<LaneTerms>> values;
  private final Map<String, Term> symbols = new LinkedHashMap<>();
  private final Map<String, Term> answers = new LinkedHashMap<>();
  private final Map<Expr, Term> exponents = new HashMap<>();
  private final List<Term> facts = new ArrayList<>();
  private final Deque<Expr.Call> asked = new ArrayDeque<>();

  /**
   * @param values gives values that a register of the source can have
   */
  ConstantTerms(Terms terms, Typing typing, Function<String, List<LaneTerms>> values) {
    this.terms = terms;
    this.integers = new LaneEncoder(terms);
    this.floats = new FloatConstantTerms(terms);
    this.typing = typing;
    this.values = values;
  }

  /**
   * Where a clause says that {@code C} or the like of {@code C1-C2} is a power of two, defines that
   * symbol through a new exponent, which has far fewer values to try. All constants that satisfy
   * the clause come about so. The terms then mean something only where the clause holds.
   */
  void defineByExponents(Precondition precondition) {
    for (Precondition clause : precondition.clauses()) {
      if (clause instanceof Precondition.Test test
          && test.predicate() == Predicate.POWER_OF_2
          && test.arguments().get(0).all().allMatch(ConstantTerms::isLinear)) {
        Expr power = test.arguments().get(0);
        int width = typing.width(power);
        int bits = Math.max(1, BigInteger.valueOf(width - 1L).bitLength());
        Term exponent = terms.zext(terms.variable("log2(" + power + ")", bits), width);
        if (solve(power, terms.binary(Op.SHL, terms.constant(width, 1), exponent))) {
          exponents.put(power, exponent);
        }
      }
    }
  }

  /**
   * Defines a symbol that is still open so that {@code expr} is {@code wanted}, if that is easy.
   */
  private boolean solve(Expr expr, Term wanted) {
    if (expr instanceof Expr.Symbol symbol) {
      return symbols.putIfAbsent(symbol.name(), wanted) == null;
    }
    if (!(expr instanceof Expr.Call call)) {
      return false;
    }
    // Taking the value of the right side closes its symbols, so none is defined through itself.
    Term right = value(call.arguments().get(1));
    Term left =
        switch (call.function()) {
          case ADD -> terms.sub(wanted, right);
          case SUB -> terms.add(wanted, right);
          default -> terms.xor(wanted, right);
        };
    return solve(call.arguments().get(0), left);
  }

  /** Such parts all have the type of a symbol among them, so equal ones have equal values. */
  private static boolean isLinear(Expr expr) {
    return expr instanceof Expr.Call call
        ? call.function() == Builtin.ADD
            || call.function() == Builtin.SUB
            || call.function() == Builtin.XOR
        : expr instanceof Expr.Symbol || expr instanceof Expr.Literal;
  }

  Term symbol(String name) {
    return symbols.computeIfAbsent(name, unused -> terms.variable(name, typing.width(name)));
  }

  /** Returns the variable of each question put to an analysis so far, by its text. */
  Map<String, Term> answers() {
    return answers;
  }

  /**
   * Returns that none of those answers is a lie. A register's value may rest on a constant that
   * holds an answer, so no answer is tied to its register until now.
   */
  Term facts() {
    while (!asked.isEmpty()) {
      bound(asked.poll());
    }
    return terms.all(facts);
  }

  Truth truth(Precondition condition) {
    if (condition instanceof Precondition.Fixed fixed) {
      return new Truth(terms.bool(fixed.value()), terms.bool(false));
    }
    if (condition instanceof Precondition.Not not) {
      Truth operand = truth(not.operand());
      return new Truth(terms.not(operand.holds()), operand.fault());
    }
    if (condition instanceof Precondition.And and) {
      Truth left = truth(and.left());
      Truth right = truth(and.right());
      return new Truth(
          terms.and(left.holds(), right.holds()),
          terms.or(left.fault(), terms.and(left.holds(), right.fault())));
    }
    if (condition instanceof Precondition.Or or) {
      Truth left = truth(or.left());
      Truth right = truth(or.right());
      return new Truth(
          terms.or(left.holds(), right.holds()),
          terms.or(left.fault(), terms.and(terms.not(left.holds()), right.fault())));
    }
    Term holds =
        condition instanceof Precondition.Compare compare
            ? compare(compare)
            : test((Precondition.Test) condition);
    return new Truth(holds, fault(condition.arguments()));
  }

  private Term compare(Precondition.Compare compare) {
    Term left = value(compare.left());
    Term right = value(compare.right());
    return typing.type(compare.left()) instanceof Type.Floating format
        ? floats.compare(compare.comparison(), format, left, right)
        : integers.compare(compare.comparison(), left, right).bits();
  }

  /** Returns whether one of the expressions divides an integer by zero. */
  Term fault(List<Expr> expressions) {
    Term fault = terms.bool(false);
    for (Expr expr : expressions) {
      if (expr instanceof Expr.Call call && !call.function().isOfType()) {
        fault = terms.or(fault, fault(call.arguments()));
        if (call.function().isDivision() && !typing.isOnFloats(call)) {
          fault = terms.or(fault, terms.is(value(call.arguments().get(1)), 0));
        }
      }
    }
    return fault;
  }

  Term value(Expr expr) {
    int width = typing.width(expr);
    if (expr.isLiteral()) {
      return terms.constant(width, typing.bits(expr));
    }
    if (expr instanceof Expr.Symbol symbol) {
      return symbol(symbol.name());
    }
    Expr.Call call = (Expr.Call) expr;
    List<Expr> arguments = call.arguments();
    if (call.function().isOfType()) {
      return terms.constant(width, typing.measure(call));
    }
    if (call.asksAnalysis()) {
      return terms.zext(answer(call), width);
    }
    Term exponent = exponents.get(arguments.get(0));
    if (exponent != null
        && (call.function() == Builtin.LOG2 || call.function() == Builtin.TRAILING_ZEROS)) {
      return terms.zext(exponent, width);
    }
    Term a = value(arguments.get(0));
    Term b = arguments.size() == 1 ? a : value(arguments.get(1));
    if (typing.isOnFloats(call)) {
      return floats.apply(call.function(), typing.type(arguments.get(0)), typing.type(call), a, b);
    }
    Term result = apply(call.function(), a, b);
    return call.function() == Builtin.SEXT ? terms.sext(result, width) : terms.zext(result, width);
  }

  private Term answer(Expr.Call call) {
    return answers.computeIfAbsent(
        call.toString(),
        question -> {
          asked.add(call);
          return terms.variable(question, typing.width(call.arguments().get(0)));
        });
  }

  private void bound(Expr.Call call) {
    Term answer = answer(call);
    boolean counts = call.function() == Builtin.SIGN_BITS;
    if (counts) {
      facts.add(terms.not(terms.is(answer, 0)));
      facts.add(terms.ule(answer, terms.constant(answer.width(), answer.width())));
    }
    for (LaneTerms value : lanes(call.arguments().get(0))) {
      Term exact = apply(call.function(), value.bits(), value.bits());
      Term within =
          counts ? terms.ule(answer, exact) : terms.is(terms.and(answer, terms.not(exact)), 0);
      facts.add(terms.or(value.poison(), within));
    }
  }

  private Term test(Precondition.Test test) {
    if (test.predicate().flag().isPresent()) {
      return terms.bool(typing.hasFlag(test));
    }
    Expr first = test.arguments().get(0);
    Expr last = test.arguments().get(test.arguments().size() - 1);
    Term exponent = exponents.get(first);
    if (exponent != null && test.predicate() == Predicate.POWER_OF_2) {
      return terms.ult(exponent, terms.constant(exponent.width(), exponent.width()));
    }
    if (!test.asksAnalysis()) {
      return property(test, value(first), value(last));
    }
    Term known = answers.get(test.toString());
    if (known != null) {
      return known;
    }
    Term answer = terms.variable(test.toString(), 1);
    answers.put(test.toString(), answer);
    for (LaneTerms a : test.predicate().isSyntactic() ? List.<LaneTerms>of() : lanes(first)) {
      for (LaneTerms b : test.arguments().size() == 1 ? List.of(a) : lanes(last)) {
        Term holds = property(test, a.bits(), b.bits());
        facts.add(terms.implies(answer, terms.or(terms.or(a.poison(), b.poison()), holds)));
      }
    }
    return answer;
  }

  private List<LaneTerms> lanes(Expr expr) {
    return expr instanceof Expr.Value value
        ? values.apply(value.name())
        : List.of(new LaneTerms(value(expr), terms.bool(false)));
  }

  private Term apply(Builtin function, Term a, Term b) {
    Term width = terms.constant(a.width(), a.width());
    Term one = terms.constant(a.width(), 1);
    return switch (function) {
      // These are named as their opcodes are.
      case OR,
          XOR,
          AND,
          SHL,
          ASHR,
          LSHR,
          ADD,
          SUB,
          MUL,
          UDIV,
          SDIV,
          UREM,
          SREM,
          SMIN,
          SMAX,
          UMIN,
          UMAX ->
          integers.bits(Opcode.valueOf(function.name()), a, b);
      case NOT, KNOWN_ZEROS -> terms.not(a);
      case NEG -> terms.neg(a);
      case ABS -> integers.unary(Opcode.ABS, a).bits();
      case LOG2 -> terms.sub(terms.sub(width, one), terms.unary(Op.CTLZ, terms.or(a, one)));
      case LEADING_ZEROS -> terms.unary(Op.CTLZ, a);
      case TRAILING_ZEROS -> terms.unary(Op.CTTZ, a);
      case WIDTH -> width;
      case ZEXT, SEXT, TRUNC, KNOWN_ONES -> a;
      case SIGN_BITS -> terms.unary(Op.CTLZ, terms.ite(terms.isNegative(a), terms.not(a), a));
      case MANTISSA_WIDTH, FPEXT, FPTRUNC, FPTOSI, FPTOUI, SITOFP, UITOFP ->
          throw new IllegalArgumentException(function + " is no function on integers");
    };
  }

  private Term property(Precondition.Test test, Term a, Term b) {
    Predicate predicate = test.predicate();
    int width = a.width();
    Term below = terms.sub(a, terms.constant(width, 1));
    return switch (predicate) {
      case POWER_OF_2 -> terms.and(terms.not(terms.is(a, 0)), terms.is(terms.and(a, below), 0));
      case POWER_OF_2_OR_ZERO -> terms.is(terms.and(a, below), 0);
      case SIGN_BIT -> terms.eq(a, terms.constant(width, BigInteger.ONE.shiftLeft(width - 1)));
      case SHIFTED_MASK -> {
        Term filled = terms.or(a, below);
        Term above = terms.add(filled, terms.constant(width, 1));
        yield terms.and(terms.not(terms.is(a, 0)), terms.is(terms.and(filled, above), 0));
      }
      case MASKED_ZERO -> terms.is(terms.and(a, b), 0);
      case NSW_ADD, NUW_ADD -> fits(Opcode.ADD, predicate == Predicate.NSW_ADD, a, b);
      case NSW_SUB, NUW_SUB -> fits(Opcode.SUB, predicate == Predicate.NSW_SUB, a, b);
      case NSW_MUL, NUW_MUL -> fits(Opcode.MUL, predicate == Predicate.NSW_MUL, a, b);
      case NSW_SHL, NUW_SHL ->
          terms.and(
              terms.ult(b, terms.constant(width, width)),
              fits(Opcode.SHL, predicate == Predicate.NSW_SHL, a, b));
      case ONE_USE, CONSTANT, FREE_TO_INVERT -> terms.bool(true);
      case NOT_NEGATIVE_ZERO, FP_IDENTICAL, FP_INTEGER ->
          floats.property(predicate, typing.type(test.arguments().get(0)), a, b);
      case HAS_NNAN, HAS_NINF, HAS_NSZ ->
          throw new IllegalArgumentException(predicate + " is no test of a value");
    };
  }

  private Term fits(Opcode opcode, boolean signed, Term a, Term b) {
    return terms.not(integers.overflows(opcode, signed, a, b));
  }
}
