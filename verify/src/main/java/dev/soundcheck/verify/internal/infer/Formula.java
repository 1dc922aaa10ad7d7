package dev.soundcheck.verify.internal.infer;

import dev.soundcheck.rule.internal.Condition;
import java.util.ArrayList;
import java.util.List;

/** A guess at a precondition: some alternative must hold, and in it every atom. */
record Formula(List<List<Atom>> alternatives) {
  boolean holds(Example example) {
    return alternatives.stream().anyMatch(atoms -> atoms.stream().allMatch(a -> a.holds(example)));
  }

  int cost() {
    return alternatives.stream().flatMap(List::stream).distinct().mapToInt(Atom::cost).sum();
  }

  /** Returns the formula in the rule language, with what all alternatives share said once. */
  Condition condition() {
    List<Atom> shared =
        alternatives.get(0).stream()
            .filter(atom -> alternatives.stream().allMatch(other -> other.contains(atom)))
            .toList();
    List<Condition> rest = new ArrayList<>();
    for (List<Atom> atoms : alternatives) {
      rest.add(all(atoms.stream().filter(atom -> !shared.contains(atom)).toList()));
    }
    Condition any =
        rest.contains(Condition.always())
            ? Condition.always()
            : rest.stream().reduce(Condition.Or::new).orElseThrow();
    return Condition.all(List.of(all(shared), any));
  }

  private static Condition all(List<Atom> atoms) {
    return Condition.all(atoms.stream().map(Atom::condition).toList());
  }
}
