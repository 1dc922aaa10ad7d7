package dev.soundcheck.verify.internal.term;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Replaces terms inside others, remembering its work from one to the next. */
public final class Substitution {
  private final Terms terms;
  private final Map<Term, Term> done;

  /** Prepares to replace each key by its value. The values are not themselves rewritten. */
  public Substitution(Terms terms, Map<Term, Term> replacements) {
    this.terms = terms;
    this.done = new HashMap<>(replacements);
  }

  /** Returns {@code root} after the replacements. */
  public Term apply(Term root) {
    for (Term term : Dag.postOrder(List.of(root), done::containsKey)) {
      done.put(term, below(term));
    }
    return Objects.requireNonNull(done.get(root));
  }

  /** Returns {@code root} after the replacements in its operands, even if it is itself a key. */
  public Term applyBelow(Term root) {
    for (Term operand : root.operands()) {
      apply(operand);
    }
    return below(root);
  }

  private Term below(Term term) {
    List<Term> operands = new ArrayList<>(3);
    for (Term operand : term.operands()) {
      operands.add(done.get(operand));
    }
    return operands.equals(term.operands()) ? term : terms.rebuild(term, operands);
  }
}
