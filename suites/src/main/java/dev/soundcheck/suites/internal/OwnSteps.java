package dev.soundcheck.suites.internal;

import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.counterexamples.internal.shrink.FunctionPasses;
import dev.soundcheck.counterexamples.internal.shrink.InputPasses;
import dev.soundcheck.counterexamples.internal.shrink.Pass;
import dev.soundcheck.counterexamples.internal.shrink.Simpler;
import dev.soundcheck.counterexamples.internal.shrink.Size;
import dev.soundcheck.generators.internal.ShrinkSteps;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.region.RegionGraph;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Offers the shrinker's passes one step at a time, for a caller that runs the search itself. */
public final class OwnSteps implements ShrinkSteps {
  /** The last step gives plain names, so that equal failures have equal text. */
  @Override
  public Stream<IrFunction> smaller(IrFunction function) {
    Stream<IrFunction> renamed =
        Stream.of(function)
            .map(old -> Edits.withCanonicalCallees(Edits.rename(old, Edits.canonicalNames(old))))
            .filter(named -> !SameCode.in(named, function));
    return Stream.concat(steps(FunctionPasses.keeping(Set.of()), Size::of, function), renamed);
  }

  @Override
  public Stream<Constant> smaller(Constant constant) {
    return Simpler.than(constant).stream();
  }

  @Override
  public Stream<Inputs> smaller(Inputs inputs) {
    return steps(InputPasses.all(), Size::of, inputs);
  }

  @Override
  public Stream<RegionGraph> smaller(RegionGraph graph) {
    return RegionEdits.smaller(graph);
  }

  private static <T> Stream<T> steps(List<Pass<T>> passes, Function<T, Size> size, T current) {
    Size bound = size.apply(current);
    return passes.stream()
        .flatMap(pass -> pass.candidates(current).stream())
        .flatMap(edit -> edit.get().stream())
        .filter(candidate -> size.apply(candidate).compareTo(bound) < 0);
  }
}
