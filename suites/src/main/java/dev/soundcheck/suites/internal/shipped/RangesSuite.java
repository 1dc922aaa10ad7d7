package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.analysis.TransferFunction;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.transfer.Domain;
import dev.soundcheck.suites.internal.transfer.Operations;
import dev.soundcheck.suites.internal.transfer.TransferProperties;
import java.util.List;

/** Ranges and known bits against the sets that they stand for. */
final class RangesSuite implements Suite {
  @Override
  public String name() {
    return "ranges";
  }

  @Override
  public String description() {
    return "a range or a set of known bits holds every result that the interpreter gives";
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    Operations operations = Operations.all();
    TransferProperties<Range> ranges =
        new TransferProperties<>(Domain.ranges(), TransferFunction.ranges(), operations);
    TransferProperties<KnownBits> bits =
        new TransferProperties<>(Domain.knownBits(), TransferFunction.knownBits(), operations);
    return List.of(
        SetOperations.property(),
        ranges.narrow((opcode, best, tried, loss) -> {}),
        bits.narrow((opcode, best, tried, loss) -> {}),
        ranges.wide(),
        bits.wide());
  }
}
