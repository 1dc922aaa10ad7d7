package dev.soundcheck.counterexamples.internal.kinds;

import dev.soundcheck.counterexamples.internal.format.Kind;
import dev.soundcheck.verify.Refutation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Every kind of entry. */
public final class Kinds {
  private Kinds() {}

  /** Returns the kinds, one a line. */
  public static List<Kind<?>> all() {
    List<Kind<?>> kinds = new ArrayList<>();
    // About functions.
    kinds.add(new PairKind());

    // About values.
    kinds.add(new ClaimKind());

    // About rules.
    kinds.add(new RuleKind());

    // About structure.
    kinds.add(new RewriteLoopKind());
    kinds.add(new BranchWeightsKind());
    kinds.add(new PlacementKind());
    kinds.add(new RegionGraphKind());

    return kinds;
  }

  /** Returns the kind that an entry's header calls {@code name}. */
  public static Optional<Kind<?>> named(String name) {
    return all().stream().filter(kind -> kind.name().equals(name)).findFirst();
  }

  /** Returns the kind that takes {@code refutation}, which a user's own class of them lacks. */
  @SuppressWarnings("unchecked") // The kind is only ever given the refutation that was tested.
  public static Optional<Kind<Refutation>> of(Refutation refutation) {
    return all().stream()
        .filter(kind -> kind.type().isInstance(refutation))
        .map(kind -> (Kind<Refutation>) kind)
        .findFirst();
  }
}
