package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.SameCode;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.text.InputException;
import java.util.List;

/** The printer against the reader. */
final class TextSuite implements Suite {
  @Override
  public String name() {
    return "print-read";
  }

  @Override
  public String description() {
    return "reading a printed function gives that function back";
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    return List.of(
        Property.overFunctions("round-trip", withAndWithoutFloats())
            .cases(1500, 450)
            .expecting("vector", "struct", "undef", "poison", "call", "phi", "float", "irreducible")
            .check(TextSuite::roundTrip));
  }

  /** Returns functions of every kind, a third of them from the profile with floats. */
  static Generator<IrFunction> withAndWithoutFloats() {
    Generator<IrFunction> integers = Functions.any(Profile.everything());
    return Generator.oneOf(List.of(integers, integers, Functions.any(Profile.floats())));
  }

  private static void roundTrip(IrFunction function, Trial trial) {
    IrFunction read;
    try {
      read = IrReader.function(IrPrinter.print(function));
    } catch (InputException e) {
      trial.fail("the reader refuses what was printed: " + e.reason());
      return;
    }
    if (!SameCode.in(function, read)) {
      trial.fail("it comes back as\n" + IrPrinter.print(read));
    }
  }
}
