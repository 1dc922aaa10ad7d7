package dev.soundcheck.suites.internal;

import dev.soundcheck.counterexamples.internal.shrink.InputShrinker;
import dev.soundcheck.generators.internal.Feature;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import java.util.Optional;

/** How a property whose cases are functions counts, prints, shrinks and recalls them. */
final class FunctionCases {
  private FunctionCases() {}

  static Property.Builder<IrFunction> equip(Property.Builder<IrFunction> builder) {
    return builder
        .shapes(Feature::of)
        .printing(IrPrinter::print)
        .reading(IrReader::function)
        .shrinking(InputShrinker::shrink)
        .recalling(FunctionCases::input);
  }

  private static Optional<IrFunction> input(Refutation stored) {
    if (stored.claim() instanceof Refinement pair) {
      return Optional.of(pair.source());
    }
    return stored.claim() instanceof ValueClaim claim
        ? Optional.of(claim.function())
        : Optional.empty();
  }
}
