package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Suggests instances for a choice, by inverting the operators between it and a comparison. A wrong
 * suggestion costs only time.
 */
final class Inversion {
  private static final int MOST_SUGGESTIONS = 24;
  private static final int DEEPEST = 12;

  private final Terms terms;
  private final Term variable;
  private final Set<Term> dependent = new HashSet<>();
  private final Set<Term> found = new LinkedHashSet<>();

  Inversion(Terms terms, Term variable) {
    this.terms = terms;
    this.variable = variable;
  }

  /**
   * Returns terms, free of the variable, that put a comparison in {@code condition} at or next to
   * its boundary.
   */
  Set<Term> solutions(Term condition) {
    List<Term> order = Dag.postOrder(condition);
    for (Term term : order) {
      if (term.equals(variable) || term.operands().stream().anyMatch(dependent::contains)) {
        dependent.add(term);
      }
    }
    for (int distance : new int[] {0, 1, -1}) {
      for (int i = order.size() - 1; i >= 0; i--) {
        Term term = order.get(i);
        if (term.op() == Op.EQ || term.op() == Op.ULT || term.op() == Op.SLT) {
          for (int side = 0; side < 2; side++) {
            Term other = term.operand(1 - side);
            solve(term.operand(side), terms.add(other, terms.constant(other.width(), distance)), 0);
          }
        }
      }
    }
    return found;
  }

  private void solve(Term term, Term wanted, int depth) {
    if (!dependent.contains(term) || depth > DEEPEST || found.size() >= MOST_SUGGESTIONS) {
      return;
    }
    if (term.equals(variable)) {
      if (!Dag.variables(wanted).contains(variable)) {
        found.add(wanted);
      }
      return;
    }
    for (int i = 0; i < term.operands().size(); i++) {
      Term inner = dependent.contains(term.operand(i)) ? undo(term, i, wanted) : null;
      if (inner != null) {
        solve(term.operand(i), inner, depth + 1);
      }
    }
  }

  /** Returns what the operand at {@code index} should be, for {@code term} to be {@code wanted}. */
  private @Nullable Term undo(Term term, int index, Term wanted) {
    int width = term.operand(index).width();
    Term other = term.operand(term.operands().size() - 1 - index);
    return switch (term.op()) {
      case NOT -> terms.not(wanted);
      case AND, OR -> wanted;
      case XOR -> terms.xor(wanted, other);
      case ADD -> terms.sub(wanted, other);
      case SUB -> index == 0 ? terms.add(wanted, other) : terms.sub(other, wanted);
      case MUL -> terms.binary(Op.SDIV, wanted, other);
      case UDIV, SDIV -> index == 0 ? terms.mul(wanted, other) : null;
      case UREM, SREM -> index == 0 ? wanted : null;
      case SHL -> index == 0 ? terms.binary(Op.LSHR, wanted, other) : null;
      case LSHR, ASHR -> index == 0 ? terms.binary(Op.SHL, wanted, other) : null;
      case ITE -> index == 0 ? null : wanted;
      case ZEXT, SEXT -> terms.zext(wanted, width);
      case EXTRACT ->
          terms.binary(Op.SHL, terms.zext(wanted, width), terms.constant(width, term.low()));
      case CONCAT -> terms.extract(wanted, index == 0 ? other.width() : 0, width);
      default -> null;
    };
  }
}
