package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Works on each arm of a nest of if-then-else terms, where the arms are often constants. */
public final class IteArms {
  private static final int DEEPEST = 200;

  private IteArms() {}

  /** Returns {@code term} with each of its arms replaced by what {@code leaf} makes of it. */
  public static Term map(Terms terms, Term term, UnaryOperator<Term> leaf) {
    return term.op() == Op.ITE ? map(terms, term, leaf, new HashMap<>(), 0) : leaf.apply(term);
  }

  /** Returns whether two blocks, or two tags, are the same. */
  public static Term equal(Terms terms, Term a, Term b) {
    if (a.isConstant() || b.isConstant()) {
      Term constant = a.isConstant() ? a : b;
      return map(terms, a.isConstant() ? b : a, arm -> terms.eq(arm, constant));
    }
    return terms.eq(a, b);
  }

  public static Term is(Terms terms, Term term, int value) {
    return equal(terms, term, terms.constant(term.width(), value));
  }

  /** Returns the arms that are constants. */
  public static List<Integer> constants(Term term) {
    return of(term).stream().filter(Term::isConstant).map(arm -> arm.value().intValue()).toList();
  }

  public static Set<Term> of(Term term) {
    Set<Term> arms = new LinkedHashSet<>();
    Set<Term> seen = new HashSet<>();
    for (Deque<Term> work = new ArrayDeque<>(List.of(term)); !work.isEmpty(); ) {
      Term arm = work.pop();
      if (arm.op() != Op.ITE) {
        arms.add(arm);
      } else if (seen.add(arm)) {
        work.addAll(arm.operands().subList(1, 3));
      }
    }
    return arms;
  }

  /** Returns whether a block is one of the function's own. */
  public static Term isLocal(Terms terms, Term block) {
    return map(terms, block, arm -> terms.extract(arm, Pointers.BLOCK_BITS - 1, 1));
  }

  private static Term map(
      Terms terms, Term term, UnaryOperator<Term> leaf, Map<Term, Term> done, int depth) {
    Term result = done.get(term);
    if (result == null) {
      result =
          term.op() == Op.ITE && depth < DEEPEST
              ? terms.ite(
                  term.operand(0),
                  map(terms, term.operand(1), leaf, done, depth + 1),
                  map(terms, term.operand(2), leaf, done, depth + 1))
              : leaf.apply(term);
      done.put(term, result);
    }
    return result;
  }
}
