package dev.soundcheck.counterexamples.internal.kinds;

import dev.soundcheck.counterexamples.internal.format.Kind;
import dev.soundcheck.verify.Refutation;
import java.util.List;
import java.util.Optional;

/** Every kind of entry. */
public final class Kinds {
  private Kinds() {}

  /** Returns the kinds. */
  public static List<Kind<?>> all() {
    return List.of(
        new PairKind(),
        new ClaimKind(),
        new RuleKind(),
        new RewriteLoopKind(),
        new BranchWeightsKind(),
        new PlacementKind(),
        new RegionGraphKind());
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

  /** Returns a refutation of the very same claim, with a witness that is as plain as was found. */
  public static Refutation shrinkWitness(Refutation refutation) {
    return of(refutation).map(kind -> kind.shrinkWitness(refutation)).orElse(refutation);
  }
}
