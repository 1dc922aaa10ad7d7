package dev.soundcheck.verify.internal.engine;

import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import java.util.List;

/**
 * Facts that hold beside every condition, and are too many to state beforehand. A {@link Solver}
 * adds the ones that a model breaks, and asks again. The technique is known as lemmas on demand.
 */
public interface Theory {
  Theory NONE = (condition, model, round) -> List.of();

  /**
   * Returns facts that include one which {@code model} breaks, or none if it breaks none that bears
   * on {@code condition}.
   *
   * @param round how many models of this condition were rejected before
   */
  List<Term> lemmas(Term condition, Model model, int round);
}
