package dev.soundcheck.verify.internal.term;

import java.math.BigInteger;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/**
 * Writes conditions in SMT-LIB's logic of bit-vectors. A variable is named {@code v} and its id.
 * Floating-point operators must first go through {@link FloatBlaster#lower}.
 */
public final class SmtLib {
  private final StringBuilder text = new StringBuilder();

  private SmtLib() {}

  /** Returns commands that declare the variables and assert {@code condition}. */
  public static String assertion(Term condition) {
    return assertion(condition, List.of());
  }

  /** Returns commands that assert that {@code condition} holds for all values of {@code bound}. */
  public static String assertion(Term condition, Collection<Term> bound) {
    SmtLib writer = new SmtLib();
    writer.write(condition, new HashSet<>(bound));
    return writer.text.toString();
  }

  /** Returns the least SMT-LIB logic that holds such an assertion. */
  public static String logic(Term condition, Collection<Term> bound) {
    boolean functions =
        Dag.postOrder(condition).stream().anyMatch(term -> term.op() == Op.UNINTERPRETED);
    return (bound.isEmpty() ? "QF_" : "") + (functions ? "UFBV" : "BV");
  }

  /** Returns what a variable is called. */
  public static String name(Term variable) {
    return "v" + variable.id();
  }

  private void write(Term condition, Set<Term> bound) {
    List<Term> order = Dag.postOrder(condition);
    StringBuilder binders = new StringBuilder();
    for (Term term : order) {
      if (term.op() == Op.VARIABLE) {
        String sort = term.width() == 1 ? "Bool" : "(_ BitVec " + term.width() + ")";
        if (bound.contains(term)) {
          binders.append('(').append(name(term)).append(' ').append(sort).append(')');
        } else {
          text.append("(declare-const ").append(name(term)).append(' ').append(sort).append(")\n");
        }
      }
    }
    order.stream()
        .filter(term -> term.op() == Op.UNINTERPRETED)
        .map(SmtLib::declaration)
        .distinct()
        .forEach(text::append);
    text.append(binders.isEmpty() ? "(assert\n" : "(assert (forall (" + binders + ")\n");
    int open = binders.isEmpty() ? 1 : 2;
    for (Term term : order) {
      if (!term.operands().isEmpty()) {
        text.append("(let ((t")
            .append(term.id())
            .append(' ')
            .append(definition(term))
            .append("))\n");
        open++;
      }
    }
    text.append(reference(condition)).append(")".repeat(open)).append('\n');
  }

  private static String function(Term application) {
    StringBuilder name = new StringBuilder("f" + application.low() + "_" + application.width());
    application.operands().forEach(operand -> name.append('_').append(operand.width()));
    return name.toString();
  }

  private static String declaration(Term application) {
    StringBuilder out = new StringBuilder("(declare-fun " + function(application) + " (");
    application.operands().forEach(operand -> out.append("(_ BitVec " + operand.width() + ")"));
    return out.append(") (_ BitVec " + application.width() + "))\n").toString();
  }

  /** Terms of one bit have the sort Bool. */
  private static String reference(Term term) {
    if (term.isConstant()) {
      return term.width() == 1
          ? String.valueOf(term.isOnes())
          : literal(term.value(), term.width());
    }
    return term.op() == Op.VARIABLE ? name(term) : "t" + term.id();
  }

  private static String vector(Term term) {
    return term.width() == 1 ? "(ite " + reference(term) + " #b1 #b0)" : reference(term);
  }

  private static String literal(Object value, int width) {
    return "(_ bv" + value + " " + width + ")";
  }

  private static String definition(Term term) {
    boolean condition = term.width() == 1;
    Term a = term.operand(0);
    int growth = term.width() - a.width();
    return switch (term.op()) {
      case NOT -> same(condition ? "not" : "bvnot", term);
      case AND -> same(condition ? "and" : "bvand", term);
      case OR -> same(condition ? "or" : "bvor", term);
      case XOR -> same(condition ? "xor" : "bvxor", term);
      case EQ -> same("=", term);
      case ITE -> same("ite", term);
      case ULT -> vectors("bvult", term);
      case SLT -> vectors("bvslt", term);
      case UMUL_OVERFLOW -> vectors("bvumulo", term);
      case SMUL_OVERFLOW -> signedOverflow(a, term.operand(1));
      case ADD, SUB, MUL, UDIV, UREM, SDIV, SREM, SHL, LSHR, ASHR ->
          sorted(term, vectors("bv" + term.op().name().toLowerCase(Locale.ROOT), term));
      case EXTRACT -> sorted(term, bits(a, term.low(), term.width()));
      case CONCAT -> vectors("concat", term);
      case ZEXT -> vectors("(_ zero_extend " + growth + ")", term);
      case SEXT -> vectors("(_ sign_extend " + growth + ")", term);
      case CTPOP, CTLZ, CTTZ -> sorted(term, count(term.op(), a));
      case UNINTERPRETED -> sorted(term, vectors(function(term), term));
      case CONSTANT, VARIABLE -> reference(term);
      case FADD,
          FDIFF,
          FMUL,
          FDIV,
          FREM,
          FMA,
          FSQRT,
          FTRUNC,
          FCEIL,
          FROUND,
          FROUND_EVEN,
          FSCALE,
          FCONVERT,
          FROM_UNSIGNED,
          TO_UNSIGNED ->
          throw new IllegalArgumentException(term.op() + " must be blasted first");
    };
  }

  /**
   * The product of the magnitudes must fit, and be at most the magnitude of the bound on the
   * result's side. This needs no product of twice the width.
   */
  private static String signedOverflow(Term a, Term b) {
    int width = a.width();
    String zero = literal(0, width);
    String sign = literal(Bits.signBit(width), width);
    return "(let ((p (bvslt "
        + vector(a)
        + " "
        + zero
        + ")) (q (bvslt "
        + vector(b)
        + " "
        + zero
        + ")))"
        + " (let ((m (ite p (bvneg "
        + vector(a)
        + ") "
        + vector(a)
        + "))"
        + " (n (ite q (bvneg "
        + vector(b)
        + ") "
        + vector(b)
        + ")))"
        + " (or (bvumulo m n) (ite (xor p q) (bvugt (bvmul m n) "
        + sign
        + ") (bvuge (bvmul m n) "
        + sign
        + ")))))";
  }

  private static String count(Op op, Term a) {
    int width = a.width();
    int narrow = BigInteger.valueOf(width).bitLength();
    StringBuilder out = new StringBuilder("((_ zero_extend " + (width - narrow) + ") ");
    if (op == Op.CTPOP) {
      return out.append(population(a, 0, width, narrow)).append(')').toString();
    }
    for (int zeros = 0; zeros < width; zeros++) {
      String bit = bits(a, op == Op.CTTZ ? zeros : width - 1 - zeros, 1);
      out.append("(ite (= #b1 ")
          .append(bit)
          .append(") ")
          .append(literal(zeros, narrow))
          .append(' ');
    }
    return out.append(literal(width, narrow)).append(")".repeat(width + 1)).toString();
  }

  /** Adds up halves, each at the least width that holds its count. */
  private static String population(Term a, int low, int length, int to) {
    int needed = BigInteger.valueOf(length).bitLength();
    int half = length / 2;
    String sum =
        length == 1
            ? bits(a, low, 1)
            : "(bvadd "
                + population(a, low, half, needed)
                + " "
                + population(a, low + half, length - half, needed)
                + ")";
    return "((_ zero_extend " + (to - needed) + ") " + sum + ")";
  }

  private static String bits(Term a, int low, int width) {
    return "((_ extract " + (low + width - 1) + " " + low + ") " + vector(a) + ")";
  }

  private static String sorted(Term term, String vector) {
    return term.width() == 1 ? "(= #b1 " + vector + ")" : vector;
  }

  private static String same(String function, Term term) {
    return application(function, term, SmtLib::reference);
  }

  private static String vectors(String function, Term term) {
    return application(function, term, SmtLib::vector);
  }

  private static String application(String function, Term term, Function<Term, String> operand) {
    StringBuilder out = new StringBuilder("(").append(function);
    for (Term each : term.operands()) {
      out.append(' ').append(operand.apply(each));
    }
    return out.append(')').toString();
  }
}
