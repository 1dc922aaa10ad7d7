package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.UndefSource;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives the partly undef arguments of a query their sets of values. */
final class PartialArguments {
  /** How many ways of picking from partly undef arguments the premise is assumed for. */
  private static final int MOST_PICKS = 256;

  private PartialArguments() {}

  /**
   * Limits each partly undef lane to its base and the values that the target used, and returns the
   * premise for those sets. A larger set would only give the source more choices, and the premise
   * more to cover.
   */
  static Term close(Terms terms, List<Argument> open, FunctionSummary theirs, Term premise) {
    Set<Term> constrained = new HashSet<>(Dag.variables(premise));
    List<Map<Term, Term>> picks = new ArrayList<>(List.of(Map.of()));
    for (Argument argument : open) {
      for (UndefSource origin : argument.origins()) {
        if (!origin.isPartial()) {
          continue;
        }
        Term base = origin.base().bits();
        List<Term> members = new ArrayList<>(List.of(base));
        theirs.choices().stream()
            .filter(c -> c.free() && origin.equals(c.origin()))
            .forEach(c -> members.add(c.variable()));
        origin.close(members);
        int earlier = picks.size() * members.size() <= MOST_PICKS ? picks.size() : 1;
        for (int i = 0; constrained.contains(base) && i < earlier; i++) {
          for (Term member : members.subList(1, members.size())) {
            Map<Term, Term> pick = new HashMap<>(picks.get(i));
            pick.put(base, terms.ite(origin.isUndef(), member, base));
            picks.add(pick);
          }
        }
      }
    }
    return terms.all(picks.stream().map(pick -> terms.substitute(premise, pick)).toList());
  }
}
