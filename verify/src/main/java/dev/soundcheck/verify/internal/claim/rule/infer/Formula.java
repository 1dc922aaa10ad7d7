package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.rule.internal.Precondition;
import java.util.ArrayList;
import java.util.List;

/** A candidate precondition in disjunctive normal form. */
record Formula(List<List<Atom>> alternatives) {
  boolean holds(Example example) {
    return alternatives.stream()
        .anyMatch(
            atoms -> atoms.stream().allMatch(a -> a.holds(example, q -> q.unsigned(example))));
  }

  int cost() {
    return alternatives.stream().flatMap(List::stream).distinct().mapToInt(Atom::cost).sum();
  }

  /**
   * Returns the formula in the rule language, with the atoms common to all alternatives factored
   * out.
   */
  Precondition condition() {
    List<Atom> shared =
        alternatives.get(0).stream()
            .filter(atom -> alternatives.stream().allMatch(other -> other.contains(atom)))
            .toList();
    List<Precondition> rest = new ArrayList<>();
    for (List<Atom> atoms : alternatives) {
      rest.add(all(atoms.stream().filter(atom -> !shared.contains(atom)).toList()));
    }
    Precondition any =
        rest.contains(Precondition.always())
            ? Precondition.always()
            : rest.stream().reduce(Precondition.Or::new).orElseThrow();
    return Precondition.all(List.of(all(shared), any));
  }

  private static Precondition all(List<Atom> atoms) {
    return Precondition.all(atoms.stream().map(Atom::condition).toList());
  }
}
