package dev.soundcheck.verify.internal.engine.z3;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.SmtLib;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Int-blasting: writes a condition in SMT-LIB's integer arithmetic, where a product is one
 * operation and not a square of gates.
 *
 * <p>Each term becomes the number that its bits stand for, all read as unsigned or all as signed.
 * An operator with no arithmetic meaning becomes a variable of which only bounds are assumed. So
 * every model of the condition gives a model of the text. A model of the text may be spurious, and
 * must be checked.
 */
public final class IntBlaster {
  private final boolean signed;
  private final Set<Term> cuts;

  private final StringBuilder text = new StringBuilder();
  private final Map<String, String> named = new HashMap<>();
  private final Set<List<Object>> exactProducts = new HashSet<>();
  private final Set<Term> exactShifts = new HashSet<>();
  private final List<Term> amounts = new ArrayList<>();

  private IntBlaster(Terms terms, Term condition, boolean signed) {
    this.signed = signed;
    this.cuts = PolynomialDegree.cuts(condition);
    for (Term fact : Dag.conjuncts(terms, condition)) {
      if (fact.op() == Op.NOT
          && fact.operand(0).op() == (signed ? Op.SMUL_OVERFLOW : Op.UMUL_OVERFLOW)) {
        exactProducts.add(List.copyOf(fact.operand(0).operands()));
      }
      Term back = shiftedBack(fact);
      if (back != null && back.op() == (signed ? Op.ASHR : Op.LSHR)) {
        exactShifts.add(back.operand(0));
      }
    }
  }

  /** Returns whether the condition's multiplies and divides are mostly signed ones. */
  static boolean prefersSigned(Term condition) {
    int votes = 0;
    for (Term term : Dag.postOrder(condition)) {
      votes +=
          switch (term.op()) {
            case SDIV, SREM, SMUL_OVERFLOW -> 4;
            case UDIV, UREM, UMUL_OVERFLOW -> -4;
            case SLT, SEXT, ASHR -> 1;
            case ULT, ZEXT, LSHR -> -1;
            default -> 0;
          };
    }
    return votes > 0;
  }

  /**
   * Returns commands that declare the variables, under {@link SmtLib#name}, and assert the
   * condition.
   */
  public static String assertion(Terms terms, Term condition, boolean signed) {
    IntBlaster writer = new IntBlaster(terms, condition, signed);
    Set<Term> needed = new HashSet<>(List.of(condition));
    List<Term> order = Dag.postOrder(condition);
    for (int i = order.size() - 1; i >= 0; i--) {
      Term back = shiftedBack(order.get(i));
      if (needed.contains(order.get(i))) {
        needed.addAll((back == null ? order.get(i) : back.operand(0)).operands());
      }
    }
    order.stream().filter(needed::contains).forEach(writer::define);
    writer.assume(writer.truth(condition));
    return writer.text.toString();
  }

  private void define(Term term) {
    if (term.isConstant()) {
      return;
    }
    String name = SmtLib.name(term);
    if (term.op() == Op.VARIABLE && term.width() > 1) {
      bounded(name, term.width());
      return;
    }
    String definition =
        term.op() == Op.VARIABLE ? "" : term.width() == 1 ? condition(term) : number(term);
    if (definition.isEmpty()) {
      text.append("(declare-const ").append(name).append(" Bool)\n");
    } else if (term.width() > 1 && cuts.contains(term)) {
      bounded(name, term.width());
      assume(call("=", name, definition));
    } else {
      text.append("(define-fun ")
          .append(name)
          .append(term.width() == 1 ? " () Bool " : " () Int ")
          .append(definition)
          .append(")\n");
    }
  }

  /** Returns a condition's definition, or nothing if it is left open. */
  private String condition(Term term) {
    Term a = term.operand(0);
    Term b = term.operand(term.operands().size() - 1);
    return switch (term.op()) {
      case NOT -> call("not", truth(a));
      case AND -> call("and", truth(a), truth(b));
      case OR -> call("or", truth(a), truth(b));
      case XOR -> call("xor", truth(a), truth(b));
      case ITE -> call("ite", truth(a), truth(term.operand(1)), truth(b));
      case EQ -> equality(term);
      case ULT -> call("<", view(a, false), view(b, false));
      case SLT -> call("<", view(a, true), view(b, true));
      case UMUL_OVERFLOW ->
          call("not", fits(product(view(a, false), view(b, false)), a.width(), false));
      case SMUL_OVERFLOW ->
          call("not", fits(product(view(a, true), view(b, true)), a.width(), true));
      case EXTRACT ->
          term.low() == a.width() - 1
              ? call("<", view(a, true), "0")
              : call("=", "1", call("mod", call("div", own(a), power(term.low())), "2"));
      default -> "";
    };
  }

  private String equality(Term term) {
    Term back = shiftedBack(term);
    if (back == null) {
      return call("=", own(term.operand(0)), own(term.operand(1)));
    }
    boolean asSigned = back.op() == Op.ASHR;
    Term shifted = back.operand(0).operand(0);
    return fits(
        product(view(shifted, asSigned), twoToThe(back.operand(1))), shifted.width(), asSigned);
  }

  /**
   * Returns the right shift of {@code (a << b) >> b == a}, which says that the left one loses
   * nothing.
   */
  private static @Nullable Term shiftedBack(Term term) {
    for (int side = 0; term.op() == Op.EQ && side < 2; side++) {
      Term back = term.operand(side);
      if ((back.op() == Op.LSHR || back.op() == Op.ASHR)
          && back.operand(0).op() == Op.SHL
          && back.operand(0).operands().equals(List.of(term.operand(1 - side), back.operand(1)))) {
        return back;
      }
    }
    return null;
  }

  private String number(Term term) {
    int width = term.width();
    Term a = term.operand(0);
    Term b = term.operand(term.operands().size() - 1);
    return switch (term.op()) {
      case NOT -> call("-", signed ? "(- 1)" : literal(Bits.mask(width)), own(a));
      case ADD -> wrapOnce(call("+", own(a), own(b)), width);
      case SUB -> wrapOnce(call("-", own(a), own(b)), width);
      case MUL ->
          exactProducts.contains(term.operands()) ? product(own(a), own(b)) : wrappedProduct(a, b);
      case UDIV, UREM, SDIV, SREM -> division(term.op(), a, b);
      case SHL ->
          exactShifts.contains(term)
              ? product(own(a), twoToThe(b))
              : wrap(product(own(a), twoToThe(b)), width);
      case LSHR -> from(floor(view(a, false), twoToThe(b)), width, false);
      case ASHR -> from(floor(view(a, true), twoToThe(b)), width, true);
      case ITE -> call("ite", truth(a), own(term.operand(1)), own(b));
      case EXTRACT ->
          wrap(term.low() == 0 ? own(a) : call("div", own(a), power(term.low())), width);
      case CONCAT -> call("+", call("*", view(a, signed), power(b.width())), view(b, false));
      case ZEXT -> view(a, false);
      case SEXT -> from(view(a, true), width, true);
      case AND -> and(a, b);
      // Each bit of a sum is counted once by the or, and again by the and if both have it.
      case OR -> call("-", call("+", own(a), own(b)), and(a, b));
      case XOR -> call("-", call("+", own(a), own(b)), call("*", "2", and(a, b)));
      default -> {
        String count = fresh(width);
        assume(
            call("<=", convert(count, width, signed, false), literal(BigInteger.valueOf(width))));
        yield count;
      }
    };
  }

  /**
   * A mask of a few runs of ones is a sum of remainders; of any other and, only bounds are known.
   */
  private String and(Term a, Term b) {
    int width = a.width();
    BigInteger edges = b.value().xor(b.value().shiftLeft(1));
    if (b.isConstant() && edges.bitCount() <= 6) {
      StringBuilder sum = new StringBuilder("(+ 0");
      for (int bit = 1; bit < width; bit++) {
        if (edges.testBit(bit)) {
          String low = call("mod", own(a), power(bit));
          sum.append(' ').append(b.value().testBit(bit) ? call("-", low) : low);
        }
      }
      return sum.append(b.value().testBit(width - 1) ? " " + own(a) : " 0").append(')').toString();
    }
    String key = "and " + a.id() + " " + b.id();
    String result = named.get(key);
    if (result == null) {
      result = fresh(width);
      named.put(key, result);
      String bits = convert(result, width, signed, false);
      assume(call("and", call("<=", bits, view(a, false)), call("<=", bits, view(b, false))));
      assume(call("<", call("-", call("+", view(a, false), view(b, false)), bits), power(width)));
      String negative = call("and", call("<", view(a, true), "0"), call("<", view(b, true), "0"));
      assume(call("=", call(">=", bits, power(width - 1)), negative));
    }
    return result;
  }

  /** The quotient and remainder are variables, tied by {@code a = q * b + r} unless b is zero. */
  private String division(Op op, Term a, Term b) {
    boolean signedOp = op == Op.SDIV || op == Op.SREM;
    int width = a.width();
    String x = view(a, signedOp);
    String y = view(b, signedOp);
    String stem = (signedOp ? "s" : "u") + a.id() + "_" + b.id();
    String q = "q" + stem;
    String r = "r" + stem;
    if (named.putIfAbsent(stem, stem) == null) {
      text.append("(declare-const ")
          .append(q)
          .append(" Int)(declare-const ")
          .append(r)
          .append(" Int)\n");
      String negative = call("<", x, "0");
      String small = call("<", signedOp ? call("abs", r) : r, signedOp ? call("abs", y) : y);
      String proper = call("and", call("=", x, call("+", call("*", q, y), r)), small);
      String byZero =
          call(
              "and",
              call("=", r, x),
              call(
                  "=",
                  q,
                  signedOp ? call("ite", negative, "1", "(- 1)") : literal(Bits.mask(width))));
      assume(call("ite", call("=", y, "0"), byZero, proper));
      assume(call("ite", negative, call("<=", x, r, "0"), call("<=", "0", r, x)));
      assume(
          signedOp
              ? call("<=", call("-", power(width - 1)), q, power(width - 1))
              : fits(q, width, false));
    }
    if (op == Op.SDIV) {
      return from(
          call("ite", call("=", q, power(width - 1)), call("-", power(width - 1)), q), width, true);
    }
    return from(op == Op.UDIV ? q : r, width, signedOp);
  }

  /**
   * Returns two to the amount, or to the width if that is less, which shifts every bit out as well.
   */
  private String twoToThe(Term amount) {
    int width = amount.width();
    if (amount.isConstant()) {
      return power(Bits.amount(amount.value(), width));
    }
    String name = "p" + amount.id();
    if (named.putIfAbsent(name, name) == null) {
      String by = view(amount, false);
      text.append("(declare-const ").append(name).append(" Int)\n");
      assume(call("=", call("=", by, "0"), call("=", name, "1")));
      assume(
          call("=", call("=", by, Integer.toString(width - 1)), call("=", name, power(width - 1))));
      assume(
          call(
              "ite",
              call("<", by, Integer.toString(width)),
              call("<=", "1", name, power(width - 1)),
              call("=", name, power(width))));
      for (Term other : amounts) {
        String theirs = "p" + other.id();
        String gap = call("-", by, view(other, false));
        String ordered =
            call(
                "and",
                call("=>", call(">", gap, "0"), call(">=", name, call("*", "2", theirs))),
                call("=>", call("<", gap, "0"), call(">=", theirs, call("*", "2", name))),
                call("=>", call("=", gap, "0"), call("=", name, theirs)));
        assume(
            call(
                "=>",
                call(
                    "and",
                    call("<", by, Integer.toString(width)),
                    call("<", view(other, false), Integer.toString(other.width()))),
                ordered));
      }
      amounts.add(amount);
    }
    return name;
  }

  private String floor(String dividend, String positive) {
    if (Character.isDigit(positive.charAt(0))) {
      return call("div", dividend, positive);
    }
    String key = "floor " + dividend + " " + positive;
    String q = named.get(key);
    if (q == null) {
      q = "f" + named.size();
      named.put(key, q);
      text.append("(declare-const ").append(q).append(" Int)\n");
      String rest = call("-", dividend, call("*", q, positive));
      assume(call("and", call("<=", "0", rest), call("<", rest, positive)));
    }
    return q;
  }

  private static String product(String a, String b) {
    return call("*", a, b);
  }

  private String wrap(String number, int width) {
    String half = signed ? power(width - 1) : "0";
    return call(
        "ite",
        fits(number, width, signed),
        number,
        call("-", call("mod", call("+", number, half), power(width)), half));
  }

  /** A product by -1 or -2 is a difference, which needs no remainder. */
  private String wrappedProduct(Term a, Term b) {
    int width = a.width();
    if (b.isConstant() && Bits.signed(b.value(), width).not().shiftRight(1).signum() == 0) {
      String negated = wrapOnce(call("-", own(a)), width);
      return b.isOnes() ? negated : wrapOnce(call("-", negated, own(a)), width);
    }
    return wrap(product(own(a), own(b)), width);
  }

  /** Wraps a number that is less than the modulus out of range. */
  private String wrapOnce(String number, int width) {
    String above =
        call(
            "ite",
            call(">", number, greatest(width, signed)),
            call("-", number, power(width)),
            number);
    return call(
        "ite", call("<", number, least(width, signed)), call("+", number, power(width)), above);
  }

  private static String fits(String number, int width, boolean asSigned) {
    return call("<=", least(width, asSigned), number, greatest(width, asSigned));
  }

  private static String least(int width, boolean asSigned) {
    return asSigned ? call("-", power(width - 1)) : "0";
  }

  private static String greatest(int width, boolean asSigned) {
    return literal(Bits.mask(asSigned ? width - 1 : width));
  }

  private String fresh(int width) {
    String name = "n" + named.size();
    named.put(name, name);
    bounded(name, width);
    return name;
  }

  private void bounded(String name, int width) {
    text.append("(declare-const ").append(name).append(" Int)\n");
    assume(fits(name, width, signed));
  }

  private void assume(String formula) {
    text.append("(assert ").append(formula).append(")\n");
  }

  private String truth(Term term) {
    return term.isConstant() ? String.valueOf(term.isOnes()) : SmtLib.name(term);
  }

  private String own(Term term) {
    return view(term, signed);
  }

  /** Returns the number that a term's bits stand for. */
  private String view(Term term, boolean asSigned) {
    if (term.isConstant()) {
      return literal(asSigned ? Bits.signed(term.value(), term.width()) : term.value());
    }
    if (term.width() == 1) {
      return call("ite", truth(term), asSigned ? "(- 1)" : "1", "0");
    }
    boolean alike = term.known().zeros().testBit(term.width() - 1);
    return alike ? SmtLib.name(term) : convert(SmtLib.name(term), term.width(), signed, asSigned);
  }

  /**
   * Converts a number that is in range, signed or not as {@code asSigned} says, to the signedness
   * of this text.
   */
  private String from(String number, int width, boolean asSigned) {
    return convert(number, width, asSigned, signed);
  }

  private static String convert(String number, int width, boolean fromSigned, boolean toSigned) {
    if (fromSigned == toSigned) {
      return number;
    }
    return toSigned
        ? call("ite", call("<", number, power(width - 1)), number, call("-", number, power(width)))
        : call("ite", call("<", number, "0"), call("+", number, power(width)), number);
  }

  private static String power(int exponent) {
    return BigInteger.ONE.shiftLeft(exponent).toString();
  }

  private static String literal(BigInteger value) {
    return value.signum() < 0 ? "(- " + value.negate() + ")" : value.toString();
  }

  private static String call(String function, String... arguments) {
    return "(" + function + " " + String.join(" ", arguments) + ")";
  }
}
