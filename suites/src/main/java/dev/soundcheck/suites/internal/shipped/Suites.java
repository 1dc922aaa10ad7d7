package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.suites.internal.Suite;
import java.util.List;

/** The table of suites. */
public final class Suites {
  private Suites() {}

  /** Returns every suite, in the order in which they run. */
  public static List<Suite> all() {
    return List.of(
        new TextSuite(),
        new SoftFloatSuite(),
        new EncoderSuite(),
        new SimplifierSuite(),
        new RefinementSuite(),
        new MemorySuite(),
        new LlvmSuite(),
        new ReaderSuite(),
        new RangesSuite(),
        new PhiCyclesSuite(),
        new NoWrapSuite(),
        new RewriteSuite(),
        new PlacementSuite(),
        new RegionSuite());
  }
}
