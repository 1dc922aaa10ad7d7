package dev.soundcheck.generators.internal;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.region.RegionGraph;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/**
 * The steps of soundcheck's shrinker. That lies in a later module than the generators, so {@code
 * soundcheck-suites} provides it as a service.
 */
public interface ShrinkSteps {
  /** The providers on the class path. */
  List<ShrinkSteps> PROVIDED =
      ServiceLoader.load(ShrinkSteps.class, ShrinkSteps.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  /** Returns valid functions that are one edit smaller, lazily and the boldest first. */
  Stream<IrFunction> smaller(IrFunction function);

  /** Returns simpler constants of the same type. */
  Stream<Constant> smaller(Constant constant);

  /** Returns inputs that are one edit plainer, for the same function. */
  Stream<Inputs> smaller(Inputs inputs);

  /** Returns valid graphs that are one edit smaller. */
  Stream<RegionGraph> smaller(RegionGraph graph);
}
